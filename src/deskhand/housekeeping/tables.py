"""The tables of a state, as a database of any version has them."""

from functools import cache

import sqlalchemy as sa

from deskhand.runs.migrations.history import VERSION_TABLE, upgrade, version_of


def stored_tables(connection: sa.Connection) -> list[sa.Table]:
    """Each comes after those that it refers to. Business tables may share the database, so only
    those count that the migrations have made."""
    if (version := version_of(connection)) is None:
        return []
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in _names_at(version))
    return found.sorted_tables


@cache
def _names_at(version: str) -> frozenset[str]:
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).begin() as empty:
        upgrade(empty, version)
        return frozenset(sa.inspect(empty).get_table_names()) - {VERSION_TABLE}
