"""Named collections of vectors. All of it blocks, so call it on a thread."""

import threading
from collections.abc import Iterable

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from deskhand.core.context import Services
from deskhand.runs.state import State
from deskhand.search.vectors.matrix import Matrix, Nearest, Vector
from deskhand.search.vectors.tables import collections, vectors


class VectorStore:
    def __init__(self, state: State) -> None:
        self._state = state
        self._collections: dict[str, Collection] = {}

    @classmethod
    def for_services(cls, services: Services) -> "VectorStore":
        return cls(services[State])

    def collection(self, name: str) -> "Collection":
        """It is empty until something is put in it."""
        return self._collections.setdefault(name, Collection(self._state, name))


class Collection:
    """Vectors of one length, each under a key, with a digest of what it was made from."""

    def __init__(self, state: State, name: str) -> None:
        self._state, self._name = state, name
        self._lock = threading.Lock()
        self._matrix, self._id, self._version = Matrix(), 0, 0

    def put(self, entries: Iterable[tuple[str, str, Vector]]) -> None:
        """Add or replace each (key, digest, vector), all or none."""
        rows = [
            {"key": key, "digest": digest, "vector": np.asarray(vector, "<f4").tobytes()}
            for key, digest, vector in entries
        ]
        if not rows:
            return
        with self._state.transaction() as connection:
            new = {"name": self._name, "store": "plain", "version": 0, "swept": 0, "removed": 0}
            connection.execute(self._state.insert_once(collections), new)
            head = connection.execute(self._advance()).one()
            insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(vectors)
            upsert = insert.on_conflict_do_update(
                index_elements=["collection", "key"],
                set_={name: insert.excluded[name] for name in ("version", "digest", "vector")},
            )
            mark = {"collection": head.id, "version": head.version}
            connection.execute(upsert, [row | mark for row in rows])

    def remove(self, keys: Iterable[str]) -> None:
        if not (rows := [{"gone": key} for key in keys]):
            return
        with self._state.transaction() as connection:
            if head := connection.execute(self._advance()).first():
                update = vectors.update().values(version=head.version, digest=None, vector=None)
                here = vectors.c.collection == head.id
                connection.execute(update.where(here, vectors.c.key == sa.bindparam("gone")), rows)

    def digests(self) -> dict[str, str]:
        """The digest under each key."""
        query = sa.select(vectors.c.key, vectors.c.digest).where(
            vectors.c.collection == self._own_id(), vectors.c.digest.is_not(None)
        )
        with self._state.transaction() as connection:
            return {key: digest for key, digest in connection.execute(query)}  # noqa: C416

    def nearest(self, vector: Vector, limit: int, among: Iterable[str] | None = None) -> Nearest:
        """(key, dot product), the highest first. `among` applies before the limit."""
        with self._lock, self._state.transaction() as connection:
            head = connection.execute(
                collections.select().where(collections.c.name == self._name)
            ).first()
            if head is None:
                return []
            if head.id != self._id:
                self._matrix, self._id, self._version = Matrix(), head.id, 0
            if head.version != self._version:
                changed = sa.select(vectors.c.key, vectors.c.vector).where(
                    vectors.c.collection == head.id, vectors.c.version > self._version
                )
                for key, stored in connection.execute(changed):
                    if stored is None:
                        self._matrix.remove(key)
                    else:
                        self._matrix.put(key, np.frombuffer(stored, "<f4"))
                self._version = head.version
            return self._matrix.nearest(np.asarray(vector, np.float32), limit, among)

    def drop(self) -> None:
        with self._state.transaction() as connection:
            if head := connection.execute(self._advance()).first():
                connection.execute(vectors.delete().where(vectors.c.collection == head.id))
                connection.execute(collections.delete().where(collections.c.id == head.id))

    def _own_id(self) -> sa.ScalarSelect[int]:
        return sa.select(collections.c.id).where(collections.c.name == self._name).scalar_subquery()

    def _advance(self) -> sa.Executable:
        update = collections.update().where(collections.c.name == self._name)
        return update.values(version=collections.c.version + 1).returning(collections)
