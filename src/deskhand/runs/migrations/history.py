"""Brings a state database up to this release's version."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from deskhand.core.errors import DeskhandError

VERSION_TABLE = "deskhand_version"
VERSIONS = sorted(path.stem[1:5] for path in Path(__file__).with_name("versions").glob("v*.py"))
_ADVISORY_LOCK = 0x6465736B
# Alembic keeps the migration in progress in a module's globals.
_one_at_a_time = threading.Lock()


def migrate(engine: sa.Engine) -> None:
    with engine.connect() as connection:
        if version_of(connection) == VERSIONS[-1]:
            return
    with changing_the_schema(engine) as connection:
        # A newer release may have had the lock first.
        version_of(connection)
        upgrade(connection)


@contextmanager
def changing_the_schema(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One transaction, for which any other that would make or change the tables waits."""
    with ExitStack() as stack:
        if engine.dialect.name == "sqlite":
            stack.enter_context(FileLock(f"{engine.url.database}.lock"))
            connection = stack.enter_context(engine.connect())
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection = stack.enter_context(engine.connect())
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        yield connection
        connection.commit()


def version_of(connection: sa.Connection) -> str | None:
    """None where there is no state yet. A newer one is raised."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if version is not None:
        refuse_a_newer(version, "The state database")
    return version


def refuse_a_newer(version: str, what: str) -> None:
    if version not in VERSIONS:
        raise DeskhandError(
            f"{what} has version {version}, from a newer Deskhand. Upgrade Deskhand.",
            code="state_too_new",
        )


def upgrade(connection: sa.Connection, to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "deskhand.runs:migrations")
    with _one_at_a_time:
        command.upgrade(config, to)
