"""Creates, updates and deletes inside one transaction, under the caller's rules.

Rows are changed by their keys, and then checked against the rule as they now stand.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlglot import exp

from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.files import fingerprint
from deskhand.core.principal import Grant, Operation
from deskhand.core.templates import fill
from deskhand.core.values import Json
from deskhand.data.change_feed import Changed
from deskhand.data.column_values import read_computed, read_for
from deskhand.data.draft import Draft, Origins, Touched, in_key_order
from deskhand.data.permits import Permits
from deskhand.data.rewriting import select_from
from deskhand.data.session import Row, Session
from deskhand.data.sight import View
from deskhand.data.sql.names import exact
from deskhand.data.stored_rows import Identity, StoredRows
from deskhand.data.targets import Expect, find_targets

_SMALL_BYTES = 1_000


@dataclass(frozen=True)
class Change:
    """What to do to one table. Its expressions are bound already."""

    table: str
    values: Mapping[str, Any] = field(default_factory=dict)
    computed: Mapping[str, exp.Expr] = field(default_factory=dict)
    where: Sequence[exp.Expr] = ()
    expect: Expect = "one"
    holding: Mapping[str, Any] = field(default_factory=dict)
    """Like `where`: the values that the rows hold now."""
    by_row: Callable[[Identity], Json] | None = None
    """For an update: each row's own values, for the fields in `values`."""
    origins: Origins = field(default_factory=Origins)


class Changes:
    """Each operation returns the rows as written, as the caller may see them."""

    def __init__(self, session: Session, action: str) -> None:
        self.session, self.action = session, action
        self.made: list[Changed] = []
        self.draft: Draft | None = None
        """Where the changes are noted for a person to approve."""

    def holds(self, rule: exp.Expr) -> bool:
        """Whether a bound condition is true. As a rule, it sees whole tables."""
        return self.session.holds(exp.select("1").where(rule, copy=False))

    def create(self, change: Change) -> list[Json]:
        return _Operation(self, "create", change).create()

    def update(self, change: Change) -> list[Json]:
        return _Operation(self, "update", change).update()

    def delete(self, change: Change) -> list[Json]:
        return _Operation(self, "delete", change).delete()

    def upsert(self, change: Change, match: Sequence[str] = ()) -> list[Json]:
        """A row that the caller cannot see does not exist for them, so they create one."""
        view = self.session.sight.declared(change.table)
        permits = Permits(self.session.sight.principal, view, self.action)
        permits.for_upsert()
        given = permits.by_field(change.values)
        fields = [permits.field(name) for name in match] or view.shape.key
        if not fields:
            raise DefinitionError(f"{view.name} has no key, so an upsert needs `match`.")
        holding = {name: given.pop(name, None) for name in fields}
        existing = self._holding(view, holding) if None not in holding.values() else []
        if not existing:
            return _Operation(self, "create", change).create(on_an_empty_row=bool(view.fields))
        if not given and not change.computed and len(existing) == 1:
            return existing
        return self.update(replace(change, values=given, holding=holding))

    def _holding(self, view: View, values: Json) -> list[Json]:
        if not view.fields:
            return []
        query = select_from(view.name).where(*StoredRows(self.session, view).holding(values))
        rows = self.session.execute(self.session.restricted(query.limit(2)))
        return [dict(zip(view.fields, row, strict=True)) for row in rows]


class _Operation:
    """One create, update or delete. Making one refuses what the caller's roles do not allow."""

    def __init__(self, changes: Changes, operation: Operation, change: Change) -> None:
        self._session, self._made, self._draft = changes.session, changes.made, changes.draft
        self._operation, self._change = operation, change
        self._view = self._session.sight.declared(change.table)
        self._stored = StoredRows(self._session, self._view)
        self._permits = Permits(self._session.sight.principal, self._view, changes.action)
        self._permits.grants(operation)
        self._stored.require_writable()
        given = self._permits.by_field(change.values)
        self._computed = self._permits.by_field(change.computed)
        self._grants: Sequence[Grant] = self._permits.grants(operation, [*given, *self._computed])
        self._given = self._read(given)

    def create(self, *, on_an_empty_row: bool = False) -> list[Json]:
        values = self._given | self._computed_alone(on_an_empty_row) | self._stamps("on_create")
        # A null key asks the database for the next one. Only SQLite would take it that way.
        key = self._view.shape.key
        values = {f: value for f, value in values.items() if value is not None or f not in key}
        identity = self._stored.insert(values)
        [row] = self._finish([identity], [None])
        return self._drafted([Touched(None, identity, None, row, values)])

    def update(self) -> list[Json]:
        found = self._targets()
        identities = [identity for identity, _ in found]
        before = self._stored.whole(identities)
        if not self._given and not self._computed:
            return self._shown(identities, before)
        stamps = self._stamps("on_update")
        seen = self._shown(identities, before) if self._draft else [None] * len(found)
        sent = [self._given_for(identity) | computed | stamps for identity, computed in found]
        moved = list(map(self._stored.update, identities, sent))
        rows = self._finish(moved, before)
        return self._drafted(list(map(Touched, identities, moved, seen, rows, sent)))

    def delete(self) -> list[Json]:
        identities = [identity for identity, _ in self._targets()]
        before = self._stored.whole(identities)
        shown = self._shown(identities, before)
        self._stored.delete(identities)
        for row, seen in zip(before, shown, strict=True):
            self._note(row, None, seen)
        pairs = zip(identities, shown, strict=True)
        return self._drafted([Touched(identity, None, row, row, {}) for identity, row in pairs])

    def _drafted(self, rows: list[Touched]) -> list[Json]:
        if self._draft is None:
            return [each.row for each in rows]
        origins = self._change.origins.spelt(self._permits.by_field)
        own = {*self._given, *self._computed} - self._stamped()
        return self._draft.note(self._view, rows, own, self._computed, origins)

    def _stamped(self) -> set[str]:
        return set(self._stamps(f"on_{self._operation}")) if self._operation != "delete" else set()

    def _given_for(self, identity: Identity) -> Json:
        if self._change.by_row is None:
            return self._given
        own = self._read(self._change.by_row(identity))
        return {name: own[name] for name in self._given}

    def _read(self, values: Json) -> Json:
        return {name: read_for(self._view.shape.columns[name], v) for name, v in values.items()}

    def _stamps(self, key: str) -> Json:
        table, columns = self._view.table, self._view.shape.columns
        stamps = fill(getattr(table, key), self._session.rewriter.scope)
        return self._read({table.field_named(name, columns): v for name, v in stamps.items()})

    def _expressions(self) -> list[exp.Expr]:
        """JSON travels as text, which keeps its digits and tells "1" from 1."""
        columns = self._view.shape.columns
        return [
            exp.Cast(this=each.copy(), to=exp.DataType.build("TEXT"))
            if columns[name].type == "json"
            else each.copy()
            for name, each in self._computed.items()
        ]

    def _computed_alone(self, on_an_empty_row: bool) -> Json:
        if not self._computed:
            return {}
        query = exp.Select(expressions=self._expressions())
        if on_an_empty_row:
            nothing = exp.Join(this=exp.Table(this=exact(self._view.name)), side="LEFT")
            nothing.set("on", exp.false())
            query.from_(exp.select("1").subquery(), copy=False).append("joins", nothing)
        row = self._session.execute(self._session.restricted(query))[0]
        return self._results(row)

    def _results(self, row: Row) -> Json:
        results = dict(zip(self._computed, row, strict=True))
        if not self._session.language.loosely_typed:
            return results
        columns = self._view.shape.columns
        return {name: read_computed(columns[name], value) for name, value in results.items()}

    def _targets(self) -> list[tuple[Identity, Json]]:
        change = self._change
        where = [*change.where, *self._stored.holding(self._permits.by_field(change.holding))]
        found = find_targets(
            self._session, self._view, self._grants, where, change.expect, self._expressions()
        )
        if self._draft:
            found.sort(key=lambda each: in_key_order(each[0]))
        return [(identity, self._results(row)) for identity, row in found]

    def _finish(self, identities: list[Identity], before: Sequence[Json | None]) -> list[Json]:
        after = self._stored.whole(identities)
        rule = self._session.rewriter.rule(self._view, self._grants)
        if rule is not None and not self._stored.all_satisfy(rule, identities):
            raise Refused(
                f"That would put a row of {self._view.name} outside the ones that "
                f"{self._session.sight.principal.name} may {self._operation}. Nothing was written."
            )
        shown = self._shown(identities, after)
        for earlier, row, seen in zip(before, after, shown, strict=True):
            self._note(earlier, row, seen)
        return shown

    def _shown(self, identities: list[Identity], whole: list[Json]) -> list[Json]:
        """Of a row that they may write but not read, callers get the key and what they gave."""
        if self._session.sight.principal.is_admin:
            return whole
        known = [*self._permits.unhidden(self._view.shape.key), *self._given]
        return [
            {name: row[name] for name in known} if seen is None else seen
            for seen, row in zip(self._stored.visible(identities), whole, strict=True)
        ]

    def _note(self, before: Json | None, after: Json | None, seen: Json) -> None:
        key = {name: (after or before or {})[name] for name in self._view.shape.key}
        shown_key = {name: seen[name] for name in key if seen.get(name) is not None}
        before, after = _without_files(before), _without_files(after)
        self._made.append(Changed(self._view.name, self._operation, key, shown_key, before, after))


def _without_files(row: Json | None) -> Json | None:
    """Else each change to a row would copy its file twice into the ledger, for good."""
    return row and {
        name: fingerprint(cell) if isinstance(cell, bytes) and len(cell) > _SMALL_BYTES else cell
        for name, cell in row.items()
    }
