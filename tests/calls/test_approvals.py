"""What an approval shows, and that exactly this is done."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.support.billing import BILL, TWENTY, Billing, asked
from tests.support.workspaces import failure_of

SELL = """
kind: write
name: Sell
approval: required
inputs: {prices: {type: "decimal[]"}}
steps:
  - {id: new, table: invoice, operation: create, values: {customer: 1, total: 0}}
  - each: "${prices}"
    table: line
    operation: create
    values: {invoice: "${new.id}", price: "${item}", note: "Of ${new.id}", at: "${new.made_at}"}
  - table: invoice
    operation: update
    where: id = :new.id
    set:
      total: (SELECT sum(price) FROM line WHERE invoice = :new.id)
        + (SELECT max(credit) FROM customer)
      note: "'INV-' || id"
      sent_at: CURRENT_TIMESTAMP
"""
CHANGES = """
kind: write
name: Raise
approval: required
table: customer
operation: update
expect: many
set: {credit: credit + 10}
require: {that: "(SELECT count(*) FROM invoice) = 0", else: There are open invoices.}
---
kind: write
name: Remove
approval: required
table: customer
operation: delete
inputs: {id: {type: integer}}
where: id = :id
"""
REFERENCE = """
kind: write
name: Refer
approval: required
steps:
  - {id: new, table: invoice, operation: create, values: {customer: 1, total: 0}}
  - table: line
    operation: create
    set: {note: "(SELECT last_name FROM customer WHERE id = 1) || ' ref ' || :new.id"}
"""
WITHIN_CREDIT = """
{kind: sql, name: Credit, source: db, query: SELECT credit FROM customer WHERE id = 1}
---
kind: write
name: Refund
approval: required
before: Credit
inputs: {amount: {type: decimal}, credit: {type: decimal, from: before.credit}}
require: {that: ":amount <= :credit", else: Too much.}
table: invoice
operation: create
values: {customer: 1, total: "${amount}"}
"""
PYTHON = """
{kind: python, name: Twice, function: "tools:twice"}
---
kind: python
name: Pay
function: "tools:pay"
inputs: {limit: {from: user.limit}}
approval: {when: ":amount > 10"}
---
kind: python
name: Refund
function: "tools:pay"
approval: {when: ":amount > (SELECT max(credit) FROM customer)"}
---
{kind: retrieve, name: Guarded, table: line, before: Bill,
 inputs: {customer: {type: integer}, amount: {type: decimal}}}
---
{kind: agent, name: Clerk, parents: Assistant, persona: You bill., tools: [Bill]}
"""
TOOLS = """
from pathlib import Path

from deskhand import Handle


def twice(desk: Handle):
    for amount in (1, 2):
        desk.call("Bill", {"customer": 1, "amount": amount})


def pay(amount: float, limit: int = 0):
    with Path(__file__).with_name("paid.txt").open("a") as paid:
        paid.write(f"{amount:g} {limit};")
"""


@pytest.fixture
def billing(office, db):
    return Billing(office, db)


@pytest.fixture
def on_sqlite(office, sqlite_db):
    return Billing(office, sqlite_db)


@pytest.fixture
def paid(office):
    office.write(PYTHON).write(TOOLS, "tools.py")
    file = office.write("", "paid.txt").folder / "paid.txt"
    return file.read_text


def test_a_write_is_shown_with_names_and_made_once_however_often_it_is_approved(billing):
    desk = billing.open()
    waiting = desk.call("Bill", TWENTY | {"amount": "20.125"}, user="rita")
    assert asked(waiting).splitlines() == [
        "rita asks to run Bill.",
        "Input:",
        "  customer: 1",
        "  amount: 20.125",
        "Change 1: create a row of invoice",
        "  customer: 1 (Frank Harris)",
        "  total: 20.13",
        "This needs the approval of rita.",
    ]
    [change] = waiting.waiting["changes"]
    assert change["new"]["customer"] == {"value": 1, "name": "Frank Harris"}
    assert (billing.totals(), waiting.receipts) == ([], [])

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: desk.answer(waiting.run, approve=True), range(4)))
    assert sorted(each.error["code"] for each in results if each.error) == ["not_waiting"] * 3
    assert billing.totals() == [20.13]


def test_what_the_database_makes_up_causes_no_second_question_but_an_amount_does(billing):
    billing.office.write(SELL)
    desk = billing.open()
    waiting = desk.call("Sell", {"prices": [1, 2.5]}, user="rita")
    assert "  invoice: <the new id of change 1>\n" in asked(waiting)
    assert "  total: 0 -> 103.5\n" in asked(waiting).replace("0.0 ->", "0 ->")
    billing.db.run("INSERT INTO invoice (total) VALUES (7); UPDATE customer SET credit = 300")
    again = desk.answer(waiting.run, approve=True)
    assert (again.waiting["again"], "-> 303.5" in asked(again)) == (True, True)

    billing.db.run("INSERT INTO invoice (total) VALUES (8)")
    if billing.db.product == "sqlite":
        time.sleep(1 - time.time() % 1)  # Its clock counts whole seconds.
    [row] = desk.answer(waiting.run, approve=True).output["rows"]
    assert (billing.totals(), row["note"]) == ([7, 8, 303.5], f"INV-{row['id']}")
    assert billing.db.rows("SELECT invoice, note FROM line") == [(row["id"], f"Of {row['id']}")] * 2


def test_rows_that_change_while_it_waits_are_asked_about_again_and_require_still_holds(billing):
    billing.office.write(CHANGES)
    billing.db.run(
        "INSERT INTO customer (id, rep, credit) WITH RECURSIVE n(i) AS "
        "(SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 69) SELECT i, 'rita', 1 FROM n"
    )
    desk = billing.open()
    first = desk.call("Raise", user="rita")
    assert "update a row of customer, id: 1 (Frank Harris)\n  credit: 100" in asked(first)
    assert "update 62 rows of customer. Only the first 50 are listed" in asked(first)

    billing.db.run("UPDATE customer SET credit = 2 WHERE id = 69")
    assert asked(desk.answer(first.run, approve=True)).startswith("What was approved has changed")
    late = desk.answer(first.run, approve=True, pause=first.waiting["id"])
    assert failure_of(late)[0] == "not_waiting"
    billing.db.run("UPDATE customer SET secret = 'other' WHERE id = 1")
    assert desk.answer(first.run, approve=True).status == "done"

    second = desk.call("Raise", user="rita")
    billing.db.run("INSERT INTO invoice (total) VALUES (7)")
    assert failure_of(desk.answer(second.run, approve=True))[0] == "requirement_failed"
    assert failure_of(desk.call("Raise", user="rita"))[0] == "requirement_failed"
    assert billing.db.rows("SELECT credit FROM customer WHERE id = 69") == [(12,)]


def test_nothing_hidden_is_shown_and_stored_text_fakes_no_line(on_sqlite):
    on_sqlite.office.write(CHANGES)
    on_sqlite.db.run("UPDATE customer SET last_name = 'B)' || char(10) || 'Change 2:' WHERE id = 3")
    desk = on_sqlite.open()
    removal = desk.call("Remove", {"id": 3}, user="rita")
    note = "x\u2028  total: 1\r\n" + " " * 80 + "total: 2"
    billed = desk.call("Bill", {"customer": 2, "amount": 9, "note": note}, user="rita")
    assert 'id: 3 ("Ada B)\\nChange 2:")' in asked(removal)
    assert [len(asked(each).splitlines()) for each in (removal, billed)] == [9, 10]
    assert " " * 8 not in asked(billed)
    seen = json.dumps([desk.trace(each.run, user="rita") for each in (removal, billed)])
    assert [word for word in ("classified", "secret", "Rojas") if word in seen] == []
    assert failure_of(desk.call("Remove", {"id": 2}, user="rita"))[0] == "no_match"


def test_a_key_given_for_a_lookup_is_named_and_a_new_name_is_asked_about(visits):
    actions = (visits.office.folder / "actions.yaml").read_text()
    visits.office.write(
        actions.replace("BookAll\n", "BookAll\napproval: required\n"), "actions.yaml"
    )
    desk = visits.office.open()
    waiting = desk.call("BookAll", {"people": [1]}, user="rita")
    assert "  people[0]: 1 (Robert Jones)\n" in asked(waiting)
    assert "  person: 1 (Robert Jones)\n" in asked(waiting)
    visits.db.run("UPDATE person SET name = 'Someone Else' WHERE id = 1")
    assert "1 (Someone Else)" in asked(desk.answer(waiting.run, approve=True))


def test_when_fails_safe(billing):
    credit = "(SELECT credit FROM customer WHERE id = :customer)"
    cases = [
        (":amount > :user_limit", "rita", {"amount": 9}, False),
        (":amount > :user_limit", "rita", {"amount": "50.000000000000001e1"}, True),
        (":amount > :user_limit", "sam", {"amount": 9}, True),
        (":amount > :user_limit", "max", {"amount": 100}, True),
        (":amount > :user_limit", "max", {"amount": 9}, False),
        (":amount > :user_name", "rita", {}, True),
        (":amount + :fee > 50", "rita", {"amount": 51}, True),
        (":amount + :fee > 50 OR NOT (:fee < 5) OR :note NOT IN ('a')", "rita", {}, False),
        (":note IS NULL", "rita", {}, True),
        (":fee > 5", "rita", {"fee": None}, True),
        (":amount + abs(:fee) > 10", "rita", {}, True),
        (":amount + abs(:fee) > 10", "rita", {"amount": 9}, False),
        (":amount * :fee > 10", "rita", {}, True),
        (":amount > '5'", "rita", {}, True),
        (":amount > '5'", "rita", {"amount": 4}, False),
        (
            "CASE WHEN :customer = 1 THEN :user_limit ELSE 1 END < :amount",
            "max",
            {"amount": 60},
            True,
        ),
        (":user_limit = 50", "max", {}, True),
        (f":amount > {credit}", "rita", {"customer": 2}, False),
        (f":amount > {credit} OR :fee > 1", "rita", {"customer": 3}, True),
    ]
    whens = list(dict.fromkeys(when for when, *_ in cases))
    actions = [
        BILL.replace("Bill", f"Bill{number}") + f"approval: {json.dumps({'when': when})}"
        for number, when in enumerate(whens)
    ]
    desk = billing.office.write("\n---\n".join(actions)).open()
    for when, user, given, is_needed in cases:
        result = desk.call(f"Bill{whens.index(when)}", TWENTY | given, user=user)
        assert result.status == ("waiting" if is_needed else "done"), (when, user, result.error)
    assert len(billing.totals()) == sum(not is_needed for *_, is_needed in cases)


def test_writers_at_once_cannot_slip_past_a_condition_together(office, postgres_db):
    billing = Billing(office, postgres_db)
    desk = billing.open({"when": "(SELECT coalesce(sum(total), 0) FROM invoice) + :amount > 50"})
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: desk.call("Bill", TWENTY).status, range(4)))
    assert (sorted(results), billing.totals()) == (["done"] * 2 + ["waiting"] * 2, [20, 20])


def test_a_function_starts_only_with_the_input_that_was_approved(on_sqlite, paid):
    desk = on_sqlite.open()
    assert desk.call("Pay", {"amount": 9.5}, user="rita").status == "done"
    waiting = desk.call("Pay", {"amount": 100}, user="rita")
    assert (waiting.waiting["input"], paid()) == ({"amount": 100, "limit": 50}, "9.5 50;")
    on_sqlite.change_rights("{limit: 50}", "{limit: 5000}")
    assert "  limit: 5000\n" in asked(desk.answer(waiting.run, approve=True))
    assert (desk.answer(waiting.run, approve=True).status, paid()) == ("done", "9.5 50;100 5000;")
    refunds = [desk.call("Refund", {"amount": amount}, user="rita") for amount in (150, 250)]
    assert [each.status for each in refunds] == ["done", "waiting"]


def test_no_way_of_calling_skips_it_and_a_reason_reaches_the_agent(on_sqlite, paid):
    model = ScriptedModel(call("Bill", TWENTY), say("It was refused."))
    desk = on_sqlite.open(model=model)
    asked(desk.call("Guarded", TWENTY))
    run = desk.call("Twice").run
    assert "total: 2" in asked(desk.answer(run, approve=True))
    rejected = desk.answer(run, approve=False, text="Once is enough.")
    assert (rejected.status, "Once is enough." in rejected.error["message"]) == ("rejected", True)

    waiting = desk.ask("Bill customer 1 for 20.", agent="Clerk")
    assert "Frank Harris" in asked(waiting)
    assert desk.answer(waiting.run, approve=False, text="Too little.").status == "done"
    assert "Too little." in str(model.requests[-1])
    assert on_sqlite.totals() == [1]


@pytest.mark.parametrize(
    ("approval", "line", "said"),
    [
        ("", 11, "'approval' is empty"),
        ("optional", 11, "`approval` is `required`, or"),
        ("\n  when:", 11, "'when' is empty"),
        ("\n  by: []", 12, "'by' is empty"),
        ("\n  by: managr", 12, "Did you mean 'manager'"),
        ("\n  expires: soon", 12, "such as 30m"),
        ("\n  when: :amont > 1", 12, "Did you mean 'amount'"),
        ("\n  when: EXISTS (SELECT 1 FROM invoce)", 12, "Did you mean 'invoice'"),
    ],
)
def test_check_names_a_mistake_at_its_line(on_sqlite, approval, line, said):
    [problem] = on_sqlite.office.write(f"{BILL}approval: {approval}").problems()
    assert said in problem
    assert int(problem.split(":")[1]) in ((1, line) if "is empty" in said else (line,))


def test_one_condition_serves_all_actions_of_a_definition(on_sqlite):
    explore = """{kind: explore, name: Data, source: db, approval: {when: ":sql LIKE '%line%'"}}"""
    assert on_sqlite.office.write(explore).problems() == []
    desk = on_sqlite.open()
    assert 'sql: "SELECT * FROM line"' in asked(
        desk.call("Data.query", {"sql": "SELECT * FROM line"})
    )
    assert desk.call("Data.list_columns").status == "done"


def test_a_condition_that_fails_writes_nothing(on_sqlite):
    desk = on_sqlite.open({"when": "EXISTS (SELECT secrt FROM customer)"})
    code, message = failure_of(desk.call("Bill", TWENTY, user="rita"))
    assert (code, "secret" in message, on_sqlite.totals()) == ("invalid_rule", False, [])


def test_a_limit_that_sqlite_stores_as_text_is_a_number(on_sqlite):
    desk = on_sqlite.open({"when": ":amount > (SELECT rep FROM customer WHERE id = 2)"})
    statuses = []
    for limit in ("5", "500", "none"):
        on_sqlite.db.run(f"UPDATE customer SET rep = '{limit}' WHERE id = 2")
        statuses.append(desk.call("Bill", TWENTY).status)
    assert statuses == ["waiting", "done", "waiting"]


def test_stored_data_beside_a_made_up_value_is_shown_and_compared(billing):
    desk = billing.office.write(REFERENCE).open()
    waiting = desk.call("Refer")
    assert "note: <'Harris' || ' ref ' || " in asked(waiting)
    billing.db.run("UPDATE customer SET last_name = 'Other' WHERE id = 1")
    again = desk.answer(waiting.run, approve=True)
    assert "note: <'Other' || ' ref ' || " in asked(again)
    assert desk.answer(again.run, approve=True).status == "done"


def test_what_a_trigger_makes_up_causes_no_second_question(on_sqlite):
    on_sqlite.db.run(
        "CREATE TRIGGER numbering AFTER INSERT ON invoice "
        "BEGIN UPDATE invoice SET note = 'SO-' || NEW.id WHERE id = NEW.id; END"
    )
    desk = on_sqlite.office.write(SELL.replace("Of ${new.id}", "For ${new.note}")).open()
    waiting = desk.call("Sell", {"prices": [1]})
    on_sqlite.db.run("INSERT INTO invoice (total) VALUES (7)")
    assert desk.answer(waiting.run, approve=True).status == "done"
    assert on_sqlite.db.rows("SELECT note FROM line") == [("For SO-2",)]


def test_before_is_read_again_after_the_approval(on_sqlite):
    desk = on_sqlite.office.write(WITHIN_CREDIT).open()
    first, second = (desk.call("Refund", {"amount": amount}) for amount in (90, 5))
    on_sqlite.db.run("UPDATE customer SET credit = 10")
    assert failure_of(desk.answer(first.run, approve=True))[0] == "requirement_failed"
    assert "credit: 10\n" in asked(desk.answer(second.run, approve=True))
    assert (desk.answer(second.run, approve=True).status, on_sqlite.totals()) == ("done", [5])


def test_an_approval_names_an_earlier_one_of_its_conversation(on_sqlite, paid):
    turns = call("Bill", TWENTY), call("Bill", TWENTY | {"amount": 30})
    with ScriptedModel(*turns) as model:
        desk = on_sqlite.open(model=model)
        first = desk.ask("Bill 1 20", user="rita")
        second = desk.ask("Sorry, make that 30", user="rita", conversation=first.conversation)
    assert (first.waiting["also_waiting"], second.waiting["also_waiting"]) == ([], [first.run])
    assert f"waiting request: {first.run}." in asked(second)
