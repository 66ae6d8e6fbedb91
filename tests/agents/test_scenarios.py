import json

import pytest
from typer.testing import CliRunner

from deskhand.agents.routing.classifier import Classifier, Verdict
from deskhand.cli.main import app
from deskhand.testing import call, fail, say
from tests.support.library import calls_in

DEFINITIONS = """
kind: agent
name: Counter
parents: [Assistant]
tools: [Members]
scenarios:
  - name: Borrowing
    description: The books that a member has borrowed.
    examples:
      - Which books has this member borrowed?
      - Show the loans of a reader
      - When is that book due back?
      - {ask: List the borrowed books}
    tools: [Loans]
  - name: Penalties
    description: Fining a member.
    examples: [Fine this member 5 euros, Charge a late fee, Waive the fines, Add a penalty of 10]
    tools: [Fine, Waive]
---
{kind: agent, name: Chat, parents: [Assistant]}
"""
BORROWED, WEATHER = "Which books has Ada Quill borrowed?", "What is the weather like in Madrid?"


def test_a_scenario_narrows_the_tools_with_no_model(library):
    result = library.ask("Counter", BORROWED, say("Emma."))
    assert (result.output["scenario"], library.offered()) == ("Borrowing", ["Members", "Loans"])
    assert library.steps(result, "route")[0]["output"]["by"] == "embeddings"


def test_a_request_out_of_scope_is_declined_with_what_the_agent_can_do(library):
    answer = library.ask("Counter", WEATHER).output
    assert (answer["scenario"], answer["out_of_scope"], answer["calls"]) == (None, True, [])
    assert answer["text"].endswith("- The books that a member has borrowed.\n- Fining a member.")


def test_a_child_that_declined_is_never_said_to_have_done_it(library):
    told = say("No.").expecting("has had this request already")
    result = library.ask(None, WEATHER, call("Counter"), call("Counter"), told)
    assert calls_in(result) == [("Counter", "failed")]


def test_the_parent_tries_another_child_and_passes_the_scenario_up(library):
    result = library.ask(None, WEATHER, call("Counter"), call("Chat"), say("Perhaps."))
    assert (result.output["text"], result.output["out_of_scope"]) == ("Perhaps.", False)
    assert (
        library.ask(None, BORROWED, call("Counter"), say("Emma.")).output["scenario"] == "Borrowing"
    )


@pytest.mark.parametrize(
    ("message", "scenario"),
    [
        ("and last year?", "Borrowing"),
        ("What about Bo Lind?", "Borrowing"),
        ("And charge a late fee of 5 euros", "Penalties"),
        (WEATHER, None),
    ],
)
def test_a_follow_up_stays_in_its_scenario(library, message, scenario):
    first = library.ask("Counter", BORROWED, say("Emma."))
    turns = [say("So.")] if scenario else []
    assert (
        library.ask(None, message, *turns, conversation=first.conversation).output["scenario"]
        == scenario
    )


def test_a_message_in_two_parts_gets_the_tools_of_both(library):
    result = library.ask(
        "Counter", "Charge a late fee of 5, then list the borrowed books", say("So.")
    )
    assert (result.output["scenario"], set(library.offered())) == (
        "Penalties",
        {"Members", "Fine", "Waive", "Loans"},
    )


@pytest.mark.parametrize(
    ("reply", "scenario"),
    [
        (say('Surely this:\n```json\n{"scenario": "Penalties"}\n```'), "Penalties"),
        (say('{"scenario": "none"}'), None),
        (say('{"scenario": "Invented"}'), "Borrowing"),
        (fail("Away."), "Borrowing"),
    ],
)
def test_the_model_decides_only_where_the_embeddings_are_unsure(
    library, monkeypatch, reply, scenario
):
    unsure = Verdict("Borrowing", False, (("Borrowing", 0.4), ("Penalties", 0.39)))
    monkeypatch.setattr(Classifier, "classify", lambda self, messages: [unsure] * len(messages))
    result = library.ask("Counter", "Hm", reply, *([say("So.")] if scenario else []))
    assert (result.output["scenario"], calls_in(result)) == (scenario, [])


def test_route_prints_a_decision_for_each_line_and_runs_nothing(library, tmp_path):
    lines = [json.dumps({"message": BORROWED}), "", '{"text": 1}', json.dumps({"message": WEATHER})]
    (file := tmp_path / "messages.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    runs = library.desk.runs(limit=1)
    command = ["-C", str(library.office.folder), "route", "--agent", "Counter", "--each", str(file)]
    printed = CliRunner().invoke(app, command)
    first, wrong, last = map(json.loads, printed.stdout.splitlines())
    assert (first, last, printed.exit_code) == ({"scenario": "Borrowing"}, {"scenario": None}, 1)
    assert wrong["error"]["message"].startswith("Line 3 of messages.jsonl must be an object")
    assert library.desk.runs(limit=1) == runs
    without = CliRunner().invoke(app, [*command[:3], "Hello"])
    assert (without.exit_code, "These have some: Counter." in without.output) == (2, True)
