"""A real process is killed at each named point, and another finishes its run."""

import json
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from deskhand.runs.crash_points import CRASH_AT, CRASH_STATUS
from tests.records.billing import billing_fixture, documents, write
from tests.support import garage
from tests.support.workspaces import failure_of, rows_of

CODE = """
from deskhand import Handle

def both(desk: Handle, tag: str):
    [seen] = desk.query("SELECT count(*) AS n FROM sample WHERE words = :tag", {"tag": tag})
    first = desk.transaction(lambda books: books.create("sample", {"words": tag, "whole": 0}))
    [second] = desk.call("Add", {"tag": tag, "whole": 1})["rows"]
    return {"seen": seen["n"], "ids": [first["id"], second["id"]]}
"""
DEFINITIONS = documents(
    "{kind: python, name: Both, function: 'actions:both'}",
    write(
        "Add",
        "sample",
        "create",
        "tag whole:integer?",
        'values: {words: "${tag}", whole: "${whole}"}',
    ),
)
# Past the commit only the journal is involved, and that is the same for every source.
CRASHES = {
    "sqlite": [
        ("Add", "before_commit"),
        ("Add", "after_commit"),
        ("Add", "before_journal:commit"),
        ("Add", "after_journal:commit"),
        ("Both", "before_journal:query"),
        ("Both", "after_commit"),
        ("Both", "before_journal:write"),
        ("Both", "after_journal:python"),
    ],
    "postgres": [("Add", "before_commit"), ("Add", "after_commit"), ("Both", "after_commit")],
}

billing = billing_fixture(DEFINITIONS, CODE, lock_timeout=60)
on_postgres = pytest.mark.parametrize("billing", ["postgres"], indirect=True)


def crash(billing, action, point, tag):
    given = json.dumps({"tag": tag})
    ended = billing.office.command("call", action, "--input", given, **{CRASH_AT: point})
    assert ended.returncode == CRASH_STATUS, ended.stderr


def test_after_any_crash_each_write_happens_once(billing):
    assert billing.desk.recover(silent_for=0) == []
    crashes = {
        f"{action} {point}": (action, point) for action, point in CRASHES[billing.db.product]
    }
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda tag: crash(billing, *crashes[tag], tag), crashes))
    for result in billing.desk.recover(silent_for=0):
        tag = billing.desk.trace(result.run)["input"]["tag"]
        action, _ = crashes.pop(tag)
        ids = [
            n for (n,) in billing.rows(f"SELECT id FROM sample WHERE words = '{tag}' ORDER BY 1")
        ]
        if action == "Add":
            assert [row["id"] for row in rows_of(result)] == ids, tag
        else:
            assert result.output == {"seen": 0, "ids": ids}, tag
        assert [receipt["keys"] for receipt in result.receipts] == [[{"id": n}] for n in ids], tag
        assert [change.key for change in billing.feed(result.run)] == [{"id": n} for n in ids], tag
        assert len(billing.ledger(result.run)) == len(ids), tag
    assert crashes == {}


@pytest.mark.parametrize("billing", ["sqlite"], indirect=True)
def test_a_recovery_that_cannot_ask_the_database_does_not_guess(billing):
    crash(billing, "Add", "after_commit", "unsure")
    away = billing.db.file.rename(billing.db.file.with_suffix(".away"))
    [result] = billing.desk.recover(silent_for=0)
    away.rename(billing.db.file)
    code, message = failure_of(result)
    assert code == "outcome_unknown"
    assert f"look for the run {result.run} in the table deskhand_ledger" in message
    assert len(billing.ledger(result.run)) == 1


def test_a_recovery_that_is_refused_does_not_deny_the_write(office, sqlite_db):
    garage.set_up_garage(office, sqlite_db)
    move = ("call", "SetTown", "--input", '{"owner": 1, "town": "Alta"}', "--as", "mia")
    assert office.command(*move, DESKHAND_CRASH_AT="after_commit").returncode == CRASH_STATUS
    office.write(garage.DEFINITIONS.replace('actions: ["*"]', "actions: []"))
    [result] = office.open().recover(silent_for=0)
    code, message = failure_of(result)
    assert (code, "mia may not use SetTown" in message) == ("outcome_unknown", True)
    assert sqlite_db.rows("SELECT run FROM deskhand_ledger") == [(result.run,)]


def lose_the_connection(monkeypatch, *, committed, times=1):
    real, left = psycopg.Connection.commit, iter(range(times))

    def commit(connection):
        if connection.autocommit or next(left, None) is None:
            return real(connection)
        if committed:
            real(connection)
        connection.close()
        raise psycopg.OperationalError("server closed the connection unexpectedly")

    monkeypatch.setattr(psycopg.Connection, "commit", commit)
    return left


@on_postgres
@pytest.mark.parametrize("committed", [True, False])
def test_a_connection_lost_at_commit_is_settled_by_the_ledger(billing, monkeypatch, committed):
    losses = lose_the_connection(monkeypatch, committed=committed)
    result = billing.call("Add", tag=f"lost {committed}")
    stored = billing.rows(f"SELECT id FROM sample WHERE words = 'lost {committed}'")
    assert [(row["id"],) for row in rows_of(result)] == stored
    assert (len(billing.ledger(result.run)), len(billing.feed(result.run))) == (1, 1)
    assert list(losses) == []


@on_postgres
def test_a_connection_lost_twice_is_not_tried_for_ever(billing, monkeypatch):
    lose_the_connection(monkeypatch, committed=False, times=2)
    assert billing.refused("Add", tag="never")[0] == "outcome_unknown"
