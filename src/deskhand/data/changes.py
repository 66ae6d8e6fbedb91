"""Creates, updates and deletes inside one transaction, under the caller's rules.

The caller's expressions only ever run in a SELECT over what the caller may see. The rows that
it finds are then changed by their keys, and checked against the rule as they now stand.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlglot import exp

from deskhand.core.errors import DefinitionError, InputError, QueryError, Refused
from deskhand.core.principal import Grant, Operation
from deskhand.core.templates import fill
from deskhand.core.values import Json
from deskhand.data.permits import permitting
from deskhand.data.rewriting import select_from
from deskhand.data.session import Row, Session
from deskhand.data.sight import View
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.fence import can_fail
from deskhand.data.sql.names import exact
from deskhand.data.stored_rows import Identity, StoredRows, label

MAX_ROWS_A_CHANGE = 100_000

Expect = Literal["one", "many"] | int


@dataclass(frozen=True)
class Change:
    """What to do to one table. Its expressions are bound already."""

    table: str
    values: Mapping[str, Any] = field(default_factory=dict)
    computed: Mapping[str, exp.Expr] = field(default_factory=dict)
    where: Sequence[exp.Expr] = ()
    expect: Expect = "one"


@dataclass(frozen=True)
class Changed:
    """One row that was changed, whole. `shown_key` is as much of its key as the caller may see."""

    table: str
    operation: Operation
    key: Json
    shown_key: Json
    before: Json | None
    after: Json | None


class Changes:
    """Each operation returns the rows as written, as the caller may see them."""

    def __init__(self, session: Session, action: str) -> None:
        self.session = session
        self.made: list[Changed] = []
        self._action = action
        self._rewriter = session.rewriter

    def holds(self, rule: exp.Expr) -> bool:
        """Whether a bound condition is true. As a rule, it sees whole tables."""
        query = exp.select("1").where(rule, copy=False)
        self._rewriter.unrestricted(query)
        return bool(self.session.execute(query))

    def create(self, change: Change) -> list[Json]:
        view, grants, given, computed = self._prepare(change, "create")
        if computed:
            query = self.session.restricted(exp.Select(expressions=list(computed.values())))
            given |= zip(computed, self.session.execute(query)[0], strict=True)
        identity = StoredRows(self.session, view).insert(given | self._stamps(view, "on_create"))
        shown = self._finish(view, "create", grants, [identity], [None])
        # Someone who may add rows but not read them gets back what they gave, and the key.
        return shown or [
            self.made[-1].shown_key | {name: change.values[name] for name in change.values}
        ]

    def update(self, change: Change) -> list[Json]:
        view, grants, given, computed = self._prepare(change, "update")
        if not given and not computed:
            raise InputError(f"No new value was given for {view.name}, so nothing was written.")
        stored, stamps = StoredRows(self.session, view), self._stamps(view, "on_update")
        found = self._find(view, grants, change, list(computed.values()))
        whole = stored.whole([identity for identity, _ in found])
        identities = [
            stored.update(identity, given | dict(zip(computed, results, strict=True)) | stamps)
            for identity, results in found
        ]
        before = [whole[label(identity)] for identity, _ in found]
        return self._finish(view, "update", grants, identities, before)

    def delete(self, change: Change) -> list[Json]:
        view, grants, _, _ = self._prepare(change, "delete")
        stored = StoredRows(self.session, view)
        identities = [identity for identity, _ in self._find(view, grants, change, [])]
        whole, shown = stored.whole(identities), self._shown(view, identities)
        for identity in identities:
            stored.delete(identity)
            self._note(view, "delete", grants, whole[label(identity)], None)
        return shown

    def upsert(self, change: Change, match: Sequence[str] = ()) -> list[Json]:
        view = self.session.sight.declared(change.table)
        given = self._by_field(view, change.values)
        fields = [self._field(view, name) for name in match or view.shape.key]
        if not fields:
            raise DefinitionError(f"{view.name} has no key, so an upsert needs `match`.")
        if any(given.get(name) is None for name in fields):
            return self.create(change)
        columns, adapt = view.shape.columns, self.session.backend.for_column
        where = [
            exp.Column(this=exact(name)).eq(parameter(adapt(given[name], columns[name])))
            for name in fields
        ]
        existing = select_from(view.name).where(*where)
        if not (rows := self.session.read(existing, most=2)["rows"]):
            return self.create(change)
        rest = {name: value for name, value in given.items() if name not in fields}
        if not rest and not change.computed and len(rows) == 1:
            return list(rows)
        return self.update(Change(view.name, rest, change.computed, where))

    def _prepare(
        self, change: Change, operation: Operation
    ) -> tuple[View, tuple[Grant, ...], Json, dict[str, exp.Expr]]:
        view = self.session.sight.declared(change.table)
        principal = self.session.sight.principal
        permitting(principal, view, operation, (), self._action)
        given, computed = self._by_field(view, change.values), self._by_field(view, change.computed)
        grants = permitting(principal, view, operation, [*given, *computed], self._action)
        return view, grants, given, {name: each.copy() for name, each in computed.items()}

    def _by_field(self, view: View, values: Mapping[str, Any]) -> Json:
        return {self._field(view, name): value for name, value in values.items()}

    def _field(self, view: View, name: str) -> str:
        try:
            return view.table.field_named(name, view.shape.columns)
        except DefinitionError as error:
            raise QueryError(error.message, code="unknown_name") from None

    def _stamps(self, view: View, key: str) -> Json:
        return self._by_field(view, fill(getattr(view.table, key), self._rewriter.scope))

    def _find(
        self, view: View, grants: Sequence[Grant], change: Change, computed: list[exp.Expr]
    ) -> list[tuple[Identity, Row]]:
        """The rows that a change reaches, each with its computed values."""
        query = select_from(view.name, [exp.Literal.number(1), *computed]).where(*change.where)
        target = query.args["from_"].this
        names, fenced = self._rewriter.resolve(query), can_fail(query, self.session.language)
        identity_fields = StoredRows(self.session, view).identity_fields
        for relation in names.tables:
            rows = self._rewriter.rows_for(relation, names, fenced=fenced)
            if relation.node is target:
                rows.where(self._rewriter.rule(view, grants), copy=False)
                for position, name in enumerate(identity_fields):
                    carried = f"deskhand_key_{position}"
                    rows.append("expressions", exp.Column(this=exact(name)).as_(exact(carried)))
                    query.append("expressions", exp.Column(this=exact(carried)))
            self._rewriter.swap(relation, rows)
        found = self.session.execute(query.limit(_most(change.expect) + 1, copy=False))
        _check_count(len(found), change.expect, view.name)
        return [(tuple(row[1 + len(computed) :]), row[1 : 1 + len(computed)]) for row in found]

    def _finish(
        self,
        view: View,
        operation: Operation,
        grants: Sequence[Grant],
        identities: Sequence[Identity],
        before: Sequence[Json | None],
    ) -> list[Json]:
        stored = StoredRows(self.session, view)
        if (rule := self._rewriter.rule(view, grants)) is not None:
            permitted = self._rewriter.all_rows(view, []).where(rule, copy=False)
            if len(dict(stored.fetch(permitted, [], identities))) < len(identities):
                raise Refused(
                    f"That would put a row of {view.name} outside the ones that "
                    f"{self.session.sight.principal.name} may {operation}. Nothing was written."
                )
        after = stored.whole(identities)
        for identity, earlier in zip(identities, before, strict=True):
            self._note(view, operation, grants, earlier, after.get(label(identity), {}))
        return self._shown(view, identities)

    def _shown(self, view: View, identities: Sequence[Identity]) -> list[Json]:
        if not view.fields:
            return []
        rows = self._rewriter.visible_rows(view)
        shown = dict(StoredRows(self.session, view).fetch(rows, view.fields, identities))
        return [shown[label(identity)] for identity in identities if label(identity) in shown]

    def _note(
        self,
        view: View,
        operation: Operation,
        grants: Sequence[Grant],
        before: Json | None,
        after: Json | None,
    ) -> None:
        key = {name: (after or before or {}).get(name) for name in view.shape.key}
        hidden = {name.lower() for grant in grants for name in grant.hide}
        shown_key = {name: value for name, value in key.items() if name.lower() not in hidden}
        self.made.append(Changed(view.name, operation, key, shown_key, before, after))


def _most(expect: Expect) -> int:
    most = expect if isinstance(expect, int) else {"one": 1, "many": MAX_ROWS_A_CHANGE}[expect]
    return min(most, MAX_ROWS_A_CHANGE)


def _check_count(count: int, expect: Expect, table: str) -> None:
    if count == 0 and expect == "one":
        raise Refused(
            f"No row of {table} that you may change matches, so nothing was written.",
            code="no_match",
        )
    if count > _most(expect):
        most = "one row" if _most(expect) == 1 else f"{_most(expect):,} rows"
        raise Refused(
            f"More than {most} of {table} would change, so nothing was written.",
            code="too_many_rows",
        )
