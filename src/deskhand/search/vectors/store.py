"""Named collections of vectors. All of it blocks, so call it on a thread."""

from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from deskhand.core.context import Services
from deskhand.runs.state import State
from deskhand.search.vectors import pgvector
from deskhand.search.vectors.matrix import Nearest, Vector
from deskhand.search.vectors.mirror import Mirror
from deskhand.search.vectors.tables import collections, vectors

SWEEP_AFTER = 10_000
"""So many removed entries are remembered. A process that missed more reads everything again."""
_KEYS_IN_A_STATEMENT = 5_000
PLAIN, PGVECTOR = "plain", "pgvector"


class VectorStore:
    def __init__(self, state: State) -> None:
        self.state = state
        self._collections: dict[str, Collection] = {}

    @classmethod
    def for_services(cls, services: Services) -> "VectorStore":
        return cls(services[State])

    @cached_property
    def has_pgvector(self) -> bool:
        """Whether a new collection goes there. One that exists stays where it is."""
        return self.state.url.get_backend_name() == "postgresql" and pgvector.prepare(self.state)

    def collection(self, name: str) -> "Collection":
        """It is empty until something is put in it."""
        return self._collections.setdefault(name, Collection(self, name))

    def release(self, prefix: str, kept: Container[str]) -> None:
        """Free this process's memory of the other collections whose names begin so."""
        for name in list(self._collections):
            if name.startswith(prefix) and name not in kept:
                with suppress(KeyError):
                    del self._collections[name]


class Collection:
    """Vectors of one length, each under a key, with a digest of what it was made from."""

    def __init__(self, store: VectorStore, name: str) -> None:
        self._store, self._state, self._name = store, store.state, name
        self._mirror = Mirror()

    def put(self, entries: Iterable[tuple[str, str, Vector]]) -> None:
        """Add or replace each (key, digest, vector), all or none."""
        latest = {key: (digest, np.asarray(vector, "<f4")) for key, digest, vector in entries}
        if not latest:
            return
        store = PGVECTOR if self._store.has_pgvector else PLAIN
        new = {"name": self._name, "store": store, "version": 0, "swept": 0, "removed": 0}
        with self._state.transaction() as connection:
            while (head := self._advance(connection)) is None:
                connection.execute(self._state.insert_once(collections), new)
            mark, is_plain = {"collection": head.id, "version": head.version}, head.store == PLAIN
            rows = [
                {"key": key, "digest": digest, "vector": vector.tobytes() if is_plain else None}
                for key, (digest, vector) in latest.items()
            ]
            connection.execute(_upsert(connection), [row | mark for row in rows])
            if not is_plain:
                pgvector.put(connection, head.id, {key: each[1] for key, each in latest.items()})

    def remove(self, keys: Iterable[str]) -> None:
        if not (keys := list(keys)):
            return
        with self._state.transaction() as connection:
            if (head := self._advance(connection, removing=len(keys))) is None:
                return
            update = vectors.update().values(version=head.version, digest=None, vector=None)
            one = (vectors.c.collection == head.id) & (vectors.c.key == sa.bindparam("gone"))
            connection.execute(update.where(one), [{"gone": key} for key in keys])
            if head.store == PGVECTOR:
                pgvector.remove(connection, head.id, keys)
            if head.removed > SWEEP_AFTER:
                _sweep(connection, head)

    def digests(self, keys: Iterable[str] | None = None) -> dict[str, str]:
        """The digest under each key, or under those of `keys` that are there."""
        query = sa.select(vectors.c.key, vectors.c.digest).where(self._is_here)
        with self._state.transaction() as connection:
            if keys is None:
                return {key: digest for key, digest in connection.execute(query) if digest}
            found, waiting = {}, iter(keys)
            # Without a column that the index of digests lacks, SQLite would read all of that index.
            by_key = query.add_columns(vectors.c.version)
            while some := list(islice(waiting, _KEYS_IN_A_STATEMENT)):
                rows = connection.execute(by_key.where(vectors.c.key.in_(some)))
                found.update({key: digest for key, digest, _ in rows if digest})
            return found

    def keys_between(self, least: str, greatest: str) -> list[str]:
        """The keys whose digests lie in this range."""
        within = vectors.c.digest.between(least, greatest)
        with self._state.transaction() as connection:
            return list(connection.scalars(sa.select(vectors.c.key).where(self._is_here, within)))

    def nearest(self, vector: Vector, limit: int, among: Iterable[str] | None = None) -> Nearest:
        """(key, dot product), the highest first. `among` applies before the limit."""
        vector = np.asarray(vector, np.float32)
        with self._state.transaction() as connection:
            head = connection.execute(collections.select().where(self._is_named)).first()
            if head is not None and head.store == PGVECTOR:
                return pgvector.nearest(connection, head.id, vector, limit, among)
        return self._mirror.nearest(self._state, head, vector, limit, among)

    def drop(self) -> None:
        with self._state.transaction() as connection:
            if head := self._advance(connection):
                if head.store == PGVECTOR:
                    pgvector.remove(connection, head.id, None)
                connection.execute(vectors.delete().where(vectors.c.collection == head.id))
                connection.execute(collections.delete().where(self._is_named))
        self._mirror = Mirror()

    @cached_property
    def _is_named(self) -> sa.ColumnElement[bool]:
        return collections.c.name == self._name

    @cached_property
    def _is_here(self) -> sa.ColumnElement[bool]:
        own_id = sa.select(collections.c.id).where(self._is_named).scalar_subquery()
        return vectors.c.collection == own_id

    def _advance(self, connection: sa.Connection, removing: int = 0) -> sa.Row[Any] | None:
        counts = {"version": collections.c.version + 1, "removed": collections.c.removed + removing}
        update = collections.update().where(self._is_named).values(counts)
        return connection.execute(update.returning(collections)).first()


def _upsert(connection: sa.Connection) -> sa.Executable:
    dialect: Any = sqlite if connection.dialect.name == "sqlite" else postgresql
    insert = dialect.insert(vectors)
    replaced = {name: insert.excluded[name] for name in ("version", "digest", "vector")}
    upsert: sa.Executable = insert.on_conflict_do_update(
        index_elements=["collection", "key"], set_=replaced
    )
    return upsert


def _sweep(connection: sa.Connection, head: sa.Row[Any]) -> None:
    removed = (vectors.c.collection == head.id) & vectors.c.digest.is_(None)
    connection.execute(vectors.delete().where(removed))
    update = collections.update().where(collections.c.id == head.id)
    connection.execute(update.values(swept=head.version, removed=0))
