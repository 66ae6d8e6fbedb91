"""The database servers that `make mariadb` and the like have started."""

import os
from pathlib import Path

import pytest

from tests.support.missing import do_without

_STARTED = Path(__file__).parents[2] / ".services"
_OUT_OF_CI = ("trino",)


def known_url(name):
    file = _STARTED / name / "url"
    named = os.environ.get(f"DESKHAND_TEST_{name.upper()}")
    return named or (file.read_text().strip() if file.exists() else None)


def url_of(name):
    """Of a server on which tests may create databases."""
    if (url := known_url(name)) is None:
        (pytest.skip if name in _OUT_OF_CI else do_without)(f"No server: run `make {name}`.")
    return url
