"""The kinds that were written for tables, on collections."""

import pytest

from deskhand.llm.embedders import Embedders
from tests.data.mongo.shop import ACME, BOLT, CRANE, shop
from tests.support.directory import WordModels
from tests.support.workspaces import failure_of, rows_of

KINDS = """
kind: retrieve
name: Find
table: customers
inputs: {name: {required: false}, city: {required: false}}
where: [name = :name, address.city = :city]
show: [name, address.city: City]
order: name DESC
---
kind: sql
name: Totals
source: db
query: >
  SELECT c.name, count(o._id) AS orders FROM customers c
  LEFT JOIN orders o ON o.customer = c._id AND o.status = 'open' GROUP BY c._id ORDER BY 1
---
{kind: table_toolset, name: Records, tables: [customers, notes], operations: [list, get, create]}
---
{kind: embedding, name: Names, table: customers, fields: [name, address], realtime: true}
---
{kind: search, name: Lookup, embedding: Names, exact: [name]}
---
{kind: table, name: notes, source: db, fields: {text: {type: string}}}
---
kind: workflow
name: Note
inputs: {text: {}}
steps:
  - {id: one, call: Find, with: {name: Acme}}
  - {id: made, map: {text: ":text"}}
  - {id: saved, save: notes}
---
kind: write
name: Hold
table: orders
operation: update
inputs: {customer: {lookup: Lookup}, status: {}}
where: [customer = :customer]
values: {status: "${status}"}
---
kind: trigger
name: Held
table: orders
when: status = 'held' AND placed > '2026-03-04' AND customer = '0000000000000000000000b2'
run: Note
with: {text: "${row._id} ${row.lines}"}
as: admin
---
kind: audience
name: Buyers
table: customers
attributes: [name, address.city]
behaviours: {orders: {customer: customer, time: placed}}
folders:
  - name: All
    segments:
      - name: Loyal
        rules: [{attribute: address.city, is: oslo}, {behaviour: orders, at_least: 2}]
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with shop(tmp_path_factory, KINDS) as made, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Embedders, "of", staticmethod(WordModels().of))
        made.db.native.create_collection("notes")
        assert "\n".join(made.office.problems()) == ""
        yield made.open()


def test_reading_kinds(site):
    def rows(action, user="sam", **given):
        return rows_of(site.call(action, given, user))

    assert rows("Find", name="BOLT") == [{"name": "Bölt", "City": "Lima"}]
    assert [row["name"] for row in rows("Find", "kai", city="oslo")] == ["Crane", "Acme"]
    assert rows("Totals") == [{"name": "Acme", "orders": 1}, {"name": "Bölt", "orders": 1}]
    contains = [{"field": "name", "test": "contains", "value": "CM"}]
    assert [row["_id"] for row in rows("Records.list_customers", where=contains)] == [str(ACME)]
    assert failure_of(site.call("Records.get_customers", {"_id": str(CRANE)}, "sam"))[0] == (
        "no_match"
    )
    count = {"segment": "Loyal", "sql": "SELECT name FROM customers"}
    assert rows("Buyers.query_segment", **count) == [{"name": "Acme"}]


def test_a_search_knows_nothing_of_a_hidden_nested_field(site):
    found = rows_of(site.call("Lookup", {"text": "BÖLT"}, "sam"))
    assert (found[0]["key"], found[0]["exact"], len(found)) == (str(BOLT), True, 2)
    assert "SECRET" not in str(found)


def test_a_lookup_a_write_a_trigger_and_a_save_follow_each_other(site):
    site.desk.catch_up()
    for status in ("held", "open"):
        rows_of(site.call("Hold", {"customer": "bölt", "status": status}, "sam"))
    site.desk.catch_up()
    [note] = site.db.documents("notes")
    assert note["text"].startswith('3 [{"sku": "tea"')
