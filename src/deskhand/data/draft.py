"""What a write does, in terms that stay the same from its rehearsal to the real transaction.

A value that the database makes up, such as a new key, differs between the two. It is `pending`,
and a stand-in takes its place, also wherever a later change copies it. A draft holds only what the
caller may see.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.files import fingerprint
from deskhand.core.scope import Scope
from deskhand.core.values import Json, plain
from deskhand.data.session import Session
from deskhand.data.settled import with_settled_parts
from deskhand.data.shape import Column
from deskhand.data.sight import View
from deskhand.data.sql.changing import changing_parts
from deskhand.data.stored_rows import Identity, label_of

_NUMBERS = ("integer", "decimal")


@dataclass(frozen=True)
class Origins:
    """Where a change's values come from."""

    pending: Json = field(default_factory=dict)
    """By field: its template, filled with stand-ins."""
    bound: Json = field(default_factory=dict)
    """By the name that an expression binds: its stand-in."""
    searches: Json = field(default_factory=dict)
    """By field: the search whose records it refers to."""

    def spelt(self, by_field: Callable[[Json], Json]) -> "Origins":
        return replace(self, pending=by_field(self.pending), searches=by_field(self.searches))


@dataclass(frozen=True)
class Touched:
    """One row of an operation, as the caller sees it."""

    was_at: Identity | None
    is_at: Identity | None
    before: Json | None
    row: Json
    sent: Json


@dataclass(frozen=True)
class Entry:
    """One changed row. Each cell holds a `value`, or the stand-in of one that is `pending`."""

    view: View
    operation: str
    key: dict[str, Json]
    old: dict[str, Json]
    new: dict[str, Json]
    sent: Json
    before: Json
    searches: Json

    def compared(self) -> Any:
        """A trigger may stamp or salt what it is sent, so only numbers count as they are stored."""
        columns = self.view.shape.columns
        stored = {f: cell for f, cell in self.new.items() if columns[f].type in _NUMBERS}
        return [self.view.name, self.operation, self.key, self.old, self.sent, stored]


class _Written(dict[str, Any]):
    stand_ins: Json


class Draft:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.entries: list[Entry] = []
        self._pending: dict[tuple[str, str], Json] = {}
        self._new_keys: dict[tuple[str, str], str] = {}

    def note(
        self,
        view: View,
        rows: list[Touched],
        own: Collection[str],
        computed: Mapping[str, exp.Expr],
        origins: Origins,
    ) -> list[Json]:
        """`own` are the fields that the write itself sets. The rows come back for later steps."""
        return [self._note(view, each, own, computed, origins) for each in rows]

    def _note(
        self,
        view: View,
        touched: Touched,
        own: Collection[str],
        computed: Mapping[str, exp.Expr],
        origins: Origins,
    ) -> Json:
        was = self._pending.pop((view.name, label_of(touched.was_at or ())), {})
        now = {name: text for name, text in was.items() if name not in touched.sent}
        if touched.was_at is None:
            now = self._made_up(view, touched)
        for name in own:
            text = origins.pending.get(name) or self._new_key(view, name, touched.sent.get(name))
            if name in computed:
                text = text or self._stand_in(
                    computed[name], name, view, touched, origins.bound, was
                )
            now |= {name: text} if text else {}
        if touched.is_at is not None:
            self._pending[view.name, label_of(touched.is_at)] = now
        self.entries.append(_entry(view, touched, own, was, now, origins.searches))
        row = _Written(touched.row)
        row.stand_ins = {name: text for name, text in now.items() if name in row}
        return row

    def _stand_in(
        self, expression: exp.Expr, name: str, view: View, touched: Touched, bound: Json, was: Json
    ) -> str | None:
        """An amount that follows from stored data is never pending: it is shown, and compared."""
        inner = expression.unnest() if isinstance(expression, exp.Paren) else expression
        if isinstance(inner, exp.Placeholder):
            return bound.get(inner.name)
        pending = {each.lower() for each in was}
        stored = [each for each in inner.find_all(exp.Column) if each.name.lower() not in pending]
        if (stored or inner.find(exp.Table)) and view.shape.columns[name].type in _NUMBERS:
            return None
        if not any(changing_parts(inner, bound, pending)):
            return None
        row = {f.lower(): v for f, v in (touched.before or {}).items() if f.lower() not in pending}
        try:
            return f"<{with_settled_parts(self._session, inner, row, bound).sql()}>"
        except QueryError:
            return None  # A subquery that needs its row cannot be asked alone.

    def _made_up(self, view: View, touched: Touched) -> Json:
        shape, number = view.shape, len(self.entries) + 1
        made_up = {
            name: f"<the new {name} of change {number}>"
            for name, column in shape.columns.items()
            if name not in touched.sent
            and (name in shape.key or column.generated or _is_a_triggers(column, touched.row))
        }
        if len(shape.key) == 1 and shape.key[0] in made_up:
            place = (shape.physical.lower(), label_of(touched.is_at or ()))
            self._new_keys[place] = made_up[shape.key[0]]
        return made_up

    def _new_key(self, view: View, name: str, value: Any) -> str | None:
        """Where a foreign key refers to a row of this very write, however it was found."""
        tables = [key.table.lower() for key in view.shape.foreign_keys if key.columns == (name,)]
        return self._new_keys.get((tables[0], label_of([value]))) if tables else None


def with_stand_ins(scope: Scope) -> Scope:
    """The same names, where the rows of earlier steps hold stand-ins for what is pending."""

    def foreseen(value: Any) -> Any:
        if isinstance(value, list) and any(isinstance(each, _Written) for each in value):
            return [foreseen(each) for each in value]
        return value | value.stand_ins if isinstance(value, _Written) else value

    return Scope({name: foreseen(value) for name, value in scope.values.items()}, scope.declared)


def in_key_order(identity: Identity) -> list[tuple[int, Any]]:
    """SQLite lets one column hold values of several types."""
    return [(0, v) if isinstance(v, int | float | Decimal) else (1, str(v)) for v in identity]


def _is_a_triggers(column: Column, row: Json) -> bool:
    """Of a column that nobody sent. A number is compared all the same."""
    is_filled = row.get(column.name) is not None
    return is_filled and not column.has_default and column.type not in _NUMBERS


def _entry(
    view: View, touched: Touched, own: Collection[str], was: Json, now: Json, searches: Json
) -> Entry:
    before, after = _known(view, touched.before or {}), _known(view, touched.row)
    written = {name: touched.sent[name] for name in touched.sent if name in own or name in after}
    has_key = bool(view.shape.key) and all(name in before for name in view.shape.key)
    key = {name: before[name] for name in view.shape.key} if has_key else {}
    # Without a key to show, only its other fields can say which row it is.
    is_whole = touched.is_at is None or not has_key
    old = {f: v for f, v in before.items() if (f in own or (is_whole and f not in key))}
    new = {name: after.get(name, value) for name, value in written.items()}
    operation = "create" if touched.was_at is None else "update" if touched.is_at else "delete"
    cells = _cells(key, was), _cells(old, was), _cells(new, now), _cells(written, now)
    settled = {name: value for name, value in before.items() if name not in was}
    return Entry(view, operation, *cells, settled, searches)


def _known(view: View, row: Json) -> Json:
    """A cell that is kept from the caller reads as null, which is not what it holds."""
    masked = {name for name in view.fields if view.is_masked(name)}
    return {name: value for name, value in row.items() if value is not None or name not in masked}


def _cells(values: Json, pending: Json) -> dict[str, Json]:
    return {
        name: {"pending": pending[name]} if name in pending else {"value": _plain(value)}
        for name, value in values.items()
    }


def _plain(value: Any) -> Any:
    return fingerprint(bytes(value)) if isinstance(value, bytes | memoryview) else plain(value)
