"""A small company with row and field rules, and what each of its users should see of it.

Every cell that a user may not see and that could be quoted holds the word SECRET, or a value that
makes an expression fail.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.databases import new_database
from tests.support.workspaces import Office, failure_of, rows_of

PRODUCTS = ("sqlite", "postgres")
COLUMNS = {
    "customer": "id int, name text, country text, rep_id int, email text, credit int, memo text",
    "invoice": "id int, customer_id int, total int, parts int, memo text",
    "item": "id int, name text, price int",
    "staff": "id int, name text, boss_id int, salary int",
    "payroll": "id int, amount int",
}
DEFINITIONS = """
kind: role
name: rep
actions: ["*"]
tables:
  customer: {allow: read, rows: "rep_id = :user_id", hide: [email, rep_id]}
  invoice:
    allow: read
    rows: customer_id IN (SELECT id FROM customer WHERE rep_id = :user_id)
  item: {allow: read}
  staff: {allow: read, hide: salary}
---
kind: role
name: auditor
actions: ["*"]
tables:
  customer: {allow: read, rows: "country IN :user_countries", hide: [credit, rep_id, memo]}
  invoice:
    allow: read
    rows: |
      EXISTS (SELECT 1 FROM customer c
              WHERE c.id = invoice.customer_id AND c.country IN :user_countries)
    hide: memo
---
{kind: user, name: rita, roles: rep, attributes: {id: 1}}
---
{kind: user, name: both, roles: [rep, auditor], attributes: {id: 1, countries: [Norway]}}
---
{kind: explore, name: Any, source: db}
"""


def _rows():
    chance = random.Random(7)
    customers, invoices = [], []
    for key in range(1, 19):
        rep, country = key % 3 + 1, ["Norway", "Peru", "Chile", "Norway", None][key % 5]
        email = f"c{key}@example.com" if country == "Norway" else f"SECRET{key}@example.com"
        memo = str(key * 3) if rep == 1 else f"SECRET {key}"
        credit = chance.choice([None, 10, 20, 50])
        customers.append((key, f"Firm {key % 7}", country, rep, email, credit, memo))
    for key in range(1, 41):
        customer = chance.choice(customers)
        own, audited = customer[3] == 1, customer[2] == "Norway"
        memo = chance.choice([None, "1", "7", "12"]) if own else f"SECRET {key}"
        parts = chance.randint(1, 4) if own or audited else 0
        invoices.append((key, customer[0], chance.randint(1, 12) * 5, parts, memo))
    return {
        "customer": customers,
        "invoice": invoices,
        "item": [(key, f"Firm {key}", key * 5) for key in range(1, 7)],
        "staff": [(1, "Rita", None, 900), (2, "Omar", 1, 800), (3, "Li", 2, 700)],
        "payroll": [(1, 900)],
    }


def _without(row, *fields):
    return {field: value for field, value in row.items() if field not in fields}


EVERYTHING = {
    table: [
        dict(zip([each.split()[0] for each in COLUMNS[table].split(",")], row, strict=True))
        for row in rows
    ]
    for table, rows in _rows().items()
}


def seen_by(user):
    """The user's tables, worked out in Python and without the gate."""
    if user == "admin":
        return EVERYTHING
    customers = EVERYTHING["customer"]
    own = {row["id"] for row in customers if row["rep_id"] == 1}
    audited = {row["id"] for row in customers if row["country"] == "Norway" and user == "both"}
    hidden = ("rep_id",) if user == "both" else ("rep_id", "email")
    return {
        "customer": [
            _without(
                row
                | ({} if row["id"] in own else {"credit": None, "memo": None})
                | ({} if row["id"] in audited else {"email": None}),
                *hidden,
            )
            for row in customers
            if row["id"] in own | audited
        ],
        "invoice": [
            row if row["customer_id"] in own else row | {"memo": None}
            for row in EVERYTHING["invoice"]
            if row["customer_id"] in own | audited
        ],
        "item": EVERYTHING["item"],
        "staff": [_without(row, "salary") for row in EVERYTHING["staff"]],
    }


def load(db, tables):
    def literal(value):
        if not isinstance(value, str):
            return "NULL" if value is None else repr(value)
        text = value.replace("\\", "\\\\") if db.product == "mariadb" else value
        return "'" + text.replace("'", "''") + "'"

    script = []
    for table, rows in tables.items():
        columns = COLUMNS.get(table, "id int").split(", ")
        columns = [each for each in columns if each.split()[0] in rows[0]]
        values = ", ".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
        declared = ", ".join([*columns, "PRIMARY KEY (id)"])
        if db.product == "trino":
            declared = ", ".join(columns).replace("text", "varchar")
        script.append(f"CREATE TABLE {table} ({declared})")
        script.append(f"INSERT INTO {table} VALUES {values}")
    db.run(";\n".join([*script, *["ANALYZE"] * (db.product in PRODUCTS)]))


@dataclass
class Site:
    """A workspace on one database, for the tests of a module to share."""

    db: object
    office: Office
    desk: object = None

    def open(self):
        self.desk = self.office.open()
        return self

    def call(self, action, given=None, user="admin"):
        return self.desk.call(action, given, user=user)

    def rows(self, sql, user="admin"):
        return rows_of(self.call("Any.query", {"sql": sql}, user))

    def values(self, sql, user="admin"):
        return [tuple(row.values()) for row in self.rows(sql, user)]

    def failure(self, sql, user="admin"):
        return failure_of(self.call("Any.query", {"sql": sql}, user))

    def offered(self, user):
        return {action["name"]: action for action in self.desk.actions(user=user)}


@contextmanager
def empty_site(request, product):
    folders = request.getfixturevalue("tmp_path_factory")
    with new_database(request, product) as db, Office(folders.mktemp("workspace")) as office:
        yield Site(db, office)


@contextmanager
def company(request, product, more_definitions=None):
    with empty_site(request, product) as site:
        load(site.db, EVERYTHING | {"undeclared": [{"id": 42}]})
        site.office.connect(site.db, *COLUMNS).write(DEFINITIONS)
        if more_definitions:
            site.office.write(more_definitions, "more.yaml")
        yield site.open()
