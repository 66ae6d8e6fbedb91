"""A run becomes a case that replays, or an example of its action."""

import pytest
from ruamel.yaml import YAML

from deskhand import DeskhandError
from deskhand.testing import ScriptedModel, call, fail, say
from tests.connectors.conftest import child  # noqa: F401
from tests.evals.shop import failures_in

BUILDERS = """
    {kind: role, name: builder, rights: [edit_definitions, read_traces]}
    ---
    {kind: role, name: auditor, rights: [edit_definitions, read_trace_data]}
    ---
    {kind: user, name: bea, roles: [builder, clerk]}
    ---
    {kind: user, name: audrey, roles: auditor}
    ---
    {kind: user, name: nina, roles: [auditor, clerk]}
    ---
    kind: write
    name: Reprice
    inputs: {item: {type: integer}}
    table: items
    operation: update
    where: id = :item
    set: {cost: cost + 76543, stock: "4321"}
"""


def case_in(saved):
    [case] = YAML(typ="safe").load(saved["text"])["cases"]
    return case


def test_a_conversation_with_an_approved_write_replays_although_the_stock_is_gone(shop):
    turns = call("Items", {"shelf": "north"}), say("Two."), call("Sell", {"item": 1, "count": 9})
    with ScriptedModel(*turns, say("Sold:\n---\n# all")) as model:
        desk = shop.office.open(model)
        first = desk.ask("What is on the north shelf?", user="cleo")
        run = desk.ask("Sell 9 of the first", user="cleo", conversation=first.conversation).run
        assert desk.answer(run, approve=True).status == "done"
    saved = desk.to_case(run)
    case = case_in(saved)
    assert (case["as"], case["answers"]) == ("cleo", [{"approve": True, "by": "admin"}])
    assert case["expect"]["changes"] == [
        {"table": "items", "operation": "update", "where": {"id": 1}, "values": {"stock": 1}},
        {"table": "sales", "operation": "create", "values": {"item": 1, "note": "sold"}},
    ]
    assert failures_in(desk.evaluate(replay=True)) == [""]
    assert shop.stock() == [1, 0, 7]
    with pytest.raises(DeskhandError, match="exists already"):
        desk.to_case(run)
    definitions = shop.office.folder / "definitions.yaml"
    definitions.write_text(definitions.read_text().replace("stock - :count", "stock + :count"))
    assert "Not made: update of items" in failures_in(desk.evaluate(replay=True))[0]


def test_a_constrained_run_replays_and_notices_other_rows(shop):
    decision = say('{"action": "Items", "input": {"shelf": "south"}}')
    with ScriptedModel(decision, decoding="constrained") as model:
        desk = shop.office.open(model)
        run = desk.ask("List the items on the south shelf").run
    saved = shop.office.command("to-case", "--name", "South").stdout.split()[1].rstrip(".")
    assert saved == f"evals/south-{run[:8]}.yaml"
    assert failures_in(desk.evaluate(saved, replay=True)) == [""]
    shop.db.run("UPDATE items SET stock = 6 WHERE id = 3")
    assert "Other rows were shown" in failures_in(desk.evaluate(replay=True))[0]


def test_a_service_is_recorded_as_a_stub_and_its_input_stays_text(child):  # noqa: F811
    [echo] = child.add(echo={"type": "object", "properties": {"data": {"type": "object"}}})
    desk = child.declare([echo | {"read_only": False}]).open()
    result = desk.call("Ext.echo", {"data": {"$file": "../toolset.yaml"}})
    result = desk.answer(result.run, approve=True)
    case = case_in(desk.to_case(result.run))
    assert case["input"] == {"data": {"$exactly": {"$file": "../toolset.yaml"}}}
    assert case["stubs"] == [{"action": "Ext.echo", "output": result.output}]
    assert failures_in(desk.evaluate(replay=True)) == [""]
    assert len(child.calls()) == 1


def test_a_case_holds_only_what_its_maker_may_read(shop):
    desk = shop.office.write(BUILDERS, "builders.yaml").open()
    own = desk.call("Sell", {"item": 1, "count": 1}, user="bea").run
    text = desk.to_case(own, user="bea")["text"]
    assert "stock: 9" in text
    assert "cost" not in text
    admins = desk.call("Reprice", {"item": 3}).run
    for maker, right in (("cleo", "edit_definitions"), ("bea", "read_trace_data")):
        for keep in (desk.to_case, desk.to_example):
            with pytest.raises(DeskhandError, match=f"the right `{right}`"):
                keep(admins, user=maker)
    saved = desk.to_case(admins, user="audrey")
    case = case_in(saved)
    assert case["expect"]["changes"] == [{"table": "items", "operation": "update"}]
    assert "given" not in case
    assert "cannot take back" in saved["notes"][0]
    assert failures_in(desk.evaluate(saved["file"])) == [""]


def test_a_hidden_field_that_changed_is_neither_named_nor_restored(shop):
    desk = shop.office.write(BUILDERS, "builders.yaml").open()
    saved = desk.to_case(desk.call("Reprice", {"item": 1}).run, user="nina")
    changes = case_in(saved)["expect"]["changes"]
    assert changes == [{"table": "items", "operation": "update", "where": {"id": 1}}]
    assert [word for word in ("cost", "1.005", "76544") if word in saved["text"]] == []


def test_a_records_text_is_restored_as_it_is_and_a_secret_is_left_out(shop, monkeypatch):
    monkeypatch.setenv("KEY", "sk-a-long-secret")
    definitions = """
        {kind: model, name: hosted, provider: openai, id: any, api_key: "${env:KEY}"}
        ---
        kind: write
        name: Forget
        inputs: {sale: {type: integer}}
        table: sales
        operation: delete
        where: id = :sale
    """
    desk = shop.office.write(definitions, "more.yaml").open()
    shop.db.run(
        "INSERT INTO sales VALUES (1, 1, '${env:KEY} ${today}'), (2, 1, 'sk-a-long-secret')"
    )
    secret = desk.to_case(desk.call("Forget", {"sale": 2}).run)
    assert case_in(secret)["given"][0]["values"]["note"] == "[secret]"
    saved = desk.to_case(desk.call("Forget", {"sale": 1}).run)
    stricter = saved["text"].replace("{id: 1}", "{note: '${env:KEY} ${today}'}")
    assert stricter != saved["text"]
    assert failures_in(shop.evaluate(stricter)) == ["", "", ""]


def test_a_recorded_call_must_end_as_it_did(shop):
    definitions = "{kind: python, name: Ping, function: 'pings:ping', writes: false}"
    shop.office.write(definitions, "ping.yaml").write("def ping(): pass", "pings.py")
    shop.office.write("{kind: agent, name: Pinger, tools: [Ping]}", "pinger.yaml")
    desk = shop.office.open(ScriptedModel(call("Ping", {}), say("Up.")))
    text = desk.to_case(desk.ask("Is it up?", agent="Pinger").run)["text"]
    report = shop.evaluate(f"{text}stubs: {{action: Ping, error: Down.}}\n", replay=True)
    assert sorted(failures_in(report)) == ["", "Ping was called otherwise: {}, failed."]


def test_a_run_that_cannot_be_played_again_is_refused(shop, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Hello")
    desk = shop.office.open(ScriptedModel(fail("It is down."), say("Read.")))
    with pytest.raises(DeskhandError, match="its model gave no reply"):
        desk.to_case(desk.ask("Tea?").run)
    with pytest.raises(DeskhandError, match="has an uploaded file"):
        desk.to_case(desk.ask("Read it", files=[letter]).run)
    shop.office.write(
        "{kind: workflow, name: File, inputs: {letter: {type: file}}, steps: {id: a, call: Items}}",
        "filing.yaml",
    )
    with pytest.raises(DeskhandError, match="The call has an uploaded file"):
        desk.to_example(desk.call("File", {"letter": letter}).run, ask="File it")


HEAD = "# Above.\nkind: retrieve\nname: Shelf # Beside.\ntable: items\ninputs: {shelf: {}}\n"
OLD = {"ask": "a", "input": {"shelf": "x"}}
LAYOUTS = {
    "none": HEAD + "where: >-\n  shelf = :shelf\n\n# Below.\n",
    "empty": HEAD + "examples: # None yet.\nwhere: shelf = :shelf",
    "block": HEAD
    + "examples:\n- ask: a # One.\n  input:\n    shelf: x\n# Next.\nwhere: shelf = :shelf\n",
    "brackets": HEAD
    + "where: shelf = :shelf\nexamples: [{ask: a, input: {shelf: x}},\n ] # End.\n",
    "alone": HEAD + "where: shelf = :shelf\nexamples:\n  ask: a # One.\n  input: {shelf: x}\n",
    "flow": "{kind: retrieve, name: Shelf, table: items, inputs: {shelf: {}},\n"
    " where: shelf = :shelf} # End.\n",
    "windows": "\ufeff" + (HEAD + "where: shelf = :shelf\n").replace("\n", "\r\n"),
}


def test_an_example_is_added_to_any_layout_with_its_comments_kept(shop):
    file, wording = shop.office.folder / "shelf.yaml", 'What: is "on" #north, ${shelf}?'
    file.write_text(LAYOUTS["none"])
    desk = shop.office.open()
    run = desk.call("Shelf", {"shelf": "007"}).run
    for layout, text in LAYOUTS.items():
        file.write_bytes(f"{text}\n---\n{{kind: text, name: Last, text: Hi}}\n".encode())
        assert desk.to_example(run, ask=wording)["file"] == "shelf.yaml"
        [examples] = [each["examples"] for each in desk.actions() if each["name"] == "Shelf"]
        new = {"ask": wording, "input": {"shelf": "007"}}
        assert examples == [OLD] * ("ask: a" in text) + [new], layout
        rest = iter(file.read_bytes().decode())
        assert all(character in rest for character in text), layout


def test_only_a_message_that_stands_for_one_call_becomes_an_example_as_it_is(shop):
    north, sell = call("Items", {"shelf": "north"}), call("Sell", {"item": 1, "count": 1})
    script = north, say("Two."), north, say("Two."), north + sell, say("Both."), say("Hello.")
    desk = shop.office.open(ScriptedModel(*script))
    first = desk.ask("What is up north?")
    saved = desk.to_example(first.run)
    assert saved == {
        "file": "definitions.yaml",
        "action": "Items",
        "ask": "What is up north?",
        "input": {"shelf": "north"},
    }
    again = desk.ask("And again", conversation=first.conversation).run
    both, neither = desk.ask("List, and sell one").run, desk.ask("Hi").run
    causes = {
        first.run: "has an example for 'What is up north.' already",
        again: "may rest on earlier messages",
        both: "made these: Items, Sell",
        neither: "called no action",
    }
    for run, cause in causes.items():
        with pytest.raises(DeskhandError, match=cause):
            desk.to_example(run)
    assert desk.to_example(both, action="Sell", ask="Sell one of item 1")["input"]["count"] == 1
