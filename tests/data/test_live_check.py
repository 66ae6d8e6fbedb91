"""What `check` says about sources, tables, roles and reading actions, against live schemas."""

from textwrap import dedent

from deskhand import Deskhand
from tests.data.small_company import COLUMNS, DEFINITIONS, EVERYTHING, load

# A comment marks each line that must be reported, with words of its message. No other may be.
MISTAKES = """
{kind: table, name: itme, source: db}  # has no table 'itme'. Did you mean 'item'?
---
kind: table
name: Bill
source: db
physical: invoices  # Did you mean 'invoice'?
---
kind: table
name: Client
source: db
physical: customer
key: [idd]  # Did you mean 'id'?
fields:
  name: {description: The firm.}
  emial: {description: Where to write.}  # Did you mean 'email'?
---
{kind: table, name: Astray, source: dbb}  # Did you mean 'db'?
---
{kind: table, name: Unloaded, source: db, phisical: item}  # Did you mean 'physical'?
---
kind: role
name: clerk
actions: [Lists, Lits]  # Did you mean 'Lists'?
tables:
  custmer: {allow: read}  # Did you mean 'customer'?
  customer:
    allow: read
    rows: repid = :user_id  # Did you mean 'rep_id'?
    hide:
      - email
      - credti  # Did you mean 'credit'?
  invoice:
    allow: read
    rows: customer_id IN (SELECT id FROM customers)  # Did you mean 'customer'?
  item: {allow: read, rows: price = = 1}  # syntax error
  staff: {allow: read, rows: "id = :user_idd"}  # advice: No user has :user_idd
  payroll: {allow: read, rows: "id = :id"}  # Nothing is named 'id'
  Bill: {allow: read, rows: total > 0, hide: memo}
  Client: {allow: read, rows: id > 0}
  Astray: {allow: read, rows: id > 0}
---
{kind: user, name: carl, roles: [clerck]}  # Did you mean 'clerk'?
---
kind: retrieve
name: Lists
table: customer
inputs: {country: {required: false}, least: {type: integer, required: false}}
where:
  - country = :country
  - contry = :country  # Did you mean 'country'?
  - credit > :lest  # Did you mean 'least'?
  - sleep(1) = 0  # 'sleep' is not available
  - id = :user_id AND credit > :least  # advice: Put each condition on a line of its own
show:
  - id
  - nmae: Firm  # Did you mean 'name'?
order: Firm
---
{kind: retrieve, name: Sorts, table: item, order: prize DESC}  # Did you mean 'price'?
---
{kind: retrieve, name: Nowhere, table: items, where: id = 1}  # Did you mean 'item'?
---
{kind: retrieve, name: Bills, table: Bill, where: total > 0, show: total}
---
{kind: retrieve, name: Clients, table: Client, where: id > 0}
---
kind: sql
name: Sums
source: db
query: SELECT sum(totl) FROM invoice  # Did you mean 'total'?
---
{kind: sql, name: Vague, source: db, query: "SELECT id FROM item, staff"}  # ambiguous
---
{kind: sql, name: OnAstray, source: db, query: SELECT id FROM Astray}
---
{kind: sql, name: OnUnloaded, source: db, query: SELECT id FROM Unloaded}
---
{kind: sql, name: OnBill, source: db, query: SELECT id FROM Bill}
---
{kind: explore, name: NoTable, source: db, columns: "item, !staf.salary"}  # Did you mean 'staff'?
---
{kind: explore, name: NoColumn, source: db, columns: "!staff.salery"}  # Did you mean 'salary'?
---
{kind: explore, name: Idle, source: db, columns: "!st*.pay"}  # advice: st* has no column 'pay'
---
{kind: explore, name: NoPattern, source: db, columns: "item.{id"}  # not a column pattern
---
kind: explore
name: Examples
source: db
columns: "*.*, !Bill.memo, !Unloaded"
examples:
  - {ask: Good, input: {sql: SELECT name FROM item}}
  - {ask: Bad, input: {sql: SELECT title FROM item}}  # no column 'title' in item
---
{kind: source, name: zoned, url: "sqlite:///a.db", timezone: Europe/Olso}  # 'Europe/Oslo'?
---
{kind: source, name: other, url: "oracle:///shop"}  # not supported
---
{kind: source, name: unset, url: "${env:UNSET_DATABASE_URL}"}  # UNSET_DATABASE_URL
---
{kind: table, name: OnUnset, source: unset}
---
{kind: sql, name: FromUnset, source: unset, query: SELECT 1}
"""


def test_each_mistake_is_reported_once_at_its_line(db, office):
    load(db, EVERYTHING)
    office.connect(db, *COLUMNS).write(DEFINITIONS).write(MISTAKES, "mistakes.yaml")
    lines = enumerate(dedent(MISTAKES).lstrip().splitlines(), 1)
    expected = {f"mistakes.yaml:{n}": line.split("  # ")[1] for n, line in lines if "  # " in line}
    found = [str(problem) for problem in Deskhand.check(office.folder)]
    assert [problem.split(": ")[0] for problem in found] == list(expected), "\n".join(found)
    for problem, words in zip(found, expected.values(), strict=True):
        assert words in problem


def test_a_misspelt_schema_is_one_mistake(db, office):
    load(db, EVERYTHING)
    schema = {"sqlite": "main", "postgres": "public"}[db.product]
    office.write(DEFINITIONS).connect(db, *COLUMNS, schema=schema)
    assert office.problems() == []
    office.connect(db, *COLUMNS, schema=f"{schema}s")
    (problem,) = office.problems()
    assert f"has no schema '{schema}s'. Did you mean '{schema}'?" in problem


def test_a_rule_of_the_wrong_type_is_found(postgres_db, office):
    load(postgres_db, EVERYTHING)
    office.connect(postgres_db, *COLUMNS).write(
        DEFINITIONS.replace('rep_id = :user_id"', 'name = 1"')
    )
    (problem,) = office.problems()
    assert problem.startswith("definitions.yaml:5: ")
    assert "text = integer" in problem
