import pytest

from deskhand.testing import call, say
from tests.support.library import calls_in, pick
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: agent, name: Once, reasoning: single, tools: [Fine, Members, Loans, Data]}
---
{kind: agent, name: Routine, reasoning: directed, tools: [Looking, Fine, LoansByTown]}
---
{kind: toolset, name: Looking, tools: [Loans]}
---
{kind: agent, name: Free, tools: [Fine, Members]}
---
{kind: role, name: junior, actions: [Routine, Looking, LoansByTown], tables: {loans: {allow: read}}}
---
{kind: user, name: jo, roles: junior}
"""
FINE = call("Fine", {"member": 1, "amount": 5})
IN_ORDER = [("Loans", "done"), ("Fine", "done"), ("LoansByTown", "done")]


def test_single_takes_one_action_however_many_the_model_wants(library):
    more = call("Fine", {"member": 2, "amount": 5}, offered=False)
    result = library.ask("Once", "Fine them", FINE + call("Members"), more)
    assert (calls_in(result), library.fines()) == ([("Fine", "done")], [(1, 5)])
    assert (library.offered(1), result.output["text"]) == ([], "Ran Fine, with member 1, amount 5.")


def test_single_may_look_at_the_schema_and_mend_a_call_first(library):
    queries = [call("Data.query", {"sql": f"SELECT {c} FROM loans"}) for c in ("titel", "title")]
    result = library.ask("Once", "Titles", call("Data.list_columns"), *queries, say("Three."))
    assert [status for _, status in calls_in(result)] == ["done", "failed", "done"]


def test_single_says_what_it_left_undone(library):
    message = "Show the members, then fine Ada Quill 5"
    result = library.ask("Once", message, pick("Members"), decoding="constrained")
    assert result.output["text"].endswith("so this is not done: fine Ada Quill 5")


def test_directed_offers_one_step_at_a_time_and_asks_no_model_for_one_without_inputs(library):
    early = call("Fine", {"member": 2, "amount": 9}, offered=False)
    turns = early, call("Loans", {"member": 1}), FINE.expecting("Emma"), say("All done.")
    result = library.ask("Routine", "Do Ada", *turns)
    assert (calls_in(result), library.fines()) == ([("Fine", "failed"), *IN_ORDER], [(1, 5)])
    assert [library.offered(n) for n in range(4)] == [["Loans"], ["Loans"], ["Fine"], []]


def test_directed_carries_a_record_from_step_to_step_for_a_small_model(library):
    picks = pick("Loans", member="Ada Quill"), pick("Fine", amount=5)
    result = library.ask("Routine", "Process Ada Quill, 5 euros", *picks, decoding="constrained")
    assert (calls_in(result), library.fines()) == (IN_ORDER, [(1, 5)])


@pytest.mark.parametrize("message", ["Did we fine Ada Quill 5?", "Do not fine Ada Quill 5"])
def test_directed_writes_nothing_for_a_question_or_a_negation(library, message):
    assert calls_in(library.ask("Routine", message, decoding="constrained")) == []


def test_directed_stops_at_a_step_that_is_declined(library):
    waiting = library.ask("Routine", "Do it", call("Loans"))
    assert calls_in(library.answer(waiting, say("Stopped."), approve=False)) == [
        ("Loans", "rejected")
    ]


def test_directed_skips_no_step_that_the_user_may_not_take(library):
    code, message = failure_of(library.ask("Routine", "Do Ada", user="jo"))
    assert (code, "jo may not use Fine" in message) == ("forbidden", True)


def test_a_model_that_goes_in_circles_is_told_and_stopped(library):
    result = library.ask("Free", "Members", *[call("Members")] * 6)
    assert failure_of(result)[0] == "too_many_failures"
    assert "You have this result already" in library.prompt(3)


def test_a_reply_that_names_an_unknown_action_writes_nothing(library):
    result = library.ask("Free", "Go", FINE + call("Ban", offered=False), say("Sorry."))
    assert (calls_in(result), library.fines()) == ([("Fine", "failed"), ("Ban", "failed")], [])


def test_directed_writes_to_the_record_that_the_request_names_for_that_step(library):
    message, first = "Check Ada Quill and fine Bo Lind 5", pick("Loans", member="Ada Quill")
    library.ask("Routine", message, first, pick("Fine", amount=5), decoding="constrained")
    assert library.fines() == []
    right = pick("Fine", member="Bo Lind", amount=5)
    library.ask("Routine", message, first, right, decoding="constrained")
    assert library.fines() == [(2, 5)]


def test_check_refuses_a_directed_step_that_would_not_run(office):
    office.write("""
        {kind: agent, name: Other}
        ---
        {kind: agent_tool, name: Show, agent: Other, prompt: Go, mode: show}
        ---
        {kind: agent, name: Routine, reasoning: directed, tools: [Show, Show]}
    """)
    twice, shown = office.problems()
    assert ("a step twice" in twice, "no step after it" in shown) == (True, True)
