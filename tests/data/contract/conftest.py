from contextlib import ExitStack

import pytest

from tests.data.contract.sites import Shelf


@pytest.fixture(scope="session")
def shelf(request):
    with ExitStack() as stack:
        yield Shelf(request, stack)
