"""A state as a series of JSON entries, which fit either database.

The first has the schema's `version`. Each `table` with its `columns` is followed by its rows, as
lists. The segments that are `in_flight` come last.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.housekeeping.tables import stored_tables
from deskhand.runs.migrations.history import version_of
from deskhand.runs.segments import SegmentRecords
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import workers
from deskhand.search.vectors.moving import rows_as_plain

Entry = Json | list[Any]
_ROWS_AT_ONCE = 200
_FILES_AT_ONCE = 2


def entries_of(state: State, connection: sa.Connection) -> Iterator[Entry]:
    """The connection's transaction must see one moment."""
    if (version := version_of(connection)) is None:
        raise no_state()
    allow_idling(connection)
    yield {"version": version, "made_at": timestamp()}
    for table in stored_tables(connection):
        if table.name != workers.name:
            yield {"table": table.name, "columns": table.c.keys()}
            yield from _rows_of(connection, table)
    for each in SegmentRecords(state).in_flight(connection):
        yield {"in_flight": asdict(each)}


def allow_idling(connection: sa.Connection) -> None:
    """The server must not take a wait for a slow disk for a frozen worker."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def no_state() -> InputError:
    return InputError("There is no state to copy. Check the workspace's folder, and the URL.")


def _rows_of(connection: sa.Connection, table: sa.Table) -> Iterator[list[Any]]:
    query = sa.select(*(_as_stored(connection, each) for each in table.c))
    at_once = _FILES_AT_ONCE if _holds_files(table) else _ROWS_AT_ONCE
    query = query.order_by(*table.primary_key).execution_options(yield_per=at_once)
    for row in rows_as_plain(connection, table, query):
        yield [_written(each, row[each.name]) for each in table.c]


def _holds_files(table: sa.Table) -> bool:
    return "content" in table.c and isinstance(table.c.content.type, sa.LargeBinary)


def _as_stored(connection: sa.Connection, column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    """JSON stays text, which keeps its digits, and keeps `null` apart from NULL."""
    if not isinstance(column.type, sa.JSON):
        return column
    as_text = sa.type_coerce if connection.dialect.name == "sqlite" else sa.cast
    return as_text(column, sa.Text).label(column.name)


def _written(column: sa.Column[Any], value: Any) -> Any:
    if value is None:
        return None
    if isinstance(column.type, sa.LargeBinary):
        return b64encode(value).decode()
    # SQLite keeps a bare JSON number as a number.
    is_a_number = isinstance(column.type, sa.JSON) and not isinstance(value, str)
    return json.dumps(value) if is_a_number else value
