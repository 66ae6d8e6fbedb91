"""What `check` and a call say when a MongoDB source, or its definition, cannot be used."""

import socket
import sys
from unittest.mock import Mock

import pytest
from pymongo.collection import Collection
from pymongo.errors import OperationFailure

from deskhand.data.mongo.database import MongoDatabase
from tests.data.mongo.shop import shop
from tests.support.workspaces import failure_of, rows_of

WRITE = "{kind: write, name: Add, table: orders, operation: create, values: {status: new}}"
MISTAKES = """
kind: role
name: odd
actions: '*'
tables:
  orders: {allow: read, rows: "status ~ 'o'", hide: lines.cots}
---
{kind: table, name: ordres, source: db}
---
{kind: source, name: books, url: "sqlite:///../company.db"}
---
{kind: table, name: book, source: books, fields: {id: {type: integer}}}
---
{kind: mongo, name: Books, table: book}
"""
ODD = """---
{kind: user, name: otto, roles: odd}
---
{kind: mongo, name: All, table: orders}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with shop(tmp_path_factory, WRITE) as made:
        yield made


def test_check_names_each_mistake(site, office, sqlite_db):
    sqlite_db.run("CREATE TABLE book (id int)")
    office.connect(site.db, "orders").write(MISTAKES)
    found = "\n".join(office.problems())
    for expected in (
        "MongoDB cannot run this SQL",
        "Did you mean 'lines.cost'?",
        "has no collection 'ordres'. Did you mean 'orders'?",
        "Only MongoDB needs a field's `type`",
        "book is in SQLite, and not in MongoDB",
    ):
        assert expected in found
    office.write(MISTAKES.replace(", hide: lines.cots", "") + ODD)
    code, message = failure_of(office.open().call("All", user="otto"))
    assert (code, "status" in message) == ("invalid_rule", False)


def test_a_url_that_cannot_be_used_is_explained_without_its_password(office, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host = f"ann:pw4321@127.0.0.1:{unused.getsockname()[1]}"
        for rest, expected in {
            "": "names no database",
            "/shop?tsl=true": "a setting that is not valid",
            f",{host[11:]}/shop?serverSelectionTimeoutMS=20": "no server answered",
        }.items():
            office.write(f"{{kind: source, name: db, url: 'mongodb://{host}{rest}'}}")
            [problem] = office.problems()
            assert (expected in problem, "pw4321" in problem) == (True, False), problem
    monkeypatch.setitem(sys.modules, "deskhand.data.mongo.backend", None)
    assert 'pip install ".[mongodb]"' in office.problems()[0]


def test_atlas_has_one_code_for_a_wrong_password_and_a_missing_right(site, monkeypatch):
    site.open()
    for said, expected in {
        "bad auth : authentication failed": "password was refused",
        "user is not allowed to do action [find] on [shop.orders]": "lacks a privilege",
    }.items():
        refusal = OperationFailure(said, 8000, {"errmsg": said})
        monkeypatch.setattr(Collection, "aggregate", Mock(side_effect=refusal))
        assert expected in failure_of(site.call("Any.query", {"sql": "SELECT * FROM orders"}))[1]


def test_a_standalone_server_is_read_and_not_written(site, monkeypatch):
    monkeypatch.setattr(MongoDatabase, "_greeting", {"maxWireVersion": 25})
    [problem] = site.office.problems()
    assert "standalone" in problem
    code, message = failure_of(site.open().call("Add"))
    assert (code, "--replSet" in message) == ("source_read_only", True)
    assert len(rows_of(site.call("Any.query", {"sql": "SELECT * FROM orders"}))) == 4


def test_import_and_init_say_that_they_need_sql(site, office):
    site.office.write("id\n1\n", "rows.csv")
    file = str(site.office.folder / "rows.csv")
    for ended in (
        site.office.command("import", file, "--source", "db", "--table", "orders"),
        office.command("init", site.db.url),
    ):
        assert (ended.returncode > 0, "unexpected" in ended.stderr) == (True, False), ended.stderr
        assert "MongoDB" in ended.stderr
