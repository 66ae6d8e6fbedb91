"""Holds a DuckDB file open only while a transaction needs it.

A file takes one writing process, or any number of reading ones. Within a process, all must share
one opening, and DuckDB would let two writers each pass a `require` that the other then breaks.
"""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# The gate lets no such SQL through. These also hold for what a view or a macro in the file does.
_CLOSED_TO_THE_OUTSIDE = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
}
_LOCK_SETTINGS = (
    "SET allowed_configs = ['TimeZone', 'max_execution_time']; SET lock_configuration = true"
)
_IN_USE = ("Could not set lock", "already open", "different configuration", "already attached")
_SECONDS_TO_MAKE_WAY = 0.25


class InUse(Exception):
    pass


class SharedFile:
    def __init__(self, path: Path) -> None:
        self._path, self._changed = path, threading.Condition()
        self._opened: Any = None
        self._is_writable, self._has_writer, self._users = False, False, 0

    @staticmethod
    def at(path: Path) -> "SharedFile":
        return _FILES.setdefault(path.resolve(), SharedFile(path.resolve()))

    @contextmanager
    def held(self, *, writing: bool, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        with self._turn(deadline) if writing else self._after_a_waiting_writer():
            with self._changed:
                self._wait(lambda: not writing or not self._is_only_read, deadline)
                if self._opened is None:
                    self._opened, self._is_writable = self._open(writing, deadline), writing
                self._users += 1
                self._changed.notify_all()
            try:
                yield
            finally:
                self._leave()

    def connection(self) -> "_Connection":
        with self._changed:
            return _Connection(self._opened.cursor())

    @property
    def _is_only_read(self) -> bool:
        return self._opened is not None and not self._is_writable

    @contextmanager
    def _turn(self, deadline: float) -> Iterator[None]:
        with self._changed:
            self._wait(lambda: not self._has_writer, deadline)
            self._has_writer = True
        try:
            yield
        finally:
            with self._changed:
                self._has_writer = False
                self._changed.notify_all()

    @contextmanager
    def _after_a_waiting_writer(self) -> Iterator[None]:
        """Only for a moment, since the read that the writer waits for may be this one's caller."""
        with self._changed:
            self._changed.wait_for(
                lambda: not self._has_writer or self._is_writable, _SECONDS_TO_MAKE_WAY
            )
        yield

    def _wait(self, is_ready: Any, deadline: float) -> None:
        if not self._changed.wait_for(is_ready, deadline - time.monotonic()):
            raise InUse

    def _open(self, writing: bool, deadline: float) -> Any:
        import duckdb

        while True:
            # DuckDB would make an empty database in place of a missing one.
            if not self._path.exists():
                raise duckdb.IOException("The file is missing.")
            try:
                settings: dict[str, Any] = dict(_CLOSED_TO_THE_OUTSIDE)
                opened = duckdb.connect(self._path, read_only=not writing, config=settings)
            except (duckdb.PermissionException, duckdb.CatalogException):
                # It would read a SQLite or CSV file too, were it not closed to the outside.
                raise duckdb.IOException(f"{self._path.name} is no DuckDB database") from None
            except duckdb.Error as error:
                if not any(sign in str(error) for sign in _IN_USE):
                    raise
                if time.monotonic() > deadline:
                    raise InUse from None
                time.sleep(random.uniform(0.01, 0.05))
            else:
                return opened.execute(_LOCK_SETTINGS)

    def _leave(self) -> None:
        with self._changed:
            self._users -= 1
            if not self._users:
                opened, self._opened, self._is_writable = self._opened, None, False
                self._changed.notify_all()
                opened.close()


_FILES: dict[Path, SharedFile] = {}


class _Connection:
    """DuckDB's own `cursor()` is another connection, outside this one's transaction."""

    def __init__(self, connection: Any) -> None:
        self._connection, self.close, self.commit = connection, connection.close, connection.commit

    def cursor(self) -> "_Cursor":
        return _Cursor(self._connection)


class _Cursor:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def __getattr__(self, name: str) -> Any:
        return getattr(self._connection, name)

    def close(self) -> None:
        """The connection goes on."""
