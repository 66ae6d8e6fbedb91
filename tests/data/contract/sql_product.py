"""The contract's view of the products that speak SQL."""

from contextlib import closing, contextmanager

from tests.data import small_company
from tests.data.contract.product import Product
from tests.data.contract.query_generator import QueryGenerator
from tests.support.databases import new_database

_NAMED = """
kind: role
name: named
actions: "*"
tables: {item: {allow: read, rows: "name = :user_label"}}
"""
_WRITES = """
kind: role
name: biller
actions: "*"
tables:
  invoice:
    allow: [read, create, update, delete]
    rows: customer_id IN (SELECT id FROM customer WHERE rep_id = :user_id)
    hide: memo
---
kind: write
name: Bill
table: invoice
operation: create
inputs: {id: {type: integer}, customer: {type: integer}, total: {type: integer}}
require:
  that: >
    (SELECT coalesce(sum(total), 0) FROM invoice WHERE customer_id = :customer AND id >= 100)
    + :total <= 200
  else: That is over the limit.
values: {id: "${id}", customer_id: "${customer}", total: "${total}"}
---
kind: write
name: Raise
table: invoice
operation: update
inputs: {id: {type: integer}}
where: id = :id
set: {total: total + 1}
---
kind: write
name: Move
table: invoice
operation: update
inputs: {id: {type: integer}, customer: {type: integer}}
where: id = :id
values: {customer_id: "${customer}"}
---
kind: write
name: Remove
table: invoice
operation: delete
inputs: {id: {type: integer}}
where: id = :id
"""


class SqlProduct(Product):
    def __init__(self, name, *, writes=True):
        self.name, self.writes = name, writes

    def new_database(self, request):
        return new_database(request, self.name)

    def load(self, db, tables):
        small_company.load(db, tables)

    def declare(self, office, db):
        office.connect(db, *small_company.COLUMNS, lock_timeout=60, timeout=120)
        office.write(small_company.DEFINITIONS).write(_NAMED, "named.yaml")

    def ask(self, desk, query, user):
        return desk.call("Any.query", {"sql": query}, user=user)

    def select(self, table, **equal):
        tests = "".join(f" AND {field} = {value!r}" for field, value in equal.items())
        return f"SELECT * FROM {table} WHERE 1 = 1{tests} ORDER BY id"

    def generated(self, seed, tables):
        return QueryGenerator(seed, self.name, tables).query()

    @contextmanager
    def directly(self, db):
        def run(sql):
            try:
                return [tuple(row) for row in connection.execute(sql).fetchall()]
            except Exception:  # Each driver has errors of its own.
                return None

        with closing(db.connect()) as connection:
            yield run

    def write_definitions(self):
        return _WRITES
