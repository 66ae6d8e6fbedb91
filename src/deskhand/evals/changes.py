"""What a turn changed in the end, and whether that is exactly what a case wants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.values import Json, to_text
from deskhand.data.change_feed import changes
from deskhand.data.shape import Shape
from deskhand.data.table import Table
from deskhand.evals.expectations import Change
from deskhand.evals.values import fits, shown
from deskhand.runs.state import State


@dataclass(frozen=True)
class Net:
    """One row, before its first change and after its last."""

    table: str
    key: Json
    before: Json | None
    after: Json | None

    @property
    def operation(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    def altered(self, automatic: set[str]) -> Json:
        before, after = self.before or {}, self.after or {}
        differing = (name for name in after if name not in before or before[name] != after[name])
        return {name: after[name] for name in differing if name not in automatic}

    def __str__(self) -> str:
        which = "".join(f", {name} {value}" for name, value in self.key.items())
        to = f": {shown(self.altered(set(self.key)))}" if self.after else ""
        return f"{self.operation} of {self.table}{which}{to}"


def net_changes(state: State, which: sa.ColumnElement[bool]) -> list[Net]:
    """In the order of each row's first change. A row that came and went is left out."""
    with state.transaction() as connection:
        noted = connection.execute(changes.select().where(which).order_by(changes.c.id)).all()
    nets: dict[int, Net] = {}
    latest: dict[tuple[str, str], int] = {}
    for row in noted:
        was = {name: (row.before or row.after or {}).get(name) for name in row.key or ()}
        first = latest.pop((row.table_name, to_text(was)), row.id) if was else row.id
        begun = nets.get(first) or Net(row.table_name, {}, row.before, None)
        nets[first] = replace(begun, key=row.key or {}, after=row.after)
        latest[row.table_name, to_text(row.key)] = first
    return [each for each in nets.values() if each.before or each.after]


def shape_of(caller: Caller, name: str) -> tuple[Table, Shape]:
    table = caller.workspace.get(Table, name)
    return table, table.shape(table.database(caller))


def automatic_fields(caller: Caller, name: str, operation: str) -> set[str]:
    """Those that are stamped, or that the database works out."""
    table, shape = shape_of(caller, name)
    stamps = table.on_create if operation == "create" else table.on_update
    derived = {each.name for each in shape.columns.values() if each.derived}
    return derived | {table.field_named(field, shape.columns) for field in stamps}


def unpaired(
    caller: Caller, wanted: Sequence[Change], made: Sequence[Net]
) -> tuple[list[int], list[Net]]:
    """The positions of the wanted changes that were not all made, and those made beyond them."""
    fitting = [[n for n, net in enumerate(made) if _fits(caller, each, net)] for each in wanted]
    owners: dict[int, int] = {}

    def pair(position: int, tried: set[int]) -> bool:
        """A change that fits two entries gives way to the one that has no other."""
        tried.add(position)
        if (free := next((n for n in fitting[position] if n not in owners), None)) is None:
            held = (n for n in fitting[position] if owners[n] not in tried)
            free = next((n for n in held if pair(owners[n], tried)), None)
        if free is not None:
            owners[free] = position
        return free is not None

    missing = [
        position
        for position, each in enumerate(wanted)
        if not all(pair(position, set()) for _ in range(each.count))
    ]
    return missing, [net for n, net in enumerate(made) if n not in owners]


def _fits(caller: Caller, wanted: Change, made: Net) -> bool:
    if (wanted.table, wanted.operation) != (made.table, made.operation):
        return False
    if not (fits(wanted.where, made.before or {}) and fits(wanted.values, made.after or {})):
        return False
    if wanted.operation != "update" or not wanted.values:
        return True
    altered = made.altered(automatic_fields(caller, made.table, "update"))
    return altered.keys() <= wanted.values.keys()
