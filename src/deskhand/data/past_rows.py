"""Asks a scan's question of rows as they once were, such as those in the change feed."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sqlglot import exp

from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json, plain, to_text
from deskhand.data.rewriting import physical_table, select_from
from deskhand.data.scan import Scan
from deskhand.data.session import MAX_BOUND_VALUES, Session
from deskhand.data.shape import Column
from deskhand.data.sql.binding import bind_condition, parameter
from deskhand.data.sql.names import cell, exact

_ROWS_A_STATEMENT = 100


def key_text(scan: Scan, row: Json) -> str:
    return to_text([row.get(name) for name in scan.key])


def seen_then(scan: Scan, condition: str, rows: Sequence[Json]) -> list[Json | None]:
    """Each whole row as the caller would see it, were it stored. None where their rules hide it,
    or it does not meet the condition. Any other table is read as it is now."""
    seen: list[Json | None] = [None] * len(rows)
    for batch in _without_repeated_keys(scan, rows):
        with scan.gate.session() as session:
            query = _over(scan, session, condition, [rows[each] for each in batch.values()])
            for values in session.execute(query):
                row = dict(zip(scan.view.fields, plain(list(values)), strict=True))
                if (position := batch.get(key_text(scan, row))) is not None:
                    seen[position] = row
            for position in _kept_back_by_the_database(scan, session, batch, rows):
                seen[position] = None
    return seen


def _kept_back_by_the_database(
    scan: Scan, session: Session, batch: dict[str, int], rows: Sequence[Json]
) -> list[int]:
    """Row security can be asked only about rows that are stored."""
    if session.role.name is None:
        return []
    keys = [[rows[position].get(name) for name in scan.key] for position in batch.values()]
    query = select_from(scan.view.name, list(map(cell, scan.key))).where(scan.among(keys))
    stored = {to_text(list(row)) for row in session.execute(session.restricted(query))}
    return [position for key, position in batch.items() if key not in stored]


def _without_repeated_keys(scan: Scan, rows: Sequence[Json]) -> Iterator[dict[str, int]]:
    """The positions of rows by their keys, which is how a result is traced to its row."""
    most = min(_ROWS_A_STATEMENT, MAX_BOUND_VALUES // 2 // len(scan.view.shape.columns))
    by_key: dict[str, list[int]] = {}
    for position, row in enumerate(rows):
        by_key.setdefault(key_text(scan, row), []).append(position)
    while by_key:
        layer = [(key, positions.pop()) for key, positions in by_key.items()]
        yield from (dict(layer[start : start + most]) for start in range(0, len(layer), most))
        by_key = {key: positions for key, positions in by_key.items() if positions}


def _over(scan: Scan, session: Session, condition: str, rows: Sequence[Json]) -> exp.Query:
    test = bind_condition(session.language.expression(condition), scan.gate.scope)
    query = select_from(scan.view.name, list(map(cell, scan.view.fields))).where(test, copy=False)
    table = session.restricted(query).args["from_"].this
    while isinstance(table, exp.Subquery):
        table = table.this.args["from_"].this
    table.replace(exp.Subquery(this=_as_a_table(scan, rows), alias=table.args["alias"]))
    return query


def _as_a_table(scan: Scan, rows: Sequence[Json]) -> exp.Query:
    """The real table comes first, with no rows, to give the values its types and collations."""
    columns, loose = scan.view.shape.columns, scan.gate.language.loosely_typed
    empty = exp.Select(expressions=[exp.Column(this=exact(name)) for name in columns])
    table: exp.Query = empty.from_(physical_table(scan.view), copy=False).where(exp.false())
    for row in rows:
        values = [
            parameter(_as_stored(column, row.get(name), loosely_typed=loose))
            for name, column in columns.items()
        ]
        table = exp.Union(this=table, expression=exp.Select(expressions=values), distinct=False)
    return table


def _as_stored(column: Column, value: Any, *, loosely_typed: bool) -> Any:
    if value is None:
        return None
    if column.type == "json" and not loosely_typed:
        return to_text(value)
    if column.type in ("date", "datetime", "decimal") and not loosely_typed:
        # Beside text, some products would turn the whole column into text.
        with suppress(ValueError):
            return SCALARS[column.type].read(value)
    if column.type != "binary":
        return value
    try:
        return base64.b64decode(value, validate=True)
    except (TypeError, ValueError):
        return to_text(value).encode()  # Of a large one, only a fingerprint was kept.
