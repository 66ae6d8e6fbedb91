from functools import partial

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.support.library import calls_in, pick
from tests.support.workspaces import failure_of

DEFINITIONS = """
kind: agent
name: Planner
reasoning: plan
max_steps: 12
tools: [Members, Loans, LoansByTown, Fine, Waive, Data.query, Count, Pick]
---
{kind: agent, name: Desk, description: The lending desk., parents: Boss, tools: [Fine, Loans]}
---
{kind: agent, name: Boss, reasoning: plan, tools: [Fine]}
---
{kind: retrieve, name: Pick, table: members, inputs: {id: {}}, where: "id = :id", share: {one: id}}
---
kind: sql
name: Count
source: db
inputs: {members: {type: "integer[]"}}
query: SELECT count(*) AS n FROM loans WHERE member_id IN :members
"""
MEETING = """
import threading

both = threading.Barrier(2, timeout=20)


def meet(side: str) -> str:
    both.wait()
    return side
"""


def step(name, action, each=None, **given):
    return {"id": name, "action": action, "input": given} | ({"each": each} if each else {})


def plan(*steps):
    return call("run_plan", {"steps": steps})


OSLO = step("oslo", "Members", town="Oslo")
BERGEN = step("bergen", "Members", town="Bergen")
FIRST = step("first", "Fine", member=1, amount=2)


def test_values_pass_by_reference_and_a_step_repeats_for_each_row(library):
    steps = (
        OSLO,
        BERGEN,
        step("loans", "Loans", "oslo", member="${item.Member}"),
        step("count", "Count", members="${oslo.id}"),
        step("fine", "Fine", member="${bergen.id}", amount="${count.n}"),
    )
    result = library.ask("Planner", "Go", plan(*steps), say("Done.").expecting("Ran 2 times"))
    assert library.fines() == [(1, 2)]
    assert result.output["tables"][2]["rows"] == [
        {"member": "Bo Lind", "title": "Ulysses", "due": "2024-04-02"},
        {"member": "Bo Lind", "title": "Dune", "due": "2031-01-01"},
    ]
    [traced] = library.steps(result, "plan")
    assert traced["output"]["order"] == [["oslo", "bergen"], ["loans", "count"], ["fine"]]
    assert (
        "Fields: id (integer), Member (string)" in library.script.requests[0].tools[0].description
    )


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        (step("x", "Ban"), "no action 'Ban' on offer"),
        (step("x", "Loans", membre=1), "Did you mean 'member'?"),
        (step("x", "Fine", member=1, amount="much"), "'amount' must be a number"),
        (step("x", "Fine", member=1, amount="${oslo.town}"), "takes decimal, and ${oslo.town} is"),
        (step("x", "Fine", member=1, amount="${oslo}"), "Name a field"),
        (step("x", "Loans", member="${oslo.phone}"), "'oslo' gives no field 'phone'"),
        (step("x", "Loans", member="${later.id}"), "No earlier step has the id 'later'"),
        (step("x", "Loans", member="${item.id}"), "It needs `each`"),
        (step("x", "Loans", "oslo", member=1), "no input takes ${item.FIELD}"),
        (step("x", "Data.query", sql="SELECT '${oslo.note}'"), "cannot go into SQL"),
        (step("x", "Data.query", sql="DROP TABLE loans"), "Step 'x'"),
        (step("x", "Data.query", sql=5), "Step 'x'"),
        (step("x", "Pick", "oslo", id="${item.id}"), "shares one value"),
        (step("oslo", "Members"), "An earlier step has this id"),
        ({"id": "x"}, "action' is required"),
    ],
)
def test_a_wrong_plan_is_told_why_and_nothing_of_it_runs(library, wrong, told):
    result = library.ask("Planner", "Go", plan(FIRST, OSLO, wrong), say("Sorry.").expecting(told))
    assert (calls_in(result), library.fines()) == ([("run_plan", "failed")], [])


def test_a_plan_that_would_pass_the_budget_does_not_start(library):
    long = plan(FIRST, *(step(f"s{n}", "Members") for n in range(12)))
    library.ask("Planner", "Go", long, say("Sorry.").expecting("only 12 may be taken"))
    assert library.fines() == []


def test_revisions_are_bounded(library):
    result = library.ask("Planner", "Go", *[plan(FIRST, step("x", "Ban"))] * 4)
    assert (failure_of(result)[0], library.fines()) == ("too_many_failures", [])


def test_a_revised_plan_uses_what_is_done_and_repeats_no_write(library):
    ambiguous = step("loans", "Loans", member="${oslo.id}")
    mended = step("loans", "Loans", "oslo", member="${item.id}")
    last = step("last", "Fine", member="${first.member_id}", amount=3)
    revised = plan(FIRST, mended, last).expecting("'oslo' gave 2 rows", "were not run: last")
    library.ask("Planner", "Go", plan(FIRST, OSLO, ambiguous, last), revised, say("Done."))
    assert library.fines() == [(1, 2), (1, 3)]


def test_a_step_that_is_sent_again_gives_its_own_first_result_and_no_row_twice(library):
    second = step("second", "Fine", member=2, amount=2)
    using = step("then", "Fine", member="${first.member_id}", amount=7)
    revised = plan(OSLO, second | {"id": "first"}, using)
    first = plan(FIRST, second, OSLO, step("x", "Loans", member="${oslo.id}"))
    result = library.ask("Planner", "Go", first, revised, say("Done."))
    assert library.fines() == [(1, 2), (2, 2), (2, 7)]
    assert [len(table["rows"]) for table in result.output["tables"]] == [1, 1, 2, 1]


def test_a_failed_step_is_no_empty_result(library):
    failing = step("ids", "Data.query", sql="SELECT absent AS id FROM members")
    using = plan(step("count", "Count", members="${ids.id}"))
    result = library.ask("Planner", "Go", plan(failing), using, say("So.").expecting("has failed"))
    assert result.output["tables"] == []


def test_a_rejected_step_stops_the_plan_however_often_it_is_sent(library):
    both = plan(step("w", "Waive"), FIRST)
    library.answer(library.ask("Planner", "Go", both), both, say("So."), approve=False)
    assert library.fines() == []


def test_rows_that_would_write_the_same_are_refused(library):
    loans = step("l", "Data.query", sql="SELECT member_id FROM loans")
    each = step("f", "Fine", "l", member="${item.member_id}", amount=2)
    library.ask("Planner", "Go", plan(loans, each), say("So.").expecting("the same input"))
    assert library.fines() == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_plan_and_its_child_make_a_write_once(library, order):
    steps = [FIRST, step("desk", "Desk")][::order]
    again = call("Fine", {"member": "Ada Quill", "amount": 2})
    library.ask("Boss", "Go", plan(*steps), again, say("So."), say("Done."))
    assert library.fines() == [(1, 2)]


@pytest.mark.parametrize(("which", "fines"), [("none", 0), ("the first", 0), ("each", 2)])
def test_a_small_models_write_is_repeated_only_where_all_rows_are_meant(library, which, fines):
    message = f"Show the members in Oslo, then fine {which} of them 5"
    picks = pick("Members", town="Oslo"), pick("Fine", amount=5)
    library.ask("Planner", message, *picks, decoding="constrained")
    assert len(library.fines()) == fines


def test_questions_come_before_any_step_and_an_approval_resumes_the_plan(library):
    steps = FIRST, OSLO, step("all", "Fine", "oslo", member="${item.id}"), step("w", "Waive")
    asked = library.ask("Planner", "Go", plan(*steps))
    assert (asked.waiting["type"], library.fines()) == ("question", [])
    approval = library.answer(asked, text="4")
    assert (approval.waiting["type"], library.fines()) == ("approval", [(1, 2), (2, 4), (3, 4)])
    done = library.answer(approval, say("Done."), approve=True)
    assert ([each["count"] for each in done.receipts], library.fines()) == ([1, 1, 1, 3], [])


def test_a_step_over_no_rows_is_no_failure(library):
    steps = (
        step("none", "Members", town="Alta"),
        step("f", "Fine", "none", member="${item.id}", amount=1),
    )
    assert calls_in(library.ask("Planner", "Go", plan(*steps), say("Nobody."))) == [
        ("Members", "done")
    ]


def test_the_runtime_joins_a_small_models_steps(library):
    picks = pick("Members", town="Oslo"), pick("Loans").expecting("list the loans")
    message = "Show the members in Oslo, then list the loans of each"
    result = library.ask("Planner", message, *picks, decoding="constrained")
    assert [row["title"] for row in result.output["tables"][1]["rows"]] == ["Ulysses", "Dune"]
    assert result.output["text"].endswith("Ran Loans 2 times, once for each member.")


def test_a_small_models_failed_query_is_written_again(library):
    wrong, right = say("SELECT avg(years) FROM loans"), say("SELECT max(due) AS last FROM loans")
    message = "Show the members, then show the latest due of the loans"
    turns = pick("Members"), pick("Data.query"), wrong, right.expecting("That failed")
    result = library.ask("Planner", message, *turns, decoding="constrained")
    assert [table["action"] for table in result.output["tables"]] == ["Members", "Data.query"]


def test_independent_reads_run_side_by_side(office):
    office.write(MEETING, "meeting.py").write("""
        {kind: python, name: Meet, function: "meeting:meet", writes: false}
        ---
        {kind: agent, name: Planner, reasoning: plan, tools: [Meet]}
    """)
    both = plan(step("a", "Meet", side="left"), step("b", "Meet", side="right"))
    with ScriptedModel(both, say("Met.")) as model:
        result = office.open(model).ask("Go", agent="Planner")
    assert [each["rows"] for each in result.output["tables"]] == [
        [{"value": "left"}],
        [{"value": "right"}],
    ]


def test_a_follow_up_and_a_pronoun_reach_back_into_a_plan_from_any_agent(library):
    ask = partial(library.ask, decoding="constrained")
    first = ask("Planner", "Show the loans of Bo Lind", pick("Loans", member="Bo Lind"))
    ask = partial(ask, conversation=first.conversation)
    ask("Planner", "and Ada Quill?", pick("Loans", member="Ada Quill").expecting("of Bo Lind"))
    ask("Desk", "Fine her 5", pick("Fine", amount=5))
    assert library.fines() == [(1, 5)]


def test_a_users_answer_is_never_read_as_a_reference(library):
    waiting = library.ask("Planner", "Go", plan(OSLO, step("one", "Pick")))
    done = library.answer(waiting, say("So."), text="${oslo.id}")
    assert done.output["calls"][1]["input"] == {"id": "${oslo.id}"}
