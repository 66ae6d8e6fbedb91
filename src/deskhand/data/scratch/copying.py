"""What the products' ways of copying share."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import sqlalchemy as sa

from deskhand.data.database import Database

PREFIX = "deskhand_eval_"
SECONDS_FOR_A_COPY = 3_600


class NoSafeCopy(Exception):
    """Its text says why, as the end of a sentence."""


def new_name() -> str:
    return f"{PREFIX}{uuid.uuid4().hex[:12]}"


@contextmanager
def connected(real: Database, url: sa.URL) -> Iterator[sa.Connection]:
    """To a server, outside the gate. Each statement commits by itself, and is sent as it is."""
    settings = replace(real.backend.settings, url=url, timeout=SECONDS_FOR_A_COPY)
    engine = type(real.backend)(settings).create_engine()
    try:
        with engine.connect() as connection:
            yield connection.execution_options(isolation_level="AUTOCOMMIT", no_parameters=True)
    finally:
        engine.dispose()
