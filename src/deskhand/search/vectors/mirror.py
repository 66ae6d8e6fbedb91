"""One process's copy of a collection, which reads only what has changed since it last looked."""

import threading
from collections.abc import Iterable
from typing import Any

import numpy as np
import sqlalchemy as sa

from deskhand.runs.state import State
from deskhand.search.vectors.matrix import Matrix, Nearest, Vector
from deskhand.search.vectors.tables import collections, vectors


class Mirror:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._begin(None)

    def nearest(
        self,
        state: State,
        head: sa.Row[Any] | None,
        vector: Vector,
        limit: int,
        among: Iterable[str] | None,
    ) -> Nearest:
        """`head` is the collection's own row, or None where there is no such collection."""
        with self._lock:
            if head is None or head.id != self._id:
                self._begin(head.id if head else None)
            while head is not None and head.version > self._version:
                head = self._follow(state, head)
            return self._matrix.nearest(vector, limit, among)

    def _begin(self, collection: int | None) -> None:
        self._matrix, self._id, self._version = Matrix(), collection, 0

    def _follow(self, state: State, head: sa.Row[Any]) -> sa.Row[Any] | None:
        """Returns the collection's row where a sweep got in the way, and so it must start over."""
        changed = sa.select(vectors.c.key, vectors.c.vector).where(
            vectors.c.collection == head.id, vectors.c.version > self._version
        )
        with state.transaction() as connection:
            for rows in connection.execute(changed.execution_options(yield_per=1000)).partitions():
                self._apply({row.key: row.vector for row in rows})
            now = connection.execute(collections.select().filter_by(id=head.id)).first()
        if now is not None and 0 < self._version < now.swept:
            self._begin(head.id)
            return now
        self._version = head.version
        return None

    def _apply(self, changed: dict[str, bytes | None]) -> None:
        kept = {key: stored for key, stored in changed.items() if stored is not None}
        for key in changed.keys() - kept.keys():
            self._matrix.remove(key)
        if kept:
            numbers = np.frombuffer(b"".join(kept.values()), "<f4")
            self._matrix.put(list(kept), numbers.reshape(len(kept), -1))
