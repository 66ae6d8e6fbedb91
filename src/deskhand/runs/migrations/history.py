"""Brings a state database up to this release's version."""

import threading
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
    if engine.dialect.name == "sqlite":
        with FileLock(f"{engine.url.database}.lock"), engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            _upgrade(connection)
    else:
        with engine.connect() as connection:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            _upgrade(connection)


def version_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if version is not None and version not in VERSIONS:
        raise DeskhandError(
            f"The state database has version {version}, from a newer Deskhand. Upgrade Deskhand.",
            code="state_too_new",
        )
    return version


def _upgrade(connection: sa.Connection) -> None:
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "deskhand.runs:migrations")
    with _one_at_a_time:
        upgrade(config, "head")
    connection.commit()
