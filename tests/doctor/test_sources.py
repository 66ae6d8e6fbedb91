import socket
import uuid
from contextlib import closing

import pytest
import sqlalchemy as sa

from tests.support.databases import new_database

TABLE = "CREATE TABLE item (id int PRIMARY KEY)"
WRITE = "{kind: write, name: Add, table: item, operation: create, values: {id: 1}}"


def test_a_server_that_is_down_is_named_once_and_without_its_password(doctor, office, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"postgresql://ann:hunter2@127.0.0.1:{not_listening.getsockname()[1]}/shop"
        monkeypatch.setenv("SHOP", url)
        monkeypatch.setenv("DESKHAND_STATE_URL", url)
        office.write(f"""
            {{kind: source, name: db, url: "${{env:SHOP}}"}}
            ---
            {{kind: source, name: other, url: "${{env:UNSET}}"}}
            ---
            {{kind: table, name: item, source: db}}
            ---
            {WRITE}
        """)
        assert doctor() == 1
    assert doctor.at("problem") == ["db", "other", "database"]
    assert "the connection was refused. Check that it is running" in doctor.about("db")
    assert "Check that it is running" in doctor.about("database")
    assert "UNSET is not set" in doctor.about("other")
    assert "hunter2" not in doctor.printed


@pytest.mark.parametrize(
    ("product", "setting"), [("sqlite", "mode=ro"), ("duckdb", "access_mode=read_only")]
)
def test_a_read_only_url_is_a_fault_only_with_a_write(doctor, office, request, product, setting):
    with new_database(request, product) as db:
        db.run(TABLE)
        before = db.file.read_bytes()
        office.connect(db, "item").write(WRITE, "add.yaml")
        assert doctor() == 0
        assert db.file.read_bytes() == before

        db.url += f"?{setting}"
        [mistake] = office.connect(db, "item").problems()
        assert mistake.startswith("add.yaml:1: The database 'db' is read-only")
        assert doctor() == 1
        assert f"take {setting} out of the source's url" in doctor.about("db")

        office.write("", "add.yaml")
        assert doctor() == 0


def test_a_lock_is_only_a_warning(doctor, office, sqlite_db):
    sqlite_db.run(TABLE)
    office.connect(sqlite_db, "item", lock_timeout=0.01)
    office.write("{kind: role, name: clerk, tables: {item: {allow: create}}}")
    with closing(sqlite_db.connect()) as other:
        other.execute("BEGIN IMMEDIATE")
        assert doctor() == 0
    assert doctor.about("db").startswith("warning: The database 'db' is locked")


@pytest.mark.parametrize("product", ["postgres", "mariadb"])
def test_a_user_who_cannot_keep_the_ledger_is_led_to_one(doctor, office, request, product):
    user, is_maria = f"clerk_{uuid.uuid4().hex[:8]}", product == "mariadb"
    account = f"'{user}'@'localhost'" if is_maria else user
    with new_database(request, product) as db:
        db.run(TABLE)
        office.connect(db, "item").write(WRITE)
        assert doctor() == 0

        db.run(f"CREATE USER {account} {'IDENTIFIED BY' if is_maria else 'PASSWORD'} 'hunter2'")
        try:
            db.run(f"GRANT ALL ON item TO {account}")
            db.run("" if is_maria else "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
            url = sa.make_url(db.url).set(username=user, password="hunter2")
            office.connect(type("Clerk", (), {"url": url.render_as_string(False)}), "item")
            assert doctor() == 1
            said = doctor.about("db")
            if is_maria:
                db.run(f"GRANT SELECT ON {db.name}.* TO {account}")
                assert (doctor(), doctor.about("db")) == (1, said)
            # Without IF NOT EXISTS, this also shows that the first look made no ledger.
            db.run(said[said.index("CREATE TABLE") :].replace("IF NOT EXISTS", ""))

            db.run(f"GRANT SELECT ON deskhand_ledger TO {account}")
            assert doctor() == 1
            assert "deskhand_ledger" in doctor.about("db")
            db.run(f"GRANT INSERT ON deskhand_ledger TO {account}")
            assert doctor() == 0
            assert db.rows("SELECT * FROM deskhand_ledger") == []
        finally:
            db.run(f"{'' if is_maria else f'DROP OWNED BY {user};'} DROP USER {account}")
