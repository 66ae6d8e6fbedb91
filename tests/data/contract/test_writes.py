"""A write keeps to the caller's rows, holds against other writers, and happens once.

Each product defines the role `biller`, who may read and write the invoices of the customers whose
`rep_id` is the user's `id`, without their `memo`, and these writes on invoices:

- Bill(id, customer, total) creates one. It requires that the customer's invoices with an id of 100
  or more add up to at most 200, this one included.
- Raise(id) adds 1 to a total, Move(id, customer) gives one to a customer, Remove(id) deletes one.
"""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from deskhand.runs.crash_points import CRASH_AT, CRASH_STATUS
from tests.data.contract.products import EVERY
from tests.data.contract.sites import site_fixture
from tests.support.workspaces import failure_of, rows_of

BILLER = "{kind: user, name: bill, roles: biller, attributes: {id: 1}}"
OWN, ALSO_OWN, THIRD_OWN, ANOTHERS = 3, 6, 9, 4

site = site_fixture(
    [each for each in EVERY if each.writes],
    lambda product: [product.write_definitions(), BILLER],
    own_tables={},
)


def stored(site, **equal):
    rows = site.rows(site.product.select("invoice", **equal))
    return [(row["customer_id"], row["total"]) for row in rows]


def at_once(site, action, inputs):
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda given: site.call(action, given, "bill"), inputs))
    return Counter(result.error["code"] if result.error else "done" for result in results)


def test_the_first_writers_make_one_ledger_and_cannot_together_pass_a_limit(site):
    bills = [{"id": 100 + n, "customer": OWN, "total": 60} for n in range(8)]
    assert at_once(site, "Bill", bills) == {"done": 3, "requirement_failed": 5}
    assert sum(len(stored(site, id=bill["id"])) for bill in bills) == 3


def test_no_update_is_lost(site):
    rows_of(site.call("Bill", {"id": 200, "customer": ALSO_OWN, "total": 0}))
    assert at_once(site, "Raise", [{"id": 200}] * 8) == {"done": 8}
    assert stored(site, id=200) == [(ALSO_OWN, 8)]


def test_a_write_reaches_only_the_callers_rows_and_leaves_them_theirs(site):
    def refusal(action, **given):
        return failure_of(site.call(action, given, "bill"))[0]

    rows_of(site.call("Bill", {"id": 300, "customer": ANOTHERS, "total": 1}))
    made = site.call("Bill", {"id": 301, "customer": ALSO_OWN, "total": 1}, "bill")
    assert [(row["id"], "memo" in row) for row in rows_of(made)] == [(301, False)]
    assert [receipt["keys"] for receipt in made.receipts] == [[{"id": 301}]]
    assert refusal("Bill", id=302, customer=ANOTHERS, total=1) == "forbidden"
    assert refusal("Bill", id=300, customer=ALSO_OWN, total=1) == "constraint"
    assert refusal("Move", id=301, customer=ANOTHERS) == "forbidden"
    assert {refusal("Raise", id=300), refusal("Remove", id=300)} == {"no_match"}
    assert [stored(site, id=n) for n in (300, 301, 302)] == [[(ANOTHERS, 1)], [(ALSO_OWN, 1)], []]
    rows_of(site.call("Remove", {"id": 301}, "bill"))
    assert stored(site, id=301) == []


def test_after_a_kill_on_either_side_of_the_commit_a_write_happens_once(site):
    rows_of(site.call("Bill", {"id": 400, "customer": THIRD_OWN, "total": 0}))
    for point in ("before_commit", "after_commit"):
        call = ("call", "Raise", "--input", json.dumps({"id": 400}), "--as", "bill")
        ended = site.office.command(*call, **{CRASH_AT: point})
        assert ended.returncode == CRASH_STATUS, ended.stderr
    assert stored(site, id=400) == [(THIRD_OWN, 1)]
    assert sorted(rows_of(each)[0]["total"] for each in site.desk.recover(silent_for=0)) == [1, 2]
    assert stored(site, id=400) == [(THIRD_OWN, 2)]
