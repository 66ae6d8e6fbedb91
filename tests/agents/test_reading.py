"""Agents with texts, documents and attached files."""

import json

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.support.documents import write_pdf
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: text, name: Glossary, text: A round is one van's day., suppliable: true}
---
{kind: documents, name: Policies, folder: policies}
---
{kind: python, name: Measure, function: "tools:measure", writes: false}
---
{kind: agent, name: Clerk, parents: Assistant, tools: [Glossary, Policies.answer, Measure, Keep]}
---
{kind: python, name: Keep, function: "tools:keep"}
---
{kind: role, name: guest, actions: Clerk}
---
{kind: user, name: gus, roles: guest}
"""
TOOLS = """
from deskhand import File


def measure(file: File):
    return {"bytes": len(file.content)}


def keep(title: str, scan: File | None = None):
    return {"kept": scan and scan.name}
"""
NOTICE = "The notice period is three months."


@pytest.fixture
def clerk(office):
    office.write("# Returns\n\nGoods may be returned within 14 days.", "policies/returns.md")
    return office.write(DEFINITIONS).write(TOOLS, "tools.py")


@pytest.fixture
def lease(tmp_path):
    return write_pdf(tmp_path / "lease.pdf", ("Rent", "It is due monthly."), ("Notice", NOTICE))


def ask(clerk, *turns, message="A question", decoding="native", **more):
    with ScriptedModel(*turns, decoding=decoding) as model:
        return clerk.open(model).ask(message, agent="Clerk", **more), model


def test_an_agent_reads_a_text_whole_or_the_one_that_was_supplied(clerk):
    ask(clerk, say("Yes.").expecting("A round is one van's day."))
    _, model = ask(clerk, say("Yes.").expecting("A drop"), texts={"Glossary": "A drop is one."})
    assert "A round" not in model.requests[0].messages[0].text


def test_a_supplied_text_is_no_part_of_what_a_small_model_saves_to_disk(clerk):
    clerk.write("{kind: agent, name: Clerk, tools: [Glossary]}\n---" + DEFINITIONS.split("---")[0])
    fixed = []
    for texts in (None, {"Glossary": "A round is a drop."}):
        asked = {"message": "What is a round?", "decoding": "constrained", "texts": texts}
        [request] = ask(clerk, say("That.").expecting("A round is"), **asked)[1].requests
        fixed.append(request.fixed)
    assert fixed == [1, 0]


def test_a_text_is_kept_from_a_user_without_its_grant(clerk):
    _, model = ask(clerk, say("Hello."), user="gus")
    assert "A round" not in model.requests[0].messages[0].text


def test_citations_reach_the_user_through_every_agent(clerk):
    question = {"question": "When may goods be returned?"}
    found = say(json.dumps({"passages": [1], "answer": "Within 14 days."}))
    result, _ = ask(clerk, call("Policies.answer", question), found, say("In 14 days."))
    [citation] = result.output["citations"]
    assert (citation["file"], citation["section"]) == ("returns.md", "Returns")


def test_any_user_may_have_their_attachment_read_also_in_the_next_message(clerk, lease):
    turns = say("Got it."), call("AttachedFile.read"), say("Three.").expecting(NOTICE)
    with ScriptedModel(*turns) as model:
        desk = clerk.open(model)
        first = desk.ask("Here is the lease", user="gus", files=[lease])
        second = desk.ask("And the notice?", user="gus", conversation=first.conversation)
    assert "[Attached: lease.pdf]" in model.requests[0].messages[-1].text
    assert (second.output["text"], second.output["tables"]) == ("Three.", [])


def test_a_model_names_one_of_several_files_and_a_table_is_read_as_text(clerk, lease, tmp_path):
    prices = tmp_path / "prices.csv"
    prices.write_text("item;price\nTea;1,50\n")
    wrong, right = (
        call("AttachedFile.read", {"file": name}) for name in ("price.csv", prices.name)
    )
    turns = wrong, right.expecting("Did you mean 'prices.csv'"), say("1.5").expecting("Tea")
    assert ask(clerk, *turns, files=[lease, prices])[0].status == "done"


def test_an_action_gets_the_attached_file_and_no_other(clerk, lease):
    result, _ = ask(clerk, call("Measure"), say("Done."), files=[lease])
    assert result.output["tables"][0]["rows"] == [{"bytes": lease.stat().st_size}]
    ask(clerk, call("Measure", {"file": str(lease)}), say("No.").expecting("Attach one."))


def test_a_small_model_quotes_the_attachment_with_its_page(clerk, lease):
    asked = {"message": "What is the notice period?", "decoding": "constrained"}
    result, _ = ask(clerk, files=[lease], **asked)
    [citation] = result.output["citations"]
    assert (result.output["text"], citation["file"], citation["page"]) == (NOTICE, "lease.pdf", 2)


def test_a_file_that_cannot_be_read_is_named_with_the_reason(clerk, tmp_path):
    scan = write_pdf(tmp_path / "scan.pdf", None)
    result, _ = ask(clerk, message="What is the rent?", decoding="constrained", files=[scan])
    assert "scan.pdf" in result.output["text"]
    assert "scanned" in result.output["text"]


def test_a_missing_attachment_starts_nothing(clerk, tmp_path):
    result, _ = ask(clerk, files=[tmp_path / "gone.pdf"])
    assert (failure_of(result)[0], result.run) == ("unknown_file", None)


def test_a_write_gets_an_earlier_messages_file_or_one_of_several_only_by_name(clerk, lease):
    other = write_pdf(lease.with_name("other.pdf"), ("Rent", "None."))
    given = [{"title": "a"}, {"title": "b"}, {"title": "c", "scan": lease.name}, {"title": "d"}]
    turns = [turn for each in given for turn in (call("Keep", each), say("Kept."))]
    kept, conversation = [], None
    with ScriptedModel(*turns) as model:
        desk = clerk.open(model)
        for files in ([lease], [], [], [lease, other]):
            result = desk.ask("Keep it", agent="Clerk", files=files, conversation=conversation)
            conversation = result.conversation
            kept.append(result.output["tables"][0]["rows"][0]["kept"])
    assert kept == [lease.name, None, lease.name, None]
    assert "scan" not in desk.trace(result.run)["steps"][0]["steps"][1]["input"]
