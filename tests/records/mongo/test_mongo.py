"""The `mongo` kind. The contract covers its rules, with generated pipelines."""

import json

import pytest

from tests.data.mongo.shop import ACME, LONG, shop
from tests.support.workspaces import failure_of, rows_of

ACTIONS = """
kind: mongo
name: Orders
table: orders
inputs:
  customer: {required: false}
  status: {type: "string[]", required: false}
  from: {type: date, required: false}
  weight: {type: decimal, required: false}
  line: {type: object, required: false}
  most: {type: integer, required: false}
filter:
  customer: ${customer}
  status: {$in: "${status}"}
  placed: {$gte: "${from}"}
  weight: ${weight}
  lines: ${line}
sort: {status: 1, _id: -1}
limit: ${most}
---
kind: mongo
name: Named
table: customers
inputs: {text: {}}
filter: {name: {$regex: "^${text}", $options: i}}
projection: {_id: 0, name: 1, asked: "${text}", same: {$eq: [$name, "${text}"]}}
---
kind: mongo
name: Nearby
table: customers
filter: {$or: [{name: Acme}, {address.city: {$ne: "${user_city}"}}]}
---
kind: mongo
name: Spending
table: customers
pipeline:
  - $lookup: {from: orders, localField: _id, foreignField: customer, as: orders}
  - $project: {_id: 0, name: 1, spent: {$sum: $orders.total}, all: $$ROOT}
---
kind: mongo
name: Padded
inputs: {text: {}}
table: orders
pipeline:
  - $project: {n: {$range: [0, 100]}}
  - $unwind: $n
  - $project: {text: "${text}"}
---
kind: mongo
name: Endless
table: orders
pipeline:
  - $project: {n: {$range: [0, 100000]}}
  - $unwind: $n
  - $project: {m: {$range: [0, $n]}}
  - $unwind: $m
  - $count: all
"""
REFUSED = [
    ({"$out": "copy"}, "'$out' is not allowed"),
    ({"$facet": {"a": [{"$merge": "copy"}]}}, "'$merge' is not allowed"),
    ({"$unionWith": {"coll": "orders", "pipeline": [{"$collStats": {}}]}}, "'$collStats' is not"),
    ({"$match": {"$or": [{"$where": "true"}]}}, "'$where' is not allowed"),
    ({"$match": {"$text": {"$search": "tea"}}}, "'$text' is not allowed"),
    ({"$match": {"total": {"$gtee": 1}}}, "Did you mean '$gte'?"),
    ({"$set": {"a": [{"$function": {}}]}}, "'$function' is not allowed"),
    ({"$set": {"a": {"$meta": "indexKey"}}}, "'$meta' is not allowed"),
    ({"$set": {"a": "$$USER_ROLES"}}, "'USER_ROLES' is not allowed"),
    ({"$set": {"a": "$${text}"}}, "cannot come from a value"),
    ({"$set": {"a": {"$getField": "${text}"}}}, "cannot come from a value"),
    ({"$match": {"${text}": 1}}, "cannot come from a value"),
    ({"$unwind": "${text}"}, "cannot come from a value"),
    ({"$match": "${text}"}, "A filter takes an object"),
    ({"$match": {"status": "${txet}"}}, "Did you mean 'text'?"),
    ({"$unionWith": "deskhand_ledger"}, "There is no table 'deskhand_ledger'"),
    ({"$lookup": {"from": {"db": "a", "coll": "b"}, "as": "c"}}, "the name of a table"),
    ({"$group": {"total": {"$sum": 1}}}, "must include an _id"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with shop(tmp_path_factory, ACTIONS) as made:
        assert made.office.problems() == []
        yield made.open()


def test_a_find_binds_values_by_their_fields_types_and_drops_what_is_left_out(site):
    def found(user="admin", **given):
        return [row["_id"] for row in rows_of(site.call("Orders", given, user))]

    assert (found(), found("sam"), found(most=1), found(most=0)) == (
        [4, 3, 1, 2],
        [3, 1, 2],
        [4],
        [],
    )
    assert found(customer=str(ACME)) == [1, 2]
    assert (found(status=["paid"]), found(status=[]), found(weight="9.99")) == ([2], [], [2])
    assert found(**{"from": "2026-03-04"}) == [4, 3]
    line = {"sku": "tea", "cost": 77001}
    assert (len(found(line=line)), found("sam", line=line)) == (4, [])
    assert len(found("sam", line={"sku": "tea"})) == 3


def test_a_value_is_never_an_operator_a_path_or_a_pattern(site):
    assert failure_of(site.call("Orders", {"line": {"$ne": None}}))[0] == "invalid_input"
    assert failure_of(site.call("Orders", {"most": -1}))[0] == "invalid_input"
    assert rows_of(site.call("Orders", {"customer": '{"$ne": null}'})) == []
    assert rows_of(site.call("Named", {"text": "."})) == []
    site.db.native.customers.insert_one({"name": "$name $$ROOT"})
    assert rows_of(site.call("Named", {"text": "$name"})) == [
        {"name": "$name $$ROOT", "asked": "$name", "same": False}
    ]


def test_a_join_keeps_every_digit_and_needs_both_tables(site):
    rows = rows_of(site.call("Spending", user="sam"))
    assert [(row["name"], row["spent"]) for row in rows] == [
        ("Acme", "12345678901234577.99"),
        ("Bölt", 20.2),
    ]
    assert [word in json.dumps(rows) for word in (LONG, "SECRET", "cost")] == [True, False, False]
    assert "Spending" not in site.offered("kai")
    assert "orders" not in failure_of(site.call("Spending", user="kai"))[1]
    assert [row["name"] for row in rows_of(site.call("Nearby", user="kai"))] == ["Acme"]


def test_rows_bytes_and_time_are_capped(site, office):
    padded = site.call("Padded", {"text": "x" * 90_000}).output
    assert (padded["truncated"], len(padded["rows"]) < 100) == (True, True)
    office.connect(site.db, "orders", "customers", max_rows=2, timeout=0.3).write(ACTIONS)
    desk = office.open()
    assert failure_of(desk.call("Endless"))[0] == "time_limit"
    few = desk.call("Orders").output
    assert (few["truncated"], len(few["rows"])) == (True, 2)


def test_check_refuses_what_writes_runs_code_or_takes_a_name_from_a_value(site, office):
    shared = {"kind": "mongo", "table": "orders", "inputs": {"text": {}}}
    documents = [
        json.dumps(shared | {"name": f"Bad{number}", "pipeline": [stage]})
        for number, (stage, _) in enumerate(REFUSED)
    ]
    office.connect(site.db, "orders").write("\n---\n".join(documents))
    for problem, (_, expected) in zip(office.problems(), REFUSED, strict=True):
        assert expected in problem
    assert failure_of(office.open().call("Bad0", {"text": ""}))[0] == "sql_refused"
    assert "copy" not in site.db.native.list_collection_names()
