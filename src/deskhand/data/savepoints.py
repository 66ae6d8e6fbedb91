"""Lets code catch a failure inside a transaction and carry on, with nothing half done."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.core.errors import DeskhandError, SourceError
from deskhand.data.changes import Changes


class Savepoints:
    def __init__(self, changes: Changes) -> None:
        self._session, self._made = changes.session, changes.made
        self._fatal: BaseException | None = None

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        self.raise_what_ended_the_transaction()
        made_before = len(self._made)
        try:
            self._send("SAVEPOINT")
            yield
            self._send("RELEASE SAVEPOINT")
        except BaseException as error:
            del self._made[made_before:]
            if isinstance(error, SourceError) or not self._undone():
                self._fatal = error
            raise

    def raise_what_ended_the_transaction(self) -> None:
        """A conflict or a lost connection ends it, whether or not the error was caught."""
        if self._fatal:
            raise self._fatal

    def _undone(self) -> bool:
        """Some errors make SQLite roll back everything. It would commit each later statement."""
        if not self._session.backend.has_savepoints:
            return False
        try:
            self._send("ROLLBACK TO SAVEPOINT")
            self._send("RELEASE SAVEPOINT")
        except DeskhandError:
            return False
        return True

    def _send(self, command: str) -> None:
        if not self._session.backend.has_savepoints:
            return
        self._session.backend.start_clock(self._session.connection)
        with self._session.database.explaining():
            self._session.connection.exec_driver_sql(f"{command} deskhand")
