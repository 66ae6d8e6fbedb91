"""The state database: SQLite in `.deskhand/`, or the one that DESKHAND_STATE_URL names."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from deskhand.core.environment import STATE_URL
from deskhand.core.errors import DeskhandError
from deskhand.runs.migrations.history import migrate

STATE_FOLDER = ".deskhand"
MOVED_MARK = "moved"
IDLE_SECONDS = 15
"""After this, PostgreSQL ends a frozen process's transaction, and so frees its locks."""
_CONNECTIONS = 15
_SECONDS_TAKEN_AS_ALIVE = 0.25
# Lost connections, conflicts, lack of resources, a shutdown, an idle transaction, a standby.
_PASSING_TROUBLES = ("08", "40", "53", "57P", "25P03", "25006")

metadata = sa.MetaData()
"""Each package declares its own tables here, and adds a version under `migrations/`."""


class StateError(DeskhandError):
    code = "state_unavailable"


class StateAway(StateError):
    """It says nothing of the run that meets it, which is carried on as after a crash."""


class State:
    def __init__(self, workspace_folder: Path, *, always_in_the_folder: bool = False) -> None:
        self._folder = workspace_folder / STATE_FOLDER
        self._named = None if always_in_the_folder else os.environ.get(STATE_URL)
        self._is_closing = False

    @cached_property
    def url(self) -> sa.URL:
        if not self._named:
            self.require_not_moved()
            return sa.URL.create("sqlite", database=str(self._folder / "state.db"))
        try:
            url = sa.make_url(self._named)
        except (sa.exc.ArgumentError, ValueError):
            raise StateError(f"{STATE_URL} is not a database URL.") from None
        if "@" in (url.host or ""):
            raise StateError(f"In the password in {STATE_URL}, write '@' as %40.")
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
            raise StateError(f"{STATE_URL} must name a PostgreSQL database or a SQLite file.")
        return url.set(drivername="sqlite", database=str(Path(str(url.database)).resolve()))

    @cached_property
    def engine(self) -> sa.Engine:
        with self.explaining():
            engine = self.unmigrated_engine()
            migrate(engine)
        return engine

    def unmigrated_engine(self) -> sa.Engine:
        if not self._named:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / ".gitignore").write_text("*\n")
        return _create_engine(self.url)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self.explaining(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """For a single query, which needs no round trips to begin and end a transaction."""
        with self.explaining(), self.engine.connect() as connection:
            if connection.dialect.name == "postgresql":
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    @contextmanager
    def as_found(self) -> Iterator[sa.Connection]:
        """A connection before any migration. On SQLite it would make a file that is missing."""
        with self.explaining():
            engine = _create_engine(self.url)
            try:
                with engine.connect() as connection:
                    yield connection
            finally:
                engine.dispose()

    def insert_once(self, table: sa.Table) -> Any:
        """An INSERT that leaves an existing row as it is, which a replay needs."""
        return _insert_once(self.url.get_backend_name(), table)

    def require_not_moved(self) -> None:
        if not self._named and (mark := self._folder / MOVED_MARK).exists():
            raise StateError(
                f"This state has been moved to PostgreSQL: set {STATE_URL}. To go back to the "
                f"state as it was before the move, delete {mark}."
            )

    def refuse_new_runs(self) -> None:
        self._is_closing = True

    def require_open(self) -> None:
        if self._is_closing:
            raise StateError("This desk is closed. Open the workspace again.")

    def close(self) -> None:
        if engine := self.__dict__.pop("engine", None):
            engine.dispose()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except ImportError:
            raise StateError(
                "State on PostgreSQL needs a driver. Install Deskhand's `postgres` extra."
            ) from None
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            raise (StateAway if _may_pass(error) else StateError)(self._explained(error)) from error

    def _explained(self, error: Exception) -> str:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        if self._named:
            return f"The database in {STATE_URL} cannot be used: {cause}"
        if type(error) is sa.exc.DatabaseError or "no such" in cause:
            advice = "It is damaged: move it away, and restore a backup or start with no history."
        else:
            advice = f"Make sure that the folder can be written to, or set {STATE_URL}."
        return f"The state in {self._folder} cannot be used: {cause}. {advice}"


def timestamp(after: float = 0) -> str:
    """The present in UTC, or some seconds after it, as text that sorts in order of time."""
    return (datetime.now(UTC) + timedelta(seconds=after)).isoformat(timespec="microseconds")


@cache
def _insert_once(backend: str, table: sa.Table) -> Any:
    return (sqlite if backend == "sqlite" else postgresql).insert(table).on_conflict_do_nothing()


def _may_pass(error: Exception) -> bool:
    cause = getattr(error, "orig", None)
    if name := getattr(cause, "sqlite_errorname", None):
        return bool(name.startswith(("SQLITE_BUSY", "SQLITE_FULL")))
    if code := getattr(cause, "sqlstate", None):
        return bool(code.startswith(_PASSING_TROUBLES))
    return isinstance(error, sa.exc.OperationalError | sa.exc.TimeoutError)


def _limit_idling(connection: Any, _record: Any) -> None:
    connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'")
    connection.commit()


def _ping_after_a_rest(engine: sa.Engine) -> None:
    """`pool_pre_ping` would add a round trip to every use, and a run makes dozens a second."""

    @sa.event.listens_for(engine, "checkin")
    def _note_the_time(_connection: Any, record: Any) -> None:
        record.info["used_at"] = time.monotonic()

    @sa.event.listens_for(engine, "checkout")
    def _ping(connection: Any, record: Any, _proxy: Any) -> None:
        if time.monotonic() - record.info.get("used_at", math.inf) > _SECONDS_TAKEN_AS_ALIVE:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise sa.exc.InvalidatePoolError from error


def _create_engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        # An overflow would be closed after each use, and a new connection is a new process there.
        pool = {"pool_size": _CONNECTIONS, "max_overflow": 0}
        engine = sa.create_engine(url, connect_args={"connect_timeout": 10}, **pool)
        sa.event.listen(engine, "connect", _limit_idling)
        _ping_after_a_rest(engine)
        return engine
    engine = sa.create_engine(url, connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"})

    @sa.event.listens_for(engine, "connect")
    def _enforce_references(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    return engine
