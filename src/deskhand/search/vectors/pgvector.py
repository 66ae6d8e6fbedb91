"""Vectors in PostgreSQL's pgvector extension, which compares them on the server."""

from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from deskhand.runs.state import State
from deskhand.search.vectors.matrix import Nearest, Vector

_PREPARING_LOCK = 0x76656374
# No migration can make this table: the extension may come later, or never.
_CREATE = """
    CREATE TABLE deskhand_pgvectors (
        collection integer, key text, vector vector NOT NULL, PRIMARY KEY (collection, key));
    ALTER TABLE deskhand_pgvectors ALTER vector SET STORAGE MAIN
"""
_PUT = sa.text("""
    INSERT INTO deskhand_pgvectors VALUES (:collection, :key, CAST(:vector AS vector))
    ON CONFLICT (collection, key) DO UPDATE SET vector = excluded.vector
""")


def prepare(state: State) -> bool:
    """Whether the server has the extension, or lets this user add it."""
    with state.transaction() as connection:
        return prepare_within(connection)


def prepare_within(connection: sa.Connection) -> bool:
    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_PREPARING_LOCK)))
    if sa.inspect(connection).has_table("deskhand_pgvectors"):
        return True
    try:
        with connection.begin_nested():
            connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
            connection.exec_driver_sql(_CREATE)
    except sa.exc.DBAPIError as error:
        if error.connection_invalidated:
            raise
        return False
    return True


def put(connection: sa.Connection, collection: int, vectors: Mapping[str, Vector]) -> None:
    rows = [
        {"collection": collection, "key": key, "vector": _written(vector)}
        for key, vector in vectors.items()
    ]
    connection.execute(_PUT, rows)


def remove(connection: sa.Connection, collection: int, keys: Iterable[str] | None) -> None:
    """Every vector of the collection, where `keys` is None."""
    where, values = _those(collection, keys)
    connection.execute(sa.text(f"DELETE FROM deskhand_pgvectors WHERE {where}"), values)


def nearest(
    connection: sa.Connection,
    collection: int,
    vector: Vector,
    limit: int,
    among: Iterable[str] | None,
) -> Nearest:
    """With no approximate index, which would lose the few rows that a narrow rule permits."""
    where, values = _those(collection, among)
    query = sa.text(
        "SELECT key, vector <#> CAST(:vector AS vector) AS distance FROM deskhand_pgvectors "
        f"WHERE {where} ORDER BY distance LIMIT :limit"
    )
    found = connection.execute(query, values | {"vector": _written(vector), "limit": limit})
    return [(key, -distance) for key, distance in found]


def _those(collection: int, keys: Iterable[str] | None) -> tuple[str, dict[str, object]]:
    if keys is None:
        return "collection = :collection", {"collection": collection}
    where = "collection = :collection AND key = ANY(CAST(:keys AS text[]))"
    return where, {"collection": collection, "keys": list(keys)}


def _written(vector: Vector) -> str:
    # Nine digits give back the same 32-bit number.
    return "[" + ",".join(["%.9g"] * len(vector)) % tuple(vector.tolist()) + "]"
