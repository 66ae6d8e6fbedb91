"""Vectors travel between states as plain bytes, whichever store holds them at either end."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.search.vectors import pgvector
from deskhand.search.vectors.store import PGVECTOR, PLAIN
from deskhand.search.vectors.tables import collections, vectors

_NATIVE = sa.table("deskhand_pgvectors", *map(sa.column, ("collection", "key", "vector")))
_VECTORS_AT_ONCE = 500


def rows_as_plain(
    connection: sa.Connection, table: sa.Table, query: sa.Select[Any]
) -> Iterator[Json]:
    """The rows of any state table, as they would be had pgvector never been used."""
    if table.name == vectors.name and sa.inspect(connection).has_table(_NATIVE.name):
        same = (_NATIVE.c.collection == table.c.collection) & (_NATIVE.c.key == table.c.key)
        native = sa.cast(_NATIVE.c.vector, sa.Text).label("native")
        query = query.add_columns(native).outerjoin_from(table, _NATIVE, same)
    for row in map(dict, connection.execute(query).mappings()):
        if table.name == collections.name:
            row["store"] = PLAIN
        elif table.name == vectors.name and (written := row.pop("native", None)):
            row["vector"] = np.array(json.loads(written), "<f4").tobytes()
        yield row


def drop_native(connection: sa.Connection) -> None:
    connection.exec_driver_sql(f"DROP TABLE IF EXISTS {_NATIVE.name}")


def make_native(connection: sa.Connection) -> None:
    """Hand every plain collection to pgvector, where the server has it."""
    if connection.dialect.name != "postgresql":
        return
    plain = connection.scalars(sa.select(collections.c.id).filter_by(store=PLAIN)).all()
    if not plain or not pgvector.prepare_within(connection):
        return
    for collection in plain:
        own = (vectors.c.collection == collection, vectors.c.vector.is_not(None))
        query = sa.select(vectors.c.key, vectors.c.vector).where(*own)
        found = connection.execute(query.execution_options(yield_per=_VECTORS_AT_ONCE))
        for rows in found.partitions():
            pgvector.put(connection, collection, {k: np.frombuffer(v, "<f4") for k, v in rows})
        connection.execute(vectors.update().where(*own).values(vector=None))
    connection.execute(collections.update().values(store=PGVECTOR))
