"""A case's own SQL. It goes through the gate like any other."""

from typing import Any

from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.values import Json, plain
from deskhand.data.gate import Gate
from deskhand.data.source import Source
from deskhand.data.table import Table
from deskhand.records.transaction import all_rows


def rows_of(caller: Caller, sql: str, source: str | None = None) -> list[Json]:
    return list(plain(all_rows(gate_for(caller, sql, source).query(sql))))


def value_of(caller: Caller, sql: str, source: str | None = None) -> Any:
    rows = rows_of(caller, sql, source)
    if len(rows) != 1 or len(rows[0]) != 1:
        found = f"{len(rows[0])} columns" if len(rows) == 1 else f"{len(rows):,} rows"
        raise QueryError(f"The query must give one value, and gives {found}: {sql}")
    return next(iter(rows[0].values()))


def rehearse(caller: Caller, sql: str, source: str | None = None) -> None:
    gate = gate_for(caller, sql, source)
    gate.rehearse(gate.language.query(sql), gate.scope)


def gate_for(caller: Caller, sql: str, source: str | None) -> Gate:
    """Unless named: the first source that has all that the query names, or else the likeliest."""
    if source is not None:
        return Gate(caller, source)
    tables = sorted(caller.workspace.all(Table), key=lambda t: t.name.lower() not in sql.lower())
    declared = [each.name for each in caller.workspace.all(Source) if not each.holds_files]
    if not (names := list(dict.fromkeys([*(each.source for each in tables), *declared]))):
        raise DefinitionError("The workspace has no source to run this query on.")
    gates = (Gate(caller, name) for name in names if len(names) > 1)
    return next((g for g in gates if g.knows_every_name(sql)), None) or Gate(caller, names[0])
