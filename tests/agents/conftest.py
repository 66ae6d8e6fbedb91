import pytest

from tests.support.garage import set_up_garage


@pytest.fixture
def garage(office, sqlite_db):
    return set_up_garage(office, sqlite_db)
