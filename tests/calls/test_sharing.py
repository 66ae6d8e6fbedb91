import json

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.support.billing import Billing, asked
from tests.support.workspaces import failure_of

ACTIONS = """
kind: retrieve
name: Pick
table: customer
inputs: {rep: {}}
where: rep = :rep
share: {customer: {field: id, lasts: conversation}, surname: last_name}
---
kind: write
name: Charge
table: invoice
operation: create
approval: {when: ":amount > 50"}
inputs:
  customer: {type: integer, from: shared.customer}
  amount: {type: decimal, default: 5}
  note: {default_from: shared.surname, required: false}
values: {customer: "${customer}", total: "${amount}", note: "${note}"}
share: {invoice: id}
---
{kind: retrieve, name: Last, table: invoice, where: "id = :id",
 inputs: {id: {type: integer, default_from: shared.invoice}}}
---
{kind: retrieve, name: Theirs, table: customer, where: "id = :id", before: Pick,
 inputs: {rep: {}, id: {type: integer, from: shared.customer}}}
---
{kind: python, name: InTurn, function: "tools:in_turn"}
---
{kind: python, name: AddTwo, function: "tools:add_two", share: {invoice: id}}
---
{kind: agent, name: Clerk, parents: Assistant, persona: You bill., tools: [Pick, Charge]}
"""
TOOLS = """
import json

from deskhand import DeskhandError, Handle


def in_turn(desk: Handle, calls: str):
    outcomes = []
    for action, given in json.loads(calls):
        try:
            outcomes.append(desk.call(action, given)["rows"])
        except DeskhandError as error:
            outcomes.append(f"{error.code}: {error.message}")
    return {"outcomes": outcomes}


def add_two(desk: Handle):
    return desk.transaction(lambda work: [work.create("invoice", {"total": n}) for n in (1, 2)])
"""
SAMS, RITAS, NOBODYS = (("Pick", {"rep": rep}) for rep in ("sam", "rita", "nobody"))


@pytest.fixture
def billing(office, sqlite_db):
    return Billing(office.write(ACTIONS).write(TOOLS, "tools.py"), sqlite_db)


def in_turn(desk, *calls):
    return desk.call("InTurn", {"calls": json.dumps(calls)})


def billed(billing):
    return billing.db.rows("SELECT customer, note FROM invoice ORDER BY id")


def test_a_value_fills_later_inputs_of_its_own_run_also_after_a_pause(billing):
    desk = billing.open()
    waiting = in_turn(desk, SAMS, ("Charge", {"amount": 60}), ("Last", {}))
    assert "customer: 2 (Luis Rojas)" in asked(waiting)
    [row] = desk.answer(waiting.run, approve=True).output["outcomes"][-1]
    assert (row["total"], billed(billing)) == (60, [(2, "Rojas")])

    code, message = failure_of(desk.call("Charge"))
    assert (code, "shared by Pick" in message) == ("missing_value", True)
    assert "Charge or AddTwo" in failure_of(desk.call("Last"))[1]
    assert failure_of(desk.call("Charge", {"customer": 1}))[0] == "invalid_input"
    assert desk.call("Theirs", {"rep": "sam"}).output["rows"][0]["id"] == 2


def test_no_row_or_several_leave_no_older_value(billing):
    desk, charge = billing.open(), ("Charge", {})
    outcomes = in_turn(desk, SAMS, NOBODYS, charge, SAMS, RITAS, charge).output["outcomes"]
    assert outcomes[4].startswith("too_many_rows: Pick gave 2 rows")
    assert [outcomes[n].partition(":")[0] for n in (2, 5)] == ["missing_value"] * 2
    assert billed(billing) == []


def test_a_committed_write_is_not_reported_as_failed(billing):
    added, last = in_turn(billing.open(), ("AddTwo", {}), ("Last", {})).output["outcomes"]
    assert (len(added), billing.totals()) == (2, [1, 2])
    assert (last.startswith("missing_value"), "AddTwo gave 2 rows" in last) == (True, True)


def test_a_value_can_last_for_a_conversation_and_a_replay_keeps_the_one_that_it_saw(billing):
    billing.db.run("UPDATE customer SET rep = 'max' WHERE id = 3")
    model = ScriptedModel(
        *(call("Pick", {"rep": "sam"}), say("Luis.")),
        call("Charge", {"amount": 60}),
        *(call("Pick", {"rep": "max"}), say("Ada.")),
        say("Billed."),
        *(call("Charge"), say("I cannot.")),
    )
    desk = billing.open(model=model)
    conversation = desk.ask("Who does sam serve?", agent="Clerk").conversation
    waiting = desk.ask("Bill them 60.", conversation=conversation)
    assert desk.ask("Who does max serve?", conversation=conversation).status == "done"
    assert desk.answer(waiting.run, approve=True).status == "done"
    assert desk.ask("Bill them.", agent="Clerk").output["calls"][0]["status"] == "failed"
    assert billed(billing) == [(2, None)]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("from: shared.customer}\n  a", "from: shared.custmer}\n  a", "Did you mean 'customer'"),
        ("surname: last_name", "surname: lastname", "Did you mean 'last_name'"),
        ("operation: create", "operation: create\neach: [1, 2]", "`share` needs one row"),
        ("lasts: conversation", "lasts: ever", "'lasts' cannot be 'ever'"),
    ],
)
def test_check_names_a_mistake(billing, old, new, said):
    [problem] = billing.office.write(ACTIONS.replace(old, new)).problems()
    assert said in problem
