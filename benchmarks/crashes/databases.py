"""Throwaway homes for the books and the state."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from tests.support.postgres import programs as postgres_programs
from tests.support.postgres import throwaway


@dataclass(frozen=True)
class Databases:
    books: str
    state: str
    restart: Callable[[], None] | None = None


@contextmanager
def on_sqlite() -> Iterator[Databases]:
    with tempfile.TemporaryDirectory() as folder:
        yield Databases(f"sqlite:///{folder}/books.db", f"sqlite:///{folder}/state.db")


@contextmanager
def on_postgres() -> Iterator[Databases]:
    """A server of its own, since a restart ends all of its connections without warning."""
    if postgres_programs() is None:
        raise SystemExit("PostgreSQL is not installed. `make postgres` installs it.")
    with throwaway() as (url, restart):
        execute(url, "CREATE DATABASE state")
        yield Databases(url, url.removesuffix("postgres") + "state", restart)


def execute(url: str, statement: str) -> list[tuple]:
    address = url.replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(address, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        found = connection.exec_driver_sql(statement)
        return [tuple(row) for row in found] if found.returns_rows else []
