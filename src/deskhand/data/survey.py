"""A first look at a whole database: the shapes of its tables, and a few rows of each."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import DeskhandError
from deskhand.data.database import Database
from deskhand.data.ledger import LEDGER
from deskhand.data.shape import Column, Shape
from deskhand.data.source import Source
from deskhand.data.sql.language import Language

SAMPLED_ROWS = 500
SAMPLED_CHARACTERS = 100
_SECONDS_A_SAMPLE = 5
_FAULTS_OF_ONE_TABLE = ("source_denied", "invalid_query")
_BOOKKEEPING = (
    LEDGER, "__diesel_schema_migrations", "__efmigrationshistory", "_prisma_migrations",
    "_sqlx_migrations", "alembic_version", "android_metadata", "ar_internal_metadata",
    "databasechangelog", "databasechangeloglock", "django_migrations", "flyway_schema_history",
    "goose_db_version", "knex_migrations", "knex_migrations_lock", "schema_migrations",
)  # fmt: skip
_PARTITIONS_AND_EXTENSIONS = sa.text("""
    SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE nspname = :schema AND (relispartition OR c.oid IN (
        SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_class'::regclass))
""")

Wanted = Callable[[str, Column], bool]
"""Given a table's name and a column, whether to read its values."""


@dataclass(frozen=True)
class Surveyed:
    shape: Shape
    comment: str
    rows: list[dict[str, Any]]
    """The first rows, with the wanted columns only, and long text cut short."""


@dataclass(frozen=True)
class Survey:
    language: Language
    schema: str
    tables: list[Surveyed]
    unreadable: dict[str, str]
    """The tables that could not be read, each with the cause."""


def survey(source: Source, folder: Path, wanted: Wanted) -> Survey:
    impatient = source.model_copy(update={"timeout": _SECONDS_A_SAMPLE})
    with closing(Database(impatient, folder)) as database:
        database.require_usable()
        with database.transaction() as connection:
            schema = database.schema_in_use(connection)
            internal = {*_BOOKKEEPING, *map(str.lower, _parts_of_other_things(connection, schema))}
        tables, unreadable = [], {}
        for name in database.table_names():
            try:
                if name.lower() not in internal:
                    tables.append(_look_at(database, schema, name, wanted))
            except DeskhandError as error:
                if error.code not in _FAULTS_OF_ONE_TABLE:
                    raise
                unreadable[name] = error.message
        return Survey(database.backend.language, schema, tables, unreadable)


def _parts_of_other_things(connection: sa.Connection, schema: str) -> list[str]:
    if connection.dialect.name == "postgresql":
        return list(connection.scalars(_PARTITIONS_AND_EXTENSIONS, {"schema": schema}))
    if connection.dialect.name != "sqlite":
        return []
    listed = connection.exec_driver_sql("PRAGMA table_list")
    # SQLite before 3.37 does not know this pragma, and answers nothing.
    return [row.name for row in listed if row.type == "shadow"] if listed.returns_rows else []


def _look_at(database: Database, schema: str, name: str, wanted: Wanted) -> Surveyed:
    with database.transaction() as connection:
        shape = database.backend.catalog.shape(connection, schema, name)
        comment = database.backend.catalog.comment(connection, schema, name)
    columns = [column for column in shape.columns.values() if wanted(name, column)]
    try:
        rows = _first_rows(database, shape, columns)
    except DeskhandError as error:
        if error.code != "time_limit":
            raise
        rows = []
    return Surveyed(shape, comment, rows)


def _first_rows(database: Database, shape: Shape, columns: list[Column]) -> list[dict[str, Any]]:
    cells = [_cell(column).label(f"c{position}") for position, column in enumerate(columns)]
    query = (
        sa.select(*cells, sa.null())
        .select_from(shape.table)
        .limit(sa.literal_column(str(SAMPLED_ROWS)))
    )
    names = [column.name for column in columns]
    with database.transaction() as connection:
        database.backend.start_clock(connection)
        return [dict(zip(names, row, strict=False)) for row in connection.execute(query)]


def _cell(column: Column) -> sa.ColumnElement[Any]:
    stored: sa.ColumnElement[Any] = sa.column(sa.quoted_name(column.name, True))
    if column.type in ("string", "choice"):
        return sa.func.substr(sa.cast(stored, sa.Text), 1, SAMPLED_CHARACTERS)
    return stored
