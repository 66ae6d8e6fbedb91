"""A database that cannot be read gives one clear message, with no secret in it."""

import socket
import socketserver
import struct
import threading
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

from tests.support.workspaces import failure_of, rows_of

PASSWORD = "hunter2-secret"
DEFINITIONS = """
{kind: retrieve, name: Items, table: item, where: id > 0}
---
{kind: sql, name: Count, source: db, query: SELECT count(*) FROM item}
---
{kind: explore, name: Any, source: db, columns: item.id}
---
{kind: role, name: reader, tables: {item: {allow: read, rows: id > 0, hide: id}}}
---
{kind: table, name: item, source: db}
---
{kind: source, name: db, url: "${env:COMPANY_URL}", lock_timeout: 0.1}
"""


class _RefusesEveryPassword(socketserver.StreamRequestHandler):
    """The start of PostgreSQL's protocol. The test server trusts everyone, so it cannot refuse."""

    def handle(self):
        while len(self._message()) == 4:
            self.wfile.write(b"N")  # No encryption.
        self.wfile.write(b"R" + struct.pack("!ii", 8, 3))
        if self.rfile.read(1) == b"p":
            self._message()
            fields = b'SFATAL\0C28P01\0Mpassword authentication failed for user "clerk"\0\0'
            self.wfile.write(b"E" + struct.pack("!i", len(fields) + 4) + fields)

    def _message(self):
        (length,) = struct.unpack("!i", self.rfile.read(4))
        return self.rfile.read(length - 4)


@contextmanager
def refusing_server():
    with socketserver.TCPServer(("127.0.0.1", 0), _RefusesEveryPassword) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@pytest.fixture
def message_for(office, monkeypatch):
    """What a call and `check` both say about the database at a URL."""
    desk = office.write(DEFINITIONS).open()

    def message(url):
        monkeypatch.setenv("COMPANY_URL", url)
        result = desk.call("Items")
        _, text = failure_of(result)
        assert office.problems() == [f"definitions.yaml:11: {text}"]
        assert PASSWORD not in str([text, desk.trace(result.run)])
        assert "\n" not in text
        return text

    return message


def test_a_file_that_is_no_database(office, message_for):
    (office.folder / "notes.db").write_text("These are notes, and not a database. " * 50)
    (office.folder / "folder.db").mkdir()
    assert "missing.db does not exist" in message_for("sqlite:///missing.db")
    assert not (office.folder / "missing.db").exists()
    assert "not a database" in message_for("sqlite:///notes.db")
    assert "cannot be used" in message_for("sqlite:///folder.db")
    assert "needs a file" in message_for("sqlite://")
    assert "not a database URL" in message_for(f"host=db password={PASSWORD}")


@pytest.mark.parametrize("key", ["timeout", "lock_timeout"])
def test_a_time_that_a_database_cannot_count_is_a_mistake(office, key):
    office.write(f"{{kind: source, name: db, url: 'sqlite:///any.db', {key}: 3000000}}")
    [problem] = office.problems()
    assert key in problem


def test_a_setting_in_a_url_is_never_passed_over(office, message_for):
    (office.folder / "items.csv").write_text("id\n1\n")
    assert "is no DuckDB database" in message_for("duckdb:///items.csv")
    assert "read_only or read_write" in message_for("duckdb:///items.csv?access_mode=readonly")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        at = f"clerk:{PASSWORD}@127.0.0.1:{closed.getsockname()[1]}/shop"
        assert "https or http" in message_for(f"trino://{at}?http_scheme=htps")
        for setting, expected in {
            "autocommit=true": "no settings but ssl",
            "ssl=required": "true or false",
            "ssl_ca=items.csv": "PEM",
            "connect_timeout=soon": "value for connect_timeout",
        }.items():
            assert expected in message_for(f"mysql://{at}?{setting}")


def test_a_server_that_cannot_be_used(postgres_db, message_for):
    with socket.socket() as closed, refusing_server() as refusing:
        closed.bind(("127.0.0.1", 0))
        at = f"postgresql://clerk:{PASSWORD}@127.0.0.1:"
        down = f"{at}{closed.getsockname()[1]}/shop"
        assert "the connection was refused" in message_for(down)
        assert "the password was refused" in message_for(f"{at}{refusing}/shop")
        assert "a setting in its url" in message_for(f"{down}?{PASSWORD}=1")
        assert "a setting in its url" in message_for(f"{down}?connect_timeout=soon")
    elsewhere = sa.make_url(postgres_db.url).set(database="no_such_database")
    assert "no such database" in message_for(elsewhere.render_as_string(hide_password=False))


def test_a_locked_database_is_reported_and_works_again_once_it_is_free(db, office, monkeypatch):
    db.run("CREATE TABLE item (id int); INSERT INTO item VALUES (1)")
    monkeypatch.setenv("COMPANY_URL", db.url)
    desk = office.write(DEFINITIONS).open()
    with closing(db.connect()) as other_program:
        lock = {"sqlite": "BEGIN EXCLUSIVE", "postgres": "BEGIN; LOCK TABLE item"}[db.product]
        other_program.execute(lock)
        code, message = failure_of(desk.call("Items"))
        assert (code, "locked by another program" in message) == ("source_locked", True)
        assert ["locked by another" in problem for problem in office.problems()] == [True]
    assert rows_of(desk.call("Items")) == [{"id": 1}]


def test_a_dropped_connection_is_replaced(postgres_db, office):
    postgres_db.run("CREATE TABLE item (id int); INSERT INTO item VALUES (1)")
    office.connect(postgres_db, "item").write("{kind: retrieve, name: Items, table: item}")
    desk = office.open()
    assert rows_of(desk.call("Items")) == [{"id": 1}]
    assert postgres_db.rows(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND backend_type = 'client backend' "
        "AND pid <> pg_backend_pid()"
    )
    assert rows_of(desk.call("Items")) == [{"id": 1}]
