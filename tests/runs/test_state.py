import json
import shutil
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import deskhand
from deskhand import DeskhandError
from deskhand.runs import state
from deskhand.runs.migrations.history import VERSION_TABLE
from deskhand.runs.state import metadata
from tests.runs.processes import started
from tests.support.workspaces import failure_of


@contextmanager
def connected(url):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def declare_every_table():
    """A table is declared when its module is imported, which a run does only as it needs to."""
    package = Path(deskhand.__file__).parent
    for file in package.rglob("*.py"):
        if "sa.Table(" in file.read_text(encoding="utf-8"):
            import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))


def test_the_migrations_give_the_tables_that_the_packages_declare(notes, state_url):
    declare_every_table()
    assert notes.open().runs() == []
    with connected(state_url) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        keys = sa.inspect(connection).get_pk_constraint
        for table in metadata.tables.values():
            assert keys(table.name)["constrained_columns"] == table.primary_key.columns.keys()


def test_a_newer_state_is_refused_and_left_alone(notes, state_url, written):
    with connected(state_url) as connection:
        connection.exec_driver_sql(f"CREATE TABLE {VERSION_TABLE} (version_num TEXT)")
        connection.exec_driver_sql(f"INSERT INTO {VERSION_TABLE} VALUES ('9999')")
    desk = notes.open()
    assert failure_of(desk.call("AddTwo"))[0] == "state_too_new"
    with pytest.raises(DeskhandError, match="Upgrade Deskhand"):
        desk.recover()
    with connected(state_url) as connection:
        assert sa.inspect(connection).get_table_names() == [VERSION_TABLE]
        assert "dbos" not in sa.inspect(connection).get_schema_names()
    assert written() == []


def test_several_processes_start_at_once_on_new_state(notes, state_url, written):
    with ExitStack() as stack:
        processes = [
            stack.enter_context(started(notes, "call", "Add", "--input", json.dumps({"text": n})))
            for n in "abc"
        ]
        assert [(each.communicate()[1], each.returncode) for each in processes] == [("", 0)] * 3
    assert sorted(written()) == ["a", "b", "c"]


def test_a_state_folder_that_cannot_be_made_is_named(notes):
    shutil.rmtree(notes.folder / ".deskhand")
    (notes.folder / ".deskhand").touch()
    code, message = failure_of(notes.open().call("Notes"))
    assert code == "state_unavailable"
    assert ".deskhand" in message
    assert message.endswith("can be written to, or set DESKHAND_STATE_URL.")


def test_a_damaged_state_is_named_and_kept(notes):
    file = notes.write("Not a database. " * 100, ".deskhand/state.db").folder / ".deskhand/state.db"
    assert "It is damaged" in failure_of(notes.open().call("Notes"))[1]
    assert file.read_text() == "Not a database. " * 100


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("state.db", "is not a database URL"),
        ("mysql://", "must name a PostgreSQL database or a SQLite file"),
        ("sqlite:///:memory:", "must name a PostgreSQL database or a SQLite file"),
        ("sqlite:///{folder}/missing/state.db", "unable to open database file"),
        ("postgresql://ann:a@b@/state?host={folder}", "write '@' as %40"),
    ],
)
def test_a_wrong_state_url_is_explained(notes, monkeypatch, url, said):
    monkeypatch.setenv("DESKHAND_STATE_URL", url.format(folder=notes.folder))
    code, message = failure_of(notes.open().call("Notes"))
    assert code == "state_unavailable"
    assert said in message


def test_a_connection_that_was_ended_at_rest_is_replaced(office, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    monkeypatch.setattr(state, "_SECONDS_TAKEN_AS_ALIVE", 0)
    desk = office.write("{kind: user, name: ann}").open()
    assert desk.runs() == []
    postgres_db.run(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    assert desk.runs() == []


def test_a_state_database_that_goes_away_fails_the_next_call(notes, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    desk = notes.open()
    assert desk.call("Notes").status == "done"
    server = postgres_db.url.replace(postgres_db.name, "postgres")
    with connected(server) as connection:
        connection.exec_driver_sql(f"ALTER DATABASE {postgres_db.name} ALLOW_CONNECTIONS false")
    with connected(server) as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            f"WHERE datname = '{postgres_db.name}'"
        )
    assert failure_of(desk.call("Notes"))[0] == "state_unavailable"
