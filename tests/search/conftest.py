import shutil

import pytest

from deskhand.llm.embedders import Embedders
from tests.support.directory import Directory, WordModels
from tests.support.workspaces import Office


@pytest.fixture(scope="session")
def empty_state(tmp_path_factory):
    with Office(tmp_path_factory.mktemp("empty")) as office, pytest.MonkeyPatch.context() as patch:
        patch.delenv("DESKHAND_STATE_URL", raising=False)
        office.write("{kind: text, name: Note, text: A run makes the state's tables.}")
        assert office.open().call("Note").status == "done"
    return office.folder / ".deskhand"


@pytest.fixture
def office(office, empty_state):
    """Making the state's tables would take longer than most of these tests."""
    shutil.copytree(empty_state, office.folder / ".deskhand")
    return office


@pytest.fixture
def word_models(monkeypatch):
    stand_in = WordModels()
    monkeypatch.setattr(Embedders, "of", staticmethod(stand_in.of))
    return stand_in


@pytest.fixture
def directory(office, db, word_models):
    """On each database product."""
    return Directory(office, db)


@pytest.fixture
def sqlite_directory(office, sqlite_db, word_models):
    return Directory(office, sqlite_db)
