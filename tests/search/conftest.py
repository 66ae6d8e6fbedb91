import pytest

from deskhand.llm.embedders import Embedders
from tests.support.directory import Directory, WordModels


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
