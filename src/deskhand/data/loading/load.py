"""Puts a file's rows into one table, in one transaction."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError, Refused, SourceError, shortened
from deskhand.data.database import Database
from deskhand.data.loading.bulk import Bulk, Rows
from deskhand.data.shape import Column, Shape
from deskhand.files.tables.reader import FileTable


class RowRefused(Refused):
    code = "constraint"

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: the database refused this row, so nothing was loaded: {cause}.")
        self.place = place


@dataclass(frozen=True)
class Load:
    database: Database
    table: FileTable
    names: Sequence[str]
    """The database's name for each of the file's columns."""
    prepare: Callable[[sa.Connection], Shape]
    """Readies the table within the transaction, as by creating it."""
    constants: Mapping[str, Any] = field(default_factory=dict)
    """Further columns, with the value that every row gets."""

    def commit(self) -> None:
        with self.database.explaining():
            try:
                self._write()
            except sa.exc.DBAPIError as error:
                if self._fault_of_a_row(error) and (refused := self._first_refused()):
                    raise RowRefused(self.table.place(refused[0]), refused[1]) from None
                raise

    def _write(self) -> None:
        bulk = Bulk.of(self.database.backend)
        with self.database.bare_transaction(writing=True) as connection:
            bulk.begin(connection)
            shape = self.prepare(connection)
            batches = (rows for _, rows in self._batches(bulk, shape))
            bulk.insert(connection, shape, self._all_names, batches)
            bulk.finish(connection, shape, self.names)
            self._commit(connection)

    def _commit(self, connection: sa.Connection) -> None:
        try:
            connection.commit()
        except sa.exc.DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise SourceError(
                "The connection broke as the rows were committed. They were loaded whole or not "
                "at all: look at the table before you try again.",
                code="outcome_unknown",
            ) from None

    @property
    def _all_names(self) -> list[str]:
        return [*self.names, *self.constants]

    def _batches(self, bulk: Bulk, shape: Shape) -> Iterator[tuple[Sequence[int], Rows]]:
        for lines, columns in self.table.batches():
            columns += [[value] * len(lines) for value in self.constants.values()]
            stored = [
                self._stored(bulk, shape.columns[name], lines, values)
                for name, values in zip(self._all_names, columns, strict=True)
            ]
            yield lines, list(zip(*stored, strict=True))

    def _stored(
        self, bulk: Bulk, column: Column, lines: Sequence[int], values: Sequence[Any]
    ) -> Sequence[Any]:
        if set(map(type, values)) <= {str, int, bool, bytes, type(None)}:
            return values
        stored = []
        for line, value in zip(lines, values, strict=True):
            try:
                stored.append(bulk.stored(value, column))
            except (ValueError, OverflowError) as reason:
                raise InputError(
                    f"{self.table.place(line)}: {column.name} cannot keep "
                    f"{shortened(value)}: {reason}."
                ) from None
        return stored

    def _fault_of_a_row(self, error: sa.exc.DBAPIError) -> str | None:
        trouble, cause = self.database.backend.diagnose(error.orig or error)
        return cause if trouble in ("constraint", "bad_value") else None

    def _first_refused(self) -> tuple[int, str] | None:
        """Loads the file again in ever smaller parts, none of which is committed."""
        bulk = Bulk.of(self.database.backend)
        with (
            suppress(sa.exc.DBAPIError),
            self.database.bare_transaction(writing=True) as connection,
        ):
            shape = self.prepare(connection)

            def search(lines: Sequence[int], rows: Rows) -> tuple[int, str] | None:
                try:
                    with connection.begin_nested():
                        bulk.insert(connection, shape, self._all_names, [rows])
                except sa.exc.DBAPIError as error:
                    if half := len(rows) // 2:
                        return search(lines[:half], rows[:half]) or search(
                            lines[half:], rows[half:]
                        )
                    if cause := self._fault_of_a_row(error):
                        return lines[0], cause
                    raise
                return None

            return next(filter(None, (search(*each) for each in self._batches(bulk, shape))), None)
        return None
