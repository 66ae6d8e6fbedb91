"""Goes through a table in batches, each in its own transaction, and counts what is removed."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.runs.state import State

Row = sa.Row[*tuple[Any, ...]]
Query = sa.Select[*tuple[Any, ...]]
ROWS_A_BATCH = 200
# On SQLite, other writers get their turn in this pause.
_PAUSE_SECONDS = 0.02


class Sweep:
    def __init__(self, state: State, stop: threading.Event | None = None) -> None:
        self.state, self.stop = state, stop or threading.Event()
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []

    def batches(self, query: Query, key: sa.ColumnElement[Any]) -> Iterator[Sequence[Row]]:
        """`key` is the query's first column. Rows that are left in place are not met again."""
        rest = query
        while not self.stop.is_set():
            if rows := self.rows(rest.order_by(key).limit(ROWS_A_BATCH)):
                yield rows
            if len(rows) < ROWS_A_BATCH:
                return
            rest = query.where(key > rows[-1][0])
            self.stop.wait(_PAUSE_SECONDS)

    def keys(self, key: sa.ColumnElement[Any], *tests: Any) -> Iterator[list[Any]]:
        for rows in self.batches(sa.select(key).where(*tests), key):
            yield [row[0] for row in rows]

    def delete(self, what: str, key: sa.Column[Any], *tests: Any) -> None:
        for keys in self.keys(key, *tests):
            with self.state.transaction() as connection:
                deleted = connection.execute(key.table.delete().where(key.in_(keys), *tests))
                self.counts[what] += deleted.rowcount

    def rows(self, query: Query) -> Sequence[Row]:
        with self.state.transaction() as connection:
            return connection.execute(query).all()

    def values(self, query: Query) -> set[Any]:
        return {row[0] for row in self.rows(query)}

    def removed(self) -> dict[str, int]:
        return dict(+self.counts)
