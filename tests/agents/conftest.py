import shutil

import pytest

from tests.support.garage import set_up_garage
from tests.support.library import Library
from tests.support.workspaces import Office


@pytest.fixture
def garage(office, sqlite_db):
    return set_up_garage(office, sqlite_db)


@pytest.fixture(scope="module")
def open_library(request, tmp_path_factory, empty_state):
    with Office(tmp_path_factory.mktemp("library")) as office:
        shutil.copytree(empty_state, office.folder / ".deskhand")
        yield Library(office, request.module.DEFINITIONS)


@pytest.fixture
def library(open_library):
    """With the test file's own DEFINITIONS, and no fines."""
    open_library.db.run("DELETE FROM fines")
    return open_library
