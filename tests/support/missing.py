import os

import pytest


def do_without(missing):
    """A service that is missing skips a test, and in CI fails it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
