import pytest

from tests.evals.shop import Shop


@pytest.fixture
def shop(office, sqlite_db):
    return Shop(office, sqlite_db)
