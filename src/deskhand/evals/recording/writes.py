"""A run's changes as a case expects them, and the edits that take them back on a copy.

The change feed holds whole rows. Only what today's rules show to the case's maker is written down.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.data import change_feed
from deskhand.data.past_rows import seen_then
from deskhand.data.scan import Scan
from deskhand.data.sight import View
from deskhand.evals.changes import Net, automatic_fields, net_changes
from deskhand.evals.values import ANY, literal
from deskhand.runs.state import State

MOST_CHANGES_SPELT_OUT = 50


@dataclass(frozen=True)
class _Seen:
    net: Net
    view: View
    fields: list[str]
    """Those that the maker sees, and that a case can spell."""
    automatic: set[str]

    def of(self, row: Json | None, leaving_out: set[str]) -> Json:
        kept = (name for name in self.fields if name in (row or {}) and name not in leaving_out)
        return {name: literal((row or {})[name]) for name in kept}


class Writes:
    def __init__(self, maker: Caller, runs: Sequence[str]) -> None:
        self._nets = net_changes(maker.services[State], change_feed.changes.c.run.in_(runs))
        are_few = len(self._nets) <= MOST_CHANGES_SPELT_OUT
        self._seen = [_seen_by(maker, net) if are_few else None for net in self._nets]

    def expected(self, with_new_rows: set[str]) -> list[Json]:
        """Rows that the maker may not read are only counted, as the run's receipts count them."""
        unseen = (net for net, seen in zip(self._nets, self._seen, strict=True) if seen is None)
        counted = [
            {"table": table, "operation": operation} | ({"count": count} if count > 1 else {})
            for (table, operation), count in Counter((n.table, n.operation) for n in unseen).items()
        ]
        return [*(_expected(each, with_new_rows) for each in self._seen if each), *counted]

    @property
    def tables_with_new_rows(self) -> set[str]:
        """By their names in the database."""
        made = (each for each in self._seen if each and each.net.operation == "create")
        return {each.view.shape.physical for each in made}

    def undoing(self) -> list[Json] | None:
        """None unless all can be taken back, since a part could leave the data at odds."""
        edits = [_undoing(each) if each else None for each in reversed(self._seen)]
        return None if None in edits else [each for each in edits if each]


def _seen_by(maker: Caller, net: Net) -> _Seen | None:
    try:
        scan = Scan(maker, net.table)
        sides = [row for row in (net.before, net.after) if row]
        if not scan.has_key or None in seen_then(scan, "TRUE", sides):
            return None
        automatic = automatic_fields(maker, net.table, net.operation)
    except DeskhandError:
        return None
    view = scan.view
    fields = [
        name
        for name in view.fields
        if not view.is_masked(name) and view.shape.columns[name].type != "binary"
    ]
    return _Seen(net, view, fields, automatic) if set(net.key) <= set(fields) else None


def _expected(seen: _Seen, with_new_rows: set[str]) -> Json:
    """What will differ at the next playing is left open: new keys, and the time of day."""
    net, shape = seen.net, seen.view.shape
    new_keys = {c for key in shape.foreign_keys if key.table in with_new_rows for c in key.columns}
    unsteady = new_keys | {n for n, each in shape.columns.items() if each.type == "datetime"}
    entry: Json = {"table": net.table, "operation": net.operation}
    if net.operation == "create":
        made_up = {name for name, each in shape.columns.items() if each.generated}
        own_key = set(net.key) if len(net.key) == 1 else set()
        return entry | {"values": seen.of(net.after, unsteady | made_up | own_key | seen.automatic)}
    entry["where"] = seen.of(net.before, set(seen.fields) - net.key.keys())
    altered = net.altered(seen.automatic)
    if altered and altered.keys() <= set(seen.fields):
        left_open = {n: {ANY: True} for n in unsteady if altered.get(n) is not None}
        entry["values"] = seen.of(altered, set()) | left_open
    return entry


def _undoing(seen: _Seen) -> Json | None:
    """An empty edit where the row ended as it began."""
    net, table = seen.net, {"table": seen.net.table}
    where = seen.of(net.key, set())
    if net.before is None:
        return table | {"operation": "delete", "where": where}
    derived = {name for name, each in seen.view.shape.columns.items() if each.derived}
    needed = set(net.altered(seen.automatic) if net.after else net.before) - derived
    if not needed <= set(seen.fields):
        return None
    values = seen.of(net.before, set(seen.fields) - needed)
    if net.after is None:
        return table | {"operation": "create", "values": values}
    return table | {"operation": "update", "where": where, "values": values} if values else {}
