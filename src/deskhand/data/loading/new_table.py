"""Creates a table for a file's columns."""

from collections.abc import Sequence

import sqlalchemy as sa

from deskhand.data.loading.bulk import Bulk
from deskhand.data.shape import Shape, reflect
from deskhand.files.tables.reader import FileTable


def create_table(
    bulk: Bulk,
    connection: sa.Connection,
    place: tuple[str, str],
    table: FileTable,
    names: Sequence[str],
    key: Sequence[str] = (),
) -> Shape:
    """`place` is the schema and the name."""
    columns = [
        sa.Column(name, bulk.new_type(column), quote=True, autoincrement=False)
        for name, column in zip(names, table.columns, strict=True)
    ]
    schema, physical = place
    primary = [sa.PrimaryKeyConstraint(*key)] if key else []
    made = sa.Table(physical, sa.MetaData(), *columns, *primary, schema=schema, quote=True)
    made.create(connection)
    return reflect(connection, schema, physical)


def notes_on_storage(bulk: Bulk, table: FileTable) -> list[str]:
    return [
        f"{column.name} is stored as text, since SQLite would round its numbers. Cast it to REAL "
        "to compare or sort."
        for column in table.columns
        if column.type == "decimal" and isinstance(bulk.new_type(column), sa.Text)
    ]
