"""One change of a write: its settings, and how it is applied."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import field_validator
from sqlglot import exp

from deskhand.core.errors import DefinitionError, InputError, QueryError, shortened
from deskhand.core.principal import Operation
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.settings import Many, Settings
from deskhand.core.templates import fill, lone_placeholder, placeholders
from deskhand.core.types import Input
from deskhand.core.values import Json
from deskhand.data.changes import Change, Changes
from deskhand.data.draft import Origins, with_stand_ins
from deskhand.data.sql.binding import bind, bind_condition
from deskhand.data.sql.language import bound_names
from deskhand.data.targets import checked_expect

ITEM = "item"


class ChangeSettings(Settings):
    table: str | None = None
    """The table to change."""
    operation: Literal["create", "update", "delete", "upsert"] | None = None
    """What to do. `upsert` updates the row that `match` finds, or else creates one."""
    values: dict[str, Any] = {}
    """New values, as templates. An absent input leaves its field alone; null clears it."""
    set: dict[str, str] = {}
    """New values, as SQL expressions over what the caller may see. An absent input leaves the
    field alone, unless the expression tests it with `coalesce` or `IS NULL`. Where an upsert
    creates its row, the row's own fields are NULL."""
    where: Many[str] = ()
    """SQL conditions that pick the rows to update or delete. No line is ever dropped."""
    match: Many[str] = ()
    """The fields of `values` by which an upsert finds its row; the table's key by default."""
    expect: Literal["one", "many"] | int = "one"
    """How many rows an update or delete may reach: exactly `one`, `many`, or at most a number."""
    each: str | list[Any] | None = None
    """A list, usually `${input}`. The change is made once for each entry, named `item`."""

    @field_validator("expect", mode="plain", json_schema_input_type=Literal["one", "many"] | int)
    @classmethod
    def _one_many_or_most(cls, raw: Any) -> Any:
        return checked_expect(raw)

    @field_validator("set", mode="before")
    @classmethod
    def _constants_are_sql(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        words = {"None": "NULL", "True": "TRUE", "False": "FALSE"}
        return {f: v if isinstance(v, str) else words.get(str(v), v) for f, v in raw.items()}

    @property
    def gives_one_row(self) -> bool:
        return self.each is None and self.expect == "one"

    @property
    def needs_one_of(self) -> list[Operation]:
        if self.operation is None or self.operation == "upsert":
            return ["create", "update"]
        return [self.operation]

    def apply(self, changes: Changes, scope: Scope) -> list[Json]:
        scopes = list(self._scopes(scope))
        foreseen = self._scopes(with_stand_ins(scope)) if changes.draft else scopes
        pairs = zip(scopes, foreseen, strict=True)
        return [row for pair in pairs for row in self._apply_once(changes, *pair)]

    def item_declaration(self, scope: Scope) -> Input | None:
        paths = placeholders(self.each) if isinstance(self.each, str) else []
        declared = scope.declaration(paths[0]) if paths else None
        return declared.entry if declared else None

    def _apply_once(self, changes: Changes, scope: Scope, foreseen: Scope) -> list[Json]:
        language = changes.session.language
        computed = {field: language.expression(text) for field, text in self.set.items()}
        where = [language.expression(line) for line in self.where]
        bound = [name for each in (*computed.values(), *where) for name in bound_names(each)]
        _insist_on([*placeholders(self.values), *bound], scope)
        computed = {f: each for f, each in computed.items() if not _awaits_input(each, scope)}
        for expression in computed.values():
            bind(expression, scope)
        where = [bind_condition(condition, scope) for condition in where]
        change = Change(str(self.table), fill(self.values, scope), computed, where, self.expect)
        if changes.draft:
            change = replace(change, origins=self._origins(scope, foreseen, bound))
        if self.operation == "upsert":
            return changes.upsert(change, self.match)
        operations = {"create": changes.create, "update": changes.update, "delete": changes.delete}
        return operations[str(self.operation)](change)

    def _origins(self, scope: Scope, foreseen: Scope, bound: list[str]) -> Origins:
        def varies(path: str) -> bool:
            # In lists, so that a NaN equals itself.
            return [scope.get(path)] != [foreseen.get(path)]

        pending = {f: t for f, t in self.values.items() if any(map(varies, placeholders(t)))}
        searches = {field: _search_behind(each, scope) for field, each in self.values.items()}
        return Origins(
            pending={field: str(text) for field, text in fill(pending, foreseen).items()},
            bound={path: str(foreseen.get(path)) for path in bound if varies(path)},
            searches={field: search for field, search in searches.items() if search},
        )

    def _scopes(self, scope: Scope) -> Iterator[Scope]:
        if self.each is None:
            yield scope
            return
        declared = self.item_declaration(scope)
        for entry in self._entries(scope):
            yield scope.plus({ITEM: entry}, {ITEM: declared} if declared else None)

    def _entries(self, scope: Scope) -> list[Any]:
        _insist_on(placeholders(self.each), scope)
        entries = fill(self.each, scope)
        if entries is ABSENT or entries is None:
            return []
        if not isinstance(entries, list):
            raise InputError(f"`each` needs a list, not {shortened(entries)}.")
        return entries


class WriteStep(ChangeSettings):
    """One change among several."""

    id: str | None = None
    """A name by which later steps read the row as written, as in `${invoice.InvoiceId}`. They
    see as much of it as the caller may."""


def _insist_on(paths: list[str], scope: Scope) -> None:
    """An earlier step's row lacks the caller's hidden fields, which are like any unknown name."""
    try:
        for path in paths:
            scope.get(path)
    except DefinitionError as error:
        raise QueryError(error.message, code="unknown_name") from None


def _search_behind(template: Any, scope: Scope) -> str | None:
    """Where a template is one input with a `lookup`, and so a record's key."""
    path = lone_placeholder(template)
    declared = scope.declaration(path) if path else None
    return declared.lookup if declared else None


def _awaits_input(expression: exp.Expr, scope: Scope) -> bool:
    """Whether it uses an absent input that it nowhere makes provision for."""
    absent = {name for name in bound_names(expression) if fill(f"${{{name}}}", scope) is ABSENT}
    tests = filter(_tests_for_null, expression.walk())
    return bool(absent - {name for test in tests for name in bound_names(test)})


def _tests_for_null(node: exp.Expr) -> bool:
    is_call = isinstance(node, exp.Anonymous)
    return isinstance(node, exp.Is) or (is_call and node.name.lower() in ("coalesce", "ifnull"))
