import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.records.billing import billing_fixture, documents, write

CODE = """
import time
from pathlib import Path

def meet(folder: str, name: str):
    (Path(folder) / name).touch()
    deadline = time.monotonic() + 120
    while len(list(Path(folder).iterdir())) < 2 and time.monotonic() < deadline:
        time.sleep(0.001)
"""
ORDER = """
    require:
      that: (SELECT coalesce(sum(total), 0) FROM bill WHERE client = 2) + :total <= 200
      else: That is over the credit limit.
    values: {client: 2, total: "${total}"}
"""
DEFINITIONS = documents(
    "{kind: python, name: Meet, function: 'actions:meet'}",
    write("Order", "bill", "create", "total:decimal", ORDER),
    write(
        "OrderTogether", "bill", "create", "total:decimal folder name", ORDER + "    before: Meet"
    ),
    write(
        "Receive",
        "stock",
        "upsert",
        "sku",
        'values: {sku: "${sku}"}\nset: {on_hand: "coalesce(on_hand, 0) + 1"}',
    ),
    """
    kind: write
    name: Transfer
    inputs: {payer: {type: integer}, payee: {type: integer}}
    steps:
      - {table: client, operation: update, where: id = :payer, set: {credit: credit - 1}}
      - {table: client, operation: update, where: id = :payee, set: {credit: credit + 1}}
    """,
)

opened = billing_fixture(DEFINITIONS, CODE, lock_timeout=60, timeout=120)


@pytest.fixture
def billing(opened):
    return opened.reset()


def at_once(billing, action, inputs):
    with ThreadPoolExecutor(12) as threads:
        results = list(threads.map(lambda given: billing.call(action, **given), inputs))
    return Counter(result.error["code"] if result.error else "done" for result in results)


def test_the_first_writers_make_one_ledger_and_lose_no_update(billing):
    billing.db.run("DROP TABLE IF EXISTS deskhand_ledger")
    assert at_once(billing, "Receive", [{"sku": "nut"}, {"sku": "new"}] * 12) == {"done": 24}
    assert billing.rows("SELECT * FROM stock ORDER BY sku") == [("new", 12), ("nut", 22)]
    assert billing.rows("SELECT count(*) FROM deskhand_ledger") == [(24,)]


def test_orders_in_threads_cannot_together_pass_a_limit(billing):
    assert at_once(billing, "Order", [{"total": 60}] * 12) == {"done": 3, "requirement_failed": 9}
    assert billing.rows("SELECT sum(total) FROM bill WHERE client = 2") == [(180,)]


def test_writes_that_lock_rows_in_opposite_orders_both_commit(billing):
    transfers = [{"payer": 1, "payee": 2}, {"payer": 2, "payee": 1}, {"payer": 1, "payee": 2}]
    assert at_once(billing, "Transfer", transfers) == {"done": 3}
    assert billing.rows("SELECT credit FROM client WHERE id < 3 ORDER BY id") == [(99,), (201,)]


def test_orders_in_two_processes_cannot_together_pass_a_limit(billing, tmp_path):
    given = {"total": 150, "folder": str(tmp_path)}
    there = ("call", "OrderTogether", "--json", "--input", json.dumps(given | {"name": "there"}))
    with ThreadPoolExecutor() as threads:
        other = threads.submit(billing.office.command, *there)
        here = billing.call("OrderTogether", name="here", **given)
    assert {here.status, json.loads(other.result().stdout)["status"]} == {"done", "failed"}
    assert billing.rows("SELECT total FROM bill WHERE client = 2") == [(150,)]


@pytest.mark.parametrize("opened", ["postgres"], indirect=True)
def test_two_orders_that_have_both_passed_require_do_not_both_commit(billing):
    assert billing.call("Order", total=0).status == "done"
    waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'bill'::regclass AND NOT granted"
    with ThreadPoolExecutor() as threads, billing.db.connect() as holder:
        holder.execute("BEGIN; LOCK bill IN SHARE MODE")
        outcomes = threads.submit(at_once, billing, "Order", [{"total": 150}] * 2)
        while billing.rows(waiting) != [(2,)] and not outcomes.done():
            time.sleep(0.01)
    assert outcomes.result() == {"done": 1, "requirement_failed": 1}
