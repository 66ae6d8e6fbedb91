import json

import pytest

from deskhand.testing import ScriptedModel, call, fail, say
from tests.llm.hosted.servers import CompatibleServer, Reply
from tests.support.depot import steps_named
from tests.support.documents import write_pdf
from tests.support.workspaces import failure_of, rows_of

AGENTS = """
{kind: agent, name: Reader, persona: You read with care.}
---
{kind: agent, name: Storeman, tools: [Parts, Order, FewParts]}
---
{kind: retrieve, name: FewParts, table: part, order: id, limit: 2}
"""
FIELDS = """
    Part name: {description: What it is called., required: true}
    price: {type: decimal}
    due: {type: date}
    urgent: {type: boolean}
    grade: {options: [new, used]}
    tags: {type: "string[]", options: [metal, small]}
"""
EMPTY = dict.fromkeys(["Part name", "price", "due", "urgent", "grade", "tags"])


@pytest.fixture
def depot(depot):
    depot.office.write(AGENTS, "agents.yaml")
    return depot


def asking(agent="Reader", instruction="Read it.", more=""):
    return f"- id: read\n  ask: {agent}\n  instruction: {instruction}\n{more}  fields:{FIELDS}"


def records(*written, **more):
    return say(json.dumps({"records": written, **more}))


def picks(action, **given):
    return say(json.dumps({"action": action, "input": given}))


def last_said(request):
    return request.messages[-1].text


def test_the_message_is_the_instruction_then_the_fields_and_only_then_the_data(depot):
    depot.flow(
        "- {id: parts, call: Parts}\n- {id: note, ask: Reader, instruction: Greet us.}\n"
        + asking(more="  data: true\n")
    )
    bolt = {"part name": "Bolt", "price": "0.10", "due": "2 May 2031", "urgent": False}
    found = records(bolt | {"grade": "USED", "tags": ["small", "small"]}, {"Part name": "Nut"})
    with ScriptedModel(say("Hello."), say("Bolts and nuts."), found) as model:
        result = depot.open(model).call("Flow", user="cleo")
    greeting, message, reading = map(last_said, model.requests)
    instruction, fields, data = message.split("\n\n")
    assert (greeting, instruction) == ("Greet us.", "Read it.")
    assert "- Part name (text): What it is called." in fields and '"new", "used"' in fields
    earlier = json.loads(data.partition("\n")[2])
    assert earlier["note"] == "Hello." and earlier["parts"]["rows"][2]["name"] == "O'Ring"
    assert "cost" not in data and "truncated:" not in data
    assert "Bolts and nuts." in reading and "enum" not in json.dumps(model.requests[2].reply_schema)
    assert result.output["reply"] == "Bolts and nuts."
    assert rows_of(result) == [
        dict(zip(EMPTY, ["Bolt", 0.1, "2031-05-02", False, "used", ["small"]], strict=True)),
        EMPTY | {"Part name": "Nut"},
    ]


def test_data_is_cut_at_the_limit_or_to_what_the_model_holds_and_the_message_says_so(depot):
    steps = """
    - {id: long, map: {a: a}, rows: [{a: "${text}"}]}
    - {id: read, ask: Reader, instruction: Read it., data: true, each: [first]}
    """
    depot.flow(steps, "{text: {}}")
    given, too_long = {"text": "x" * 150_000}, fail("Too long.", "prompt_too_long")
    with ScriptedModel(too_long, say("Read.")) as model:
        assert rows_of(depot.open(model).call("Flow", given)) == [{"text": "Read."}]
    for request, length in zip(model.requests, (100_000, 50_000), strict=True):
        *_, data, _, notice = last_said(request).split("\n")
        assert len(data) == length and data.startswith('{"item": "first"')
        assert "truncated" in notice and f"{length:,}" in notice
    depot.office.close()
    with CompatibleServer("Read.") as server:
        small = f"provider: openai-compatible, id: m, base_url: '{server.url}', window: 1000"
        depot.office.write(f"{{kind: model, name: standard, {small}}}", "model.yaml")
        assert depot.open().call("Flow", given).usage["model_calls"] == 1
    sent = server.requests[0].body["messages"][-1]["content"]
    assert 1000 < len(sent) < 2000 and "truncated" in sent


def test_records_that_do_not_fit_fail_the_step_by_name_and_the_reply_stays_in_the_run(depot):
    misfits = records({"price": 2}, {"Part name": "Nut", "grade": "broken", "tags": ["big"]})
    turns = [say("Two."), misfits, say("Some."), say("No JSON."), say("None."), records()]
    with ScriptedModel(*turns) as model:
        desk = depot.flow(asking()).open(model)
        failed = desk.call("Flow")
        code, message = failure_of(failed)
        assert code == "invalid_output" and "Record 1 of 2: 'Part name' is required" in message
        assert "'grade' must be one of new, used, not 'broken'" in message and "'tags'" in message
        assert "reply: Two." in depot.office.command("trace", failed.run).stdout
        assert "not valid JSON" in failure_of(desk.retry(failed.run))[1]
        none = desk.call("Flow")
    assert none.output == {"reply": "None.", "rows": [], "truncated": False}
    reading = steps_named(desk.trace(none.run), "Reader")[-1]
    assert (reading["input"], reading["output"]["count"]) == ({"reply": "None."}, 0)


def test_the_command_line_shows_reasoning_tokens_and_the_reply_above_the_records(depot):
    depot.flow(asking())
    found = json.dumps({"records": [{"Part name": "Bolt"}]})
    with CompatibleServer(Reply("One bolt.", thinking="Let me look."), found) as server:
        model = {"DESKHAND_MODEL": "openai-compatible:m", "DESKHAND_MODEL_URL": server.url}
        printed = depot.office.command("call", "Flow", **model).stdout
    assert printed.index("One bolt.") < printed.index("Bolt") < printed.index("1 record")
    trace = depot.office.command("trace").stdout
    assert "reasoning: Let me look." in trace
    assert trace.index("reply: One bolt.") < trace.index('{"Part name": "Bolt", "price": null')
    [stage] = [line for line in trace.splitlines() if "step read" in line]
    assert "tokens in and" in stage


def test_an_answers_tables_are_mapped_and_a_part_never_passes_for_the_whole(depot):
    source = {"table": 1, "columns": {"Part name": "name", "price": "unit_price"}}
    turns = [
        *(call("Parts"), say("Here."), records(from_table=source)),
        *(call("FewParts"), say("Here."), records(from_table=source)),
        *(call("FewParts"), say("Here."), records({"Part name": "Bolt"})),
        *(call("FewParts"), say("Here.")),
    ]
    depot.flow(asking("Storeman") + "- {id: all, map: {price: price}}")
    depot.flow("- {id: say, ask: Storeman, instruction: List them.}", name="InWords")
    with ScriptedModel(*turns) as model:
        desk = depot.open(model)
        assert [row["price"] for row in rows_of(desk.call("Flow"))] == [0.1, 0.25, 2]
        assert [failure_of(desk.call("Flow"))[0] for _ in range(2)] == ["too_many_rows"] * 2
        text = desk.call("InWords").output["text"]
    assert text.startswith("Here.") and '"Nut"' in text and "truncated" in text


def test_an_agent_that_declines_or_whose_action_fails_gives_no_answer(depot):
    depot.flow("- {id: do, ask: Storeman, instruction: 'Order this: ${item}', each: [a]}")
    turns = [call("Order", {"part": "Bolt", "quantity": 0}), call("Parts"), say("Done!")]
    with ScriptedModel(*turns) as model:
        assert "could not use Order" in failure_of(depot.open(model).call("Flow"))[1]
    depot.office.close()
    with ScriptedModel(picks("none"), picks("none"), decoding="constrained") as model:
        code, message = failure_of(depot.open(model).call("Flow"))
    assert code == "declined" and "Storeman declined: No action of mine" in message


def test_a_small_model_keeps_only_what_the_workflows_file_states(depot, tmp_path):
    page = "Bolts cost 1.200,50 each, due 13.02.2031. Nuts, order NU-77, are free until 01.03.2031."
    written = [
        {"Part name": "Bolts", "price": "1.200,50", "due": "2031-02-13", "urgent": False},
        {"Part name": "Nuts", "price": "77", "due": "01.03.2031"},
    ]
    turns = [
        say(json.dumps(each))
        for each in (written + written[1:], [{"Part name": "Screws", "price": "1200.5"}])
    ]
    depot.flow(asking("Storeman", "List the parts, then their prices."), "{offer: {type: file}}")
    with ScriptedModel(*turns, decoding="constrained") as model:
        desk = depot.open(model)
        write_pdf(offer := tmp_path / "offer.pdf", ("Offer", page))
        given = {"offer": desk.upload(offer)}
        result = desk.call("Flow", given)
        assert "'Part name' is required" in failure_of(desk.call("Flow", given))[1]
        offer.write_bytes(b"%PDF-1.4")
        assert "is damaged" in failure_of(desk.call("Flow", {"offer": desk.upload(offer)}))[1]
    assert page in last_said(model.requests[0])
    assert rows_of(result) == [
        EMPTY | {"Part name": "Bolts", "price": 1200.5, "due": "2031-02-13"},
        EMPTY | {"Part name": "Nuts", "due": "2031-03-01"},
    ]
    assert "does not state '77' for 'price'" in result.output["reply"]


def test_a_small_model_with_tools_takes_values_from_the_data_and_retypes_no_row(depot):
    wanted = "- {id: wanted, map: {Part: p}, rows: [{p: 'Bolt, then Nut'}, {p: Washer}]}\n"
    ordering = "- {id: buy, ask: Storeman, instruction: Order this part., data: true"
    depot.flow(wanted + ordering + ", each: '${wanted}'}", name="Each")
    depot.flow(wanted + ordering + "}", name="AtOnce")
    depot.flow(
        wanted + "- {id: a, ask: Storeman, instruction: Sum these up., data: true}", name="Sum"
    )
    fields = "{name: {}, price: {type: decimal}, colour: {}}"
    depot.flow(f"- {{id: a, ask: Storeman, instruction: List the parts., fields: {fields}}}")
    turns = [*[picks("Order")] * 3, picks("Parts"), say("Two parts.").expecting("Washer")]
    turns += [picks("Parts")]
    with ScriptedModel(*turns, decoding="constrained") as model:
        desk = depot.open(model)
        assert desk.call("Each").status == "done"
        assert "`each`" in failure_of(desk.call("AtOnce"))[1]
        assert desk.call("Sum").output["text"] == "Two parts."
        assert rows_of(desk.call("Flow"))[1] == {"name": "Nut", "price": 0.25, "colour": None}
    assert depot.ordered() == ["Bolt, then Nut", "Washer"]


def test_check_names_each_mistake_of_an_ask_step(depot):
    depot.flow("""
    - id: read
      ask: Reader
      instruction: Read it.
      fields:
        Unit price: {type: decimal}
        unit_price: {type: decimal}
        grade: {options: []}
        tags: {type: "string[]"}
        sort: {type: select}
        scan: {type: file}
    - {id: other, ask: Parts}
    """)
    found = "\n".join(depot.office.problems())
    for expected in (
        "'unit_price' repeats 'Unit price'",
        "'grade' is a select, so it needs `options`",
        "'tags' is a multi-select",
        "A select is a field with `options`",
        "'scan' cannot have the type 'file'",
        "Parts is no agent",
        "an `instruction`",
    ):
        assert expected in found


def test_the_brief_reaches_a_child_and_outlasts_a_wait(depot):
    depot.office.write(
        """
        {kind: agent, name: Buyer, parents: Assistant, tools: Buy}
        ---
        {kind: write, name: Buy, table: purchase, operation: create, approval: required,
         inputs: {part: {}}, values: {part: "${part}"}}
        """,
        "buying.yaml",
    )
    depot.flow("- {id: parts, call: Parts}\n" + asking("Assistant", more="  data: true\n"))
    turns = [call("Buy", {"part": "Nut"}), say("Bought."), records({"Part name": "Nut"})]
    with ScriptedModel(*turns) as model:
        desk = depot.open(model)
        assert rows_of(desk.answer(desk.call("Flow").run, approve=True))[0]["Part name"] == "Nut"
    before, after = (request.messages[1].text for request in model.requests[:2])
    assert before == after and "O'Ring" in before and depot.ordered() == ["Nut"]
