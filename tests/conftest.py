import gc
import os
import shutil
import signal

import pytest

from tests.support import hasty, postgres  # noqa: F401
from tests.support.databases import PostgresDatabase, SQLiteDatabase
from tests.support.visits import Visits
from tests.support.workspaces import Office

_KEPT_SETTINGS = ("DESKHAND_CACHE", "DESKHAND_THREADS", "DESKHAND_TEST_")


def pytest_configure():
    """A shell's background job starts with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection():
    """Imports make many objects and little garbage."""
    gc.disable()


def pytest_collection_finish():
    """Walking all that has been imported, again and again, took a twentieth of the time."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in list(os.environ):
        is_setting = name.startswith("DESKHAND_") and not name.startswith(_KEPT_SETTINGS)
        if is_setting or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres_server():
    """The URL of a PostgreSQL server on which tests may create databases."""
    with postgres.server() as url:
        yield url


@pytest.fixture
def sqlite_db(tmp_path):
    return SQLiteDatabase(tmp_path / "company.db")


@pytest.fixture
def postgres_db(postgres_server, request):
    office = request.getfixturevalue("office") if "office" in request.fixturenames else None
    database = PostgresDatabase(postgres_server)
    yield database
    if office:
        office.close()  # Else DBOS waits for a state that is gone.
    database.drop()


@pytest.fixture(params=["sqlite", "postgres"])
def db(request):
    """An empty database of each product."""
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture(scope="session")
def empty_state(tmp_path_factory):
    with Office(tmp_path_factory.mktemp("empty")) as office, pytest.MonkeyPatch.context() as patch:
        patch.delenv("DESKHAND_STATE_URL", raising=False)
        office.write("{kind: text, name: Note, text: Anything}")
        assert office.open().recover() == []
    return office.folder / ".deskhand"


@pytest.fixture
def office(tmp_path, empty_state):
    """A workspace without definitions. Making its state's tables takes longer than most tests."""
    with Office(tmp_path / "workspace") as made:
        shutil.copytree(empty_state, made.folder / ".deskhand")
        yield made


@pytest.fixture
def visits(office, sqlite_db):
    return Visits(office, sqlite_db)
