"""DuckDB reaches nothing but its own file, which it holds only while it must."""

from contextlib import closing

import pytest

from tests.support.databases import DuckDatabase
from tests.support.workspaces import failure_of, rows_of

TABLES = """
CREATE SCHEMA sales;
CREATE TABLE sales.client (id {key}, name text, code text, mood ENUM ('Glad', 'Sad'));
CREATE TABLE sales.bill (id int PRIMARY KEY, client int REFERENCES sales.client (id));
INSERT INTO sales.client VALUES (1, 'Ada', '7', 'Glad'), (2, 'Bo', 'SECRET', 'Sad');
INSERT INTO sales.bill VALUES (1, 1);
CREATE VIEW sales.outside AS SELECT * FROM read_csv('{file}');
CREATE VIEW sales.counting AS SELECT nextval('main.keys') AS n
"""
DEFINITIONS = """
{kind: explore, name: Any, source: db}
---
{kind: python, name: CarryOn, function: 'actions:carry_on'}
---
kind: write
name: Rename
table: client
operation: update
where: id = 1
values: {name: Ann}
---
kind: write
name: Remove
table: client
operation: delete
where: id = 1
---
{kind: role, name: coded, actions: "*", tables: {client: {allow: read, rows: code = 7}}}
---
{kind: user, name: cody, roles: coded}
"""
CODE = """
from deskhand import Handle

def carry_on(desk: Handle):
    def work(books):
        books.create("bill", {"id": 2, "client": 1})
        try:
            books.create("bill", {"id": 1, "client": 1})
        except Exception:
            pass
    desk.transaction(work)
"""


@pytest.fixture
def db(office, tmp_path):
    """Its file is named like its schema, which DuckDB finds ambiguous unless both are given."""
    (tmp_path / "outside.csv").write_text("word\nSECRET\n")
    made = DuckDatabase(tmp_path / "new.duckdb")
    made.run(TABLES.format(key=made.serial_key, file=tmp_path / "outside.csv"))
    made.file = made.file.rename(tmp_path / "sales.duckdb")
    made.url = f"duckdb:///{made.file}"
    tables = ("client", "bill", "outside", "counting")
    office.connect(made, *tables, schema="sales", lock_timeout=0.1).write(DEFINITIONS)
    office.write(CODE, "actions.py")
    return made


def test_a_read_reaches_no_other_file_and_a_write_is_whole(office, db):
    desk = office.open()

    def failure(sql, user="admin"):
        return failure_of(desk.call("Any.query", {"sql": sql}, user=user))

    assert "reads another file" in failure("SELECT * FROM outside")[1]
    assert failure("SELECT n FROM counting")[0] == "source_read_only"
    assert "SECRET" not in failure("SELECT id FROM client", "cody")[1]
    assert rows_of(desk.call("Rename")) == [{"id": 1, "name": "Ann", "code": "7", "mood": "Glad"}]
    assert "foreign key" in failure_of(desk.call("Remove"))[1]
    assert failure_of(desk.call("CarryOn"))[0] == "constraint"
    assert db.rows("SELECT id FROM sales.sales.bill") == [(1,)]

    with closing(db.connect()):
        assert "locked by another program" in office.command("call", "Rename").stderr
    db.url += "?access_mode=read_only"
    office.connect(db, "client", "bill", schema="sales")
    assert failure_of(desk.call("Rename"))[0] == "source_read_only"
    db.file.unlink()
    assert "sales.duckdb does not exist" in failure("SELECT id FROM client")[1]
    assert not db.file.exists()
