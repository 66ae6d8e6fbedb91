"""Each mistake is marked on its line with `# ! words`, and `check` must find just those."""

import re

from tests.records.billing import TABLES, Billing

WRONG = """
kind: write
name: Many
inputs: {client: {type: integer}, skus: {type: "string[]"}}
require:
  - that: (SELECT count(*) FROM bills) < 3  # ! Did you mean 'bill'?
    else: Too many.
  - that: :clent > 0  # ! Did you mean 'client'?
    else: No client.
steps:
  - id: lost
    table: clent  # ! Did you mean 'client'?
    operation: create
  - id: made
    table: bill
    operation: create
    values:
      client: "${lost.id}"
      totl: 0  # ! Did you mean 'total'?
      day: "${todai}"  # ! Did you mean 'today'?
    set:
      total: price + 1  # ! no column 'price'
    expect: many  # ! `expect` has no meaning
  - each: "${sku}"  # ! Did you mean 'skus'?
    table: line
    operation: create
    values:
      sku: "${item}"
      bill: "${made.idd}"  # ! Did you mean 'id'?
      price: "${later.total}"  # ! Nothing is named 'later'
  - id: later
    each: "${client}"  # ! `each` needs a list
    table: bill
    operation: update
    where:
      - id = :item
      - totl > 0  # ! Did you mean 'total'?
      - id = = 1  # ! syntax error
    values: {day: null}
    set:
      DAY: :today  # ! in both `values` and `set`
      total: sum(total)  # ! aggregate
  - id: client  # ! is taken
    table: client
    operation: upsert
    values: {name: "${client}"}
    match:
      - emial  # ! Did you mean 'email'?
      - code  # ! give it in `values`
  - table: bill  # ! Say which rows
    operation: delete
  - table: bill
    operation: create
    values: {client: "${item}"}  # ! Nothing is named 'item'
---
kind: write
name: Keyless
table: note
operation: upsert  # ! needs `match`
values: {body: x}
---
kind: write
name: NeverMatches
table: client
operation: upsert  # ! would always create a row
values: {name: x}
---
kind: write  # ! 'operation' is missing
name: Aimless
table: bill
---
kind: write  # ! needs `values` or `set`
name: Empty
table: bill
operation: update
where: id = 1
---
kind: write
name: Misspelt
table: bill
operation: updat  # ! update
expect: 0  # ! one, many or a number
---
{kind: table, name: Far, physical: note, source: other}
---
kind: write
name: Mixed
table: bill  # ! belongs inside a step
steps:
  - {table: note, operation: create}
  - {table: Far, operation: create}  # ! share one source
"""

RIGHT = """
kind: write
name: Everything
inputs:
  ids: {type: "integer[]"}
  lines: {type: "object[]", fields: {sku: {}, tags: {type: "string[]"}}}
  loose: {type: object}
  text: {required: false}
  day: {type: date, required: false}
require: {that: ":day IS NULL OR :day <= :today", else: Too late.}
steps:
  - {id: made, table: bill, operation: create, set: {client: 1, made_by: ":text", day: ":day"}}
  - {table: bill, operation: update, where: "ID = :made.ID", set: {total: ":made.total * 2"}}
  - {table: bill, operation: delete, each: "${ids}", where: "id = :item + :item"}
  - {table: bill, operation: delete, each: [1, 2], where: "id = :item + :item"}
  - {table: note, operation: create, each: "${user_regions}", values: {region: "${item}"}}
  - {table: note, operation: create, each: "${lines.sku}", set: {body: "upper(:item)"}}
  - {table: note, operation: create, each: "${loose.any}", values: {body: "${item.thing}"}}
  - {table: note, operation: create, each: [{a: x}, {a: y}], set: {body: ":item.a || 'z'"}}
  - {id: all, table: client, operation: update, expect: many, set: {region: ":user_region"}}
  - {table: bill, operation: delete, where: "client IN :all.id", expect: 5}
  - {table: bill, operation: create, each: "${all}", set: {client: ":item.id"}}
  - {table: stock, operation: upsert, values: {SKU: nut}, set: {on_hand: "coalesce(on_hand, 0)"}}
"""


def test_every_mistake_is_found_at_once_on_its_line(db, office):
    Billing(db, office)
    office.connect(db, *TABLES).write(WRONG).write(RIGHT, "right.yaml")
    office.write(f"{{kind: source, name: other, url: '{db.url}'}}", "other.yaml")
    marks = [re.search("# ! (.*)", line) for line in WRONG.lstrip().splitlines()]
    expected = [(f"definitions.yaml:{n}", mark[1]) for n, mark in enumerate(marks, 1) if mark]
    found = [problem.split(": ", 1) for problem in office.problems()]
    assert [place for place, _ in found] == [place for place, _ in expected], found
    for (_, message), (_, words) in zip(found, expected, strict=True):
        assert words in message


def test_a_database_that_is_down_is_reported_once(sqlite_db, office):
    office.connect(sqlite_db, *TABLES).write(RIGHT)
    sqlite_db.file.unlink()
    assert [problem.partition(":")[0] for problem in office.problems()] == ["source.yaml"]
