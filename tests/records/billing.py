"""A small billing database with an open desk, which the tests of writes share."""

import json
from contextlib import closing, contextmanager
from decimal import Decimal
from textwrap import dedent

import pytest
import sqlalchemy as sa

from deskhand.data.change_feed import changes
from deskhand.runs.state import State
from tests.support.databases import PostgresDatabase, SQLiteDatabase
from tests.support.workspaces import Office

SCHEMA = """
CREATE TABLE client (
  id {key}, name TEXT NOT NULL, region TEXT, email TEXT UNIQUE, code TEXT, active BOOLEAN,
  credit NUMERIC(10,2) DEFAULT 100 CHECK (credit >= 0), parent INTEGER REFERENCES client (id));
CREATE TABLE product (sku TEXT PRIMARY KEY, price NUMERIC(10,2) NOT NULL, cost INTEGER NOT NULL);
CREATE TABLE bill (
  id {key}, client INTEGER NOT NULL REFERENCES client (id), day DATE, total NUMERIC(10,2),
  made_at TIMESTAMP, made_by TEXT, changed_by TEXT);
CREATE TABLE line (
  bill INTEGER REFERENCES bill (id) DEFERRABLE INITIALLY DEFERRED, sku TEXT,
  quantity INTEGER NOT NULL, price NUMERIC(10,2), PRIMARY KEY (bill, sku));
CREATE TABLE stock (sku TEXT PRIMARY KEY, on_hand INTEGER NOT NULL);
CREATE TABLE note (body TEXT, region TEXT);
CREATE TABLE sample (
  id {key}, words TEXT, whole INTEGER, money NUMERIC(10,2), ratio DOUBLE PRECISION, flag BOOLEAN,
  day DATE, moment TIMESTAMP, data {json}, bytes {binary});
"""
TABLES = ("line", "bill", "client", "product", "stock", "note", "sample")
ROWS = """
INSERT INTO client (id, name, region, email, code, credit) VALUES
  (1, 'Ada', 'north', 'ada@example.com', '7', 100),
  (2, 'Bo', 'north', 'bo@example.com', '8', 200),
  (3, 'Cy', 'south', 'cy@example.com', 'classified', 777.77);
INSERT INTO product VALUES ('nut', 0.35, 1), ('bolt', 1.10, 2);
INSERT INTO bill (id, client, total) VALUES (1, 1, 10), (3, 3, 30);
INSERT INTO stock VALUES ('nut', 10);
INSERT INTO note VALUES ('same', 'north'), ('same', 'north'), ('other', 'south');
"""


class Billing:
    def __init__(self, db, office):
        self.db, self.office = db, office
        self._connection = office.enter_context(closing(db.connect()))
        types = {"json": "JSON", "binary": "BLOB"}
        if db.product == "postgres":
            types = {"json": "JSONB", "binary": "BYTEA"}
        db.run(SCHEMA.format(key=db.serial_key, **types) + ROWS)

    def reset(self):
        emptied = "".join(f"DELETE FROM {table};" for table in TABLES)
        for statement in f"BEGIN; {emptied} {ROWS} COMMIT".split(";"):
            self._connection.execute(statement)
        return self

    def call(self, action, user="admin", /, **given):
        return self.desk.call(action, given, user=user)

    def rows(self, query):
        def alike(value):
            return float(value) if isinstance(value, Decimal) else value

        return [tuple(map(alike, row)) for row in self._connection.execute(query)]

    def everything(self):
        return {table: sorted(self.rows(f"SELECT * FROM {table}"), key=str) for table in TABLES}

    def ledger(self, run):
        rows = self.rows(f"SELECT result FROM deskhand_ledger WHERE run = '{run}' ORDER BY step")
        return [json.loads(result) for (result,) in rows]

    def feed(self, run):
        state = State(self.office.folder)
        with state.transaction() as connection:
            query = sa.select(changes).where(changes.c.run == run).order_by(changes.c.id)
            rows = connection.execute(query).all()
        state.close()
        return rows

    def refused(self, action, user="admin", /, **given):
        """The code and the message of a call that must fail, and leave nothing behind."""
        before = self.everything()
        result = self.call(action, user, **given)
        assert result.status == "failed", result.output
        assert (self.everything(), result.receipts) == (before, [])
        return result.error["code"], result.error["message"]


@contextmanager
def _database(request, folder):
    if request.param == "sqlite":
        yield SQLiteDatabase(folder / "billing.db")
        return
    db = PostgresDatabase(request.getfixturevalue("postgres_server"))
    yield db
    db.drop()


def billing_fixture(definitions, code=None, products=("sqlite", "postgres"), **source):
    """One desk for each database and module. `definitions` may declare any table itself."""

    @pytest.fixture(scope="module", params=products)
    def opened(request, tmp_path_factory):
        folder = tmp_path_factory.mktemp("billing")
        with _database(request, folder) as db, Office(folder / "workspace") as office:
            billing = Billing(db, office)
            plain = [t for t in TABLES if f"kind: table, name: {t}," not in definitions]
            office.connect(db, *plain, **source).write(definitions)
            if code:
                office.write(code, "actions.py")
            billing.desk = office.open()
            yield billing

    return opened


def documents(*texts):
    return "\n---\n".join(dedent(text).strip() for text in texts) + "\n"


def write(name, table, operation, inputs="", rest=""):
    """A write of one change. `inputs` reads like `id:integer name?`, where `?` is optional."""
    declared = {}
    for each in inputs.split():
        input_name, _, type_name = each.rstrip("?").partition(":")
        declared[input_name] = {"type": type_name or "string", "required": not each.endswith("?")}
    head = f"kind: write\nname: {name}\ntable: {table}\noperation: {operation}\n"
    return f"{head}inputs: {json.dumps(declared)}\n{dedent(rest)}"
