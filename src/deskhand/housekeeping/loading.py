"""Puts a dumped state in the place of another, in one transaction."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, cast

import sqlalchemy as sa

from deskhand.core.errors import Refused
from deskhand.core.values import Json
from deskhand.housekeeping.dumping import Entry, allow_idling
from deskhand.housekeeping.tables import stored_tables
from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS
from deskhand.runs.migrations.history import (
    VERSION_TABLE,
    changing_the_schema,
    refuse_a_newer,
    upgrade,
    version_of,
)
from deskhand.runs.segments import InFlight, SegmentRecords
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import workers
from deskhand.search.vectors import moving

_ROWS_AT_ONCE = 1_000
_CHARACTERS_AT_ONCE = 8_000_000


def load(state: State, engine: sa.Engine, entries: Iterator[Entry], *, replace: bool) -> Json:
    """The rows go into tables of their own version, and the migrations take them from there."""
    heading, records = cast(Json, next(entries)), SegmentRecords(state)
    refuse_a_newer(heading["version"], "The backup")
    with engine.connect() as connection:
        _insist_on_room(connection, replace=replace)
    records.create_tables()
    with changing_the_schema(engine) as connection:
        _insist_on_room(connection, replace=replace)
        allow_idling(connection)
        _clear(connection, records)
        upgrade(connection, heading["version"])
        rows, in_flight = _fill(connection, entries)
        upgrade(connection)
        moving.make_native(connection)
        records.enqueue(connection, in_flight)
    return heading | {"rows": rows, "in_flight": len(in_flight)}


def insist_on_rest(connection: sa.Connection) -> None:
    if not sa.inspect(connection).has_table(workers.name):
        return
    is_alive = workers.c.seen_at > timestamp(-DEAD_AFTER_SECONDS)
    if connection.scalar(sa.select(sa.exists().where(is_alive))):
        raise Refused(
            "Another process is using the state, so nothing was changed. Stop every server, worker "
            f"and program on it. One that was killed counts for {DEAD_AFTER_SECONDS:g} seconds.",
            code="state_in_use",
        )


def _insist_on_room(connection: sa.Connection, *, replace: bool) -> None:
    if version_of(connection) is None:
        return
    insist_on_rest(connection)
    tables = () if replace else stored_tables(connection)
    if any(connection.scalar(sa.select(each.select().exists())) for each in tables):
        raise Refused(
            "The state that would be written holds data already, so nothing was changed. To "
            "discard that data, back it up and then add --replace.",
            code="state_not_empty",
        )


def _clear(connection: sa.Connection, records: SegmentRecords) -> None:
    for name in (*(each.name for each in reversed(stored_tables(connection))), VERSION_TABLE):
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")
    moving.drop_native(connection)
    records.delete(connection, records.ids().correlate(None))


def _fill(connection: sa.Connection, entries: Iterator[Entry]) -> tuple[int, list[InFlight]]:
    tables = {each.name: each for each in stored_tables(connection)}
    count, in_flight = 0, []
    heading: Json = {}
    for are_rows, alike in groupby(entries, lambda entry: isinstance(entry, list)):
        if are_rows:
            rows = cast(Iterator[list[Any]], alike)
            count += _insert(connection, tables[heading["table"]], heading["columns"], rows)
            continue
        for heading in cast(Iterator[Json], alike):
            if "in_flight" in heading:
                in_flight.append(InFlight(**heading["in_flight"]))
    return count, in_flight


def _insert(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], rows: Iterator[list[Any]]
) -> int:
    # Without types, so that the text of JSON is stored as it is.
    insert = sa.table(table.name, *map(sa.column, columns)).insert()
    to_its_own = [each.parent.name for each in table.foreign_keys if each.references(table)]
    count, linked = 0, []
    for batch in _batches(rows):
        stored = [_read(table, dict(zip(columns, row, strict=True))) for row in batch]
        connection.execute(insert, [row | dict.fromkeys(to_its_own) for row in stored])
        linked += [row for row in stored if any(row[name] for name in to_its_own)]
        count += len(batch)
    # A row may refer to one that came after it.
    for row in linked:
        own = table.update().where(*(each == row[each.name] for each in table.primary_key))
        connection.execute(own, {name: row[name] for name in to_its_own})
    _advance_the_sequence(connection, table)
    return count


def _batches(rows: Iterator[list[Any]]) -> Iterator[list[list[Any]]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += sum(len(value) for value in row if isinstance(value, str))
        if len(batch) == _ROWS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _read(table: sa.Table, row: Json) -> Json:
    binary = (each.name for each in table.c if isinstance(each.type, sa.LargeBinary))
    return row | {name: b64decode(row[name]) for name in binary if row[name] is not None}


def _advance_the_sequence(connection: sa.Connection, table: sa.Table) -> None:
    """SQLite counts on from the highest key by itself."""
    if connection.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, key.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(key))))
