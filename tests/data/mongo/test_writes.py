"""The `write` kind on collections. The contract covers concurrent writers and kills."""

from datetime import UTC, datetime

import pytest
from bson import Decimal128, ObjectId

from deskhand.data import change_feed
from deskhand.runs.state import State
from tests.data.mongo.shop import ACME, BOLT, CUSTOMERS, LONG, shop
from tests.support.workspaces import failure_of, rows_of

WRITES = """
kind: write
name: Welcome
inputs: {name: {}, total: {type: decimal}}
approval: required
steps:
  - id: customer
    table: customers
    operation: create
    values: {name: "${name}", rep: kim, address.city: Oslo}
  - table: orders
    operation: create
    values: {_id: 50, customer: "${customer._id}", total: "${total}", due: "${today}"}
---
kind: write
name: Amend
table: orders
operation: update
inputs:
  id: {type: integer}
  note: {required: false}
  total: {type: decimal, required: false}
  lines: {type: "object[]", required: false}
where: _id = :id
values: {note: "${note}", total: "${total}", lines: "${lines}"}
---
kind: write
name: Discount
table: orders
operation: update
where: status = 'open'
set: {total: "round(total * 0.9, 2)"}
expect: 2
approval: {when: "(SELECT count(*) FROM orders) > 1", self: true}
---
kind: write
name: Move
table: customers
operation: upsert
inputs: {id: {}, city: {}}
values: {_id: "${id}", address.city: "${city}"}
---
kind: write
name: Join
table: customers
operation: update
inputs: {id: {}, who: {}}
where: _id = :id
set: {team: "array_append(team, :who)"}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with shop(tmp_path_factory, WRITES) as made:
        assert made.office.problems() == []
        yield made.open()


def test_an_approved_write_of_two_collections_links_them_and_keeps_every_digit(site):
    asked = site.call("Welcome", {"name": "$name", "total": LONG})
    assert (asked.status, LONG in asked.waiting["text"].replace(",", "")) == ("waiting", True)
    assert len(site.db.documents("customers")) == len(CUSTOMERS)
    done = site.desk.answer(asked.run, approve=True)
    customer, order = site.db.documents("customers")[-1], site.db.documents("orders")[-1]
    assert (customer["name"], customer["address"]) == ("$name", {"city": "Oslo"})
    assert (order["customer"], order["total"]) == (customer["_id"], Decimal128(LONG))
    assert (type(order["customer"]), type(order["due"])) == (ObjectId, datetime)
    assert rows_of(done)[0]["due"] == site.values("SELECT date(now())")[0][0]
    assert [each["keys"] for each in done.receipts] == [
        [{"_id": str(customer["_id"])}],
        [{"_id": 50}],
    ]
    assert site.db.native.deskhand_ledger.count_documents({"_id.run": done.run}) == 1


def test_an_approval_shows_the_rows_and_expect_holds(site):
    assert failure_of(site.call("Discount"))[0] == "too_many_rows"
    asked = site.call("Discount", user="sam")
    assert all(text in asked.waiting["text"] for text in ("10.1", "9.09", "20.2", "18.18"))
    assert "7700" not in str(asked.waiting)
    done = site.desk.answer(asked.run, approve=True, user="sam")
    assert [(row["total"], row["changed_by"]) for row in rows_of(done)] == [
        (9.09, "sam"),
        (18.18, "sam"),
    ]
    state = site.desk._services[State]
    last = change_feed.between(state, 0, change_feed.latest(state), ["orders"], 99)[-1]
    assert (last["before"]["total"], last["after"]["total"]) == (20.2, 18.18)


def test_a_write_keeps_hidden_parts_and_stores_values_as_data(site):
    def amend(user="sam", **given):
        return site.call("Amend", {"id": 2} | given, user)

    before = site.db.documents("orders")[1]
    assert failure_of(amend(lines=[])) == ("forbidden", "sam may not write lines in orders.")
    assert "as an operator" in failure_of(amend("admin", lines=[{"$inc": {"cost": 1}}]))[1]
    assert "34 digits" in failure_of(amend(total="0." + "123456789" * 4))[1]
    assert site.db.documents("orders")[1] == before
    assert "7700" not in str(rows_of(amend(note="$lines.cost")))
    assert site.db.documents("orders")[1] == before | {"note": "$lines.cost", "changed_by": "sam"}
    assert before["placed"] == datetime(2026, 3, 2, 23, 30, tzinfo=UTC)

    rows_of(site.call("Move", {"id": str(ACME), "city": "Bergen"}, "sam"))
    rows_of(site.call("Join", {"id": str(BOLT), "who": "$rep"}, "sam"))
    acme, bolt = site.db.documents("customers")[:2]
    assert acme["address"] == CUSTOMERS[0]["address"] | {"city": "Bergen"}
    assert bolt["team"] == ["sam", "$rep"]
    assert "ObjectId" in failure_of(site.call("Move", {"id": "17", "city": "Bergen"}))[1]
