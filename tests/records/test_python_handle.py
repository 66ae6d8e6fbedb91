from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.records.billing import billing_fixture, documents, write
from tests.support.workspaces import failure_of, rows_of

CODE = """
import threading
from contextlib import suppress
from datetime import date
from decimal import Decimal

from deskhand import DeskhandError, Handle, Refused, Transaction

kept = []
both_have_read = threading.Barrier(2)


def look(desk: Handle, sql: str):
    return desk.query(sql, {"least": 1})


def who(desk: Handle):
    return {"user": desk.user, "zone": desk.now.tzname(), **desk.attributes}


def relay(desk: Handle, action: str, given: dict | None = None):
    return desk.call(action, given)


def sell(desk: Handle, client: int, fail: str = ""):
    def work(books: Transaction):
        bill = books.create("bill", {"client": client, "day": date(2026, 3, 1)})
        books.upsert("line", {"bill": bill["id"], "sku": "nut", "quantity": 3, "price": 0.35})
        [row] = books.query("SELECT sum(price * quantity) AS n FROM line WHERE bill = :id", bill)
        books.delete("note", {"body": "same"}, expect=2)
        if fail:
            raise Refused("Over the limit.") if fail == "refuse" else KeyError(fail)
        where = {"day": bill["day"], "total": None, "ID": bill["id"]}
        return books.update("bill", where, {"total": Decimal(str(row["n"]))})

    return desk.transaction(work)


MISTAKES = {
    "rule after create": lambda t: t.create("client", {"name": "X", "region": "south"}),
    "rule after update": lambda t: t.update("client", {"id": 1}, {"region": "south"}),
    "second row": lambda t: t.update("client", {}, {"email": "same"}, expect="many"),
    "foreign key": lambda t: t.delete("client", {}, expect="many"),
    "query": lambda t: t.query("SELECT abs(-9223372036854775807 - CAST(id AS BIGINT)) FROM client"),
    "hidden field": lambda t: t.update("client", {"credit": 100}, {"name": "X"}),
    "misspelt field": lambda t: t.create("client", {"credt": 1}),
    "no right": lambda t: t.create("stock", {"sku": "cog", "on_hand": 1}),
}


def carry_on(desk: Handle, mistake: str):
    def work(books: Transaction):
        books.create("note", {"body": "before"})
        try:
            MISTAKES[mistake](books)
        except DeskhandError as error:
            books.create("note", {"body": "after"})
            return error.message

    return desk.transaction(work)


def count_up(desk: Handle):
    tries = []

    def work(books: Transaction):
        tries.append(1)
        [row] = books.query("SELECT on_hand FROM stock")
        if len(tries) == 1:
            both_have_read.wait(30)
        with suppress(DeskhandError):
            books.update("stock", {"sku": "nut"}, {"on_hand": row["on_hand"] + 1})

    desk.transaction(work)
    return len(tries)


async def later(desk: Handle):
    async def work(books: Transaction):
        return books.create("note", {"body": "later"})

    return desk.transaction(work)


def second_fails(desk: Handle):
    desk.transaction(lambda books: books.create("note", {"body": "first"}))
    desk.transaction(lambda books: books.create("client", {}))


def misuse(desk: Handle, how: str):
    if how == "handle inside":
        desk.transaction(lambda books: [books.create("note", {}), desk.call("Jot")])
    elif how == "transaction after":
        desk.transaction(kept.append)
        kept.pop().create("note", {})
    elif how == "keep":
        kept.append(desk)
    elif how == "kept handle":
        kept.pop().call("Jot")
    else:
        desk.transaction(lambda books: books.delete("note", {}, expect=how))
"""
NAMES = ("look", "who", "relay", "sell", "carry_on", "count_up", "later", "second_fails", "misuse")
ALL = "allow: [read, create, update, delete]"
DEFINITIONS = documents(
    *(f"{{kind: python, name: {name}, function: 'actions:{name}'}}" for name in NAMES),
    "{kind: python, name: sell_again, function: 'actions:sell'}",
    "{kind: python, name: quiet_sell, function: 'actions:sell', writes: false}",
    "{kind: python, name: quiet_relay, function: 'actions:relay', writes: false}",
    "{kind: sql, name: One, source: db, query: SELECT 1 AS n}",
    "{kind: sql, name: Sly, source: db, query: SELECT 1 AS n, before: Jot}",
    write("Jot", "note", "create", "", "values: {body: jotted}"),
    write("Rename", "client", "update", "id:integer", "where: id = :id\nvalues: {name: X}"),
    f"""
    kind: role
    name: rep
    actions: [look, who, relay, sell, sell_again, carry_on, Rename]
    tables:
      client: {{{ALL}, rows: region = :user_region, hide: credit}}
      bill: {{{ALL}, rows: client < 3, via: sell}}
      line: {{{ALL}}}
      note: {{{ALL}}}
    """,
    "{kind: user, name: rep, roles: rep, attributes: {region: north}}",
)

opened = billing_fixture(DEFINITIONS, CODE, max_rows=5)


@pytest.fixture
def billing(opened):
    return opened.reset()


def test_a_function_reads_and_calls_as_its_caller(billing):
    sql = "SELECT name FROM client WHERE id > :least ORDER BY id"
    assert rows_of(billing.call("look", "rep", sql=sql)) == [{"name": "Bo"}]
    assert billing.call("who", "rep").output == {"user": "rep", "zone": "UTC", "region": "north"}
    result = billing.call("relay", "rep", action="Rename", given={"id": 1})
    assert (rows_of(result)[0]["name"], result.receipts[0]["action"]) == ("X", "Rename")


def test_a_transaction_sees_its_own_changes_and_commits_once(billing):
    result = billing.call("sell", "rep", client=2)
    assert [(row["total"], row["day"]) for row in rows_of(result)] == [(1.05, "2026-03-01")]
    assert billing.rows("SELECT total FROM bill WHERE client = 2") == [(1.05,)]
    assert (len(billing.ledger(result.run)), len(billing.feed(result.run))) == (1, 5)
    assert [receipt["table"] for receipt in result.receipts] == ["bill", "line", "note", "bill"]


@pytest.mark.parametrize(
    ("user", "action", "given", "words"),
    [
        ("rep", "look", {"sql": "SELECT credit FROM client"}, "the roles of rep do not cover"),
        ("admin", "look", {"sql": "DELETE FROM note"}, "Only one plain SELECT"),
        ("admin", "look", {"sql": "SELECT 1 FROM note, client"}, "more than a result holds"),
        ("rep", "relay", {"action": "Jot"}, "rep may not use Jot"),
        ("rep", "relay", {"action": "Rename", "given": {"id": 3}}, "No row of client"),
        ("rep", "sell", {"client": 3}, "outside the ones"),
        ("rep", "sell_again", {"client": 1}, "through sell_again"),
        ("rep", "sell", {"client": 1, "fail": "refuse"}, "Over the limit."),
        ("rep", "sell", {"client": 1, "fail": "oops"}, "KeyError: 'oops' (actions.py, line"),
        ("admin", "quiet_sell", {"client": 1}, "says `writes: false`"),
        ("admin", "quiet_relay", {"action": "Jot"}, "says `writes: false`"),
        ("admin", "quiet_relay", {"action": "Sly"}, "says `writes: false`"),
        ("admin", "misuse", {"how": "handle inside"}, "use the transaction and not the handle"),
        ("admin", "misuse", {"how": "transaction after"}, "This transaction has ended"),
        ("admin", "misuse", {"how": "all"}, "`expect` is one, many or a number"),
    ],
)
def test_nothing_is_written(billing, user, action, given, words):
    assert words in billing.refused(action, user, **given)[1]


def test_a_function_that_does_not_write_may_still_call_and_leaves_others_free_to(billing):
    assert rows_of(billing.call("quiet_relay", action="One")) == [{"n": 1}]
    assert billing.call("relay", action="Sly").receipts[0]["action"] == "Jot"


def test_a_handle_ends_with_its_action(billing):
    assert billing.call("misuse", how="keep").status == "done"
    assert "its handle with it" in billing.refused("misuse", how="kept handle")[1]


@pytest.mark.parametrize(
    "mistake",
    [
        "rule after create",
        "rule after update",
        "second row",
        "foreign key",
        "query",
        "no right",
        "hidden field",
        "misspelt field",
    ],
)
def test_a_caught_failure_leaves_nothing_of_itself(billing, mistake):
    before = billing.everything()
    result = billing.call("carry_on", "rep", mistake=mistake)
    assert result.error is None
    assert "mean 'credit'" not in result.output["value"]
    notes = sorted([*before["note"], ("after", None), ("before", None)], key=str)
    assert billing.everything() == before | {"note": notes}
    assert [change.after["body"] for change in billing.feed(result.run)] == ["before", "after"]


def test_a_caught_failure_that_ended_the_transaction_fails_it(billing):
    """SQLite can roll everything back by itself, and PostgreSQL can find a conflict."""
    if billing.db.product == "postgres":
        with ThreadPoolExecutor() as threads:
            results = list(threads.map(billing.call, ["count_up"] * 2))
        assert max(result.output["value"] for result in results) > 1
        assert billing.rows("SELECT on_hand FROM stock") == [(12,)]
        return
    billing.db.run(
        "CREATE TRIGGER no AFTER UPDATE ON client BEGIN SELECT RAISE(ROLLBACK, 'No'); END"
    )
    try:
        assert billing.refused("carry_on", mistake="second row")[0] == "constraint"
    finally:
        billing.db.run("DROP TRIGGER no")


def test_async_work_is_run_to_its_end(billing):
    assert billing.call("later").output == {"body": "later", "region": None}
    assert billing.rows("SELECT count(*) FROM note WHERE body = 'later'") == [(1,)]


def test_a_run_that_fails_after_a_commit_still_shows_its_receipt(billing):
    result = billing.call("second_fails")
    assert failure_of(result)[0] == "constraint"
    assert [receipt["table"] for receipt in result.receipts] == ["note"]
    assert billing.rows("SELECT count(*) FROM note WHERE body = 'first'") == [(1,)]
