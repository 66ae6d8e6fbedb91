"""One change of a write: its settings, how it is applied, and how it is checked."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import field_validator
from sqlglot import exp

from deskhand.core.errors import DefinitionError, InputError, shortened
from deskhand.core.problems import Report
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.settings import Many, Settings
from deskhand.core.templates import fill, placeholders
from deskhand.core.types import Input
from deskhand.core.values import Json
from deskhand.data.changes import Change, Changes
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sight import View
from deskhand.data.sql.binding import bind, bind_condition

ITEM = "item"


class ChangeSettings(Settings):
    table: str | None = None
    """The table to change."""
    operation: Literal["create", "update", "delete", "upsert"] | None = None
    """`create`, `update`, `delete` or `upsert`."""
    values: dict[str, Any] = {}
    """New values, as templates. An absent input leaves its field alone; null clears it."""
    set: dict[str, str] = {}
    """New values, as SQL expressions over what the caller may see. An absent input leaves the
    field alone, unless the expression tests it with `coalesce` or `IS NULL`."""
    where: Many[str] = ()
    """SQL conditions that pick the rows to update or delete. No line is ever dropped."""
    match: Many[str] = ()
    """The fields of `values` by which an upsert finds its row; the table's key unless said."""
    expect: Literal["one", "many"] | int = "one"
    """How many rows an update or delete may reach: exactly `one`, `many`, or at most a number."""
    each: str | list[Any] | None = None
    """A list, usually `${input}`. The change is made once for each entry, named `item`."""

    @field_validator("expect", mode="plain", json_schema_input_type=Literal["one", "many"] | int)
    @classmethod
    def _one_many_or_most(cls, raw: Any) -> Any:
        if raw in ("one", "many") or (type(raw) is int and raw > 0):
            return raw
        raise ValueError(f"`expect` is one, many or a number above 0, not {shortened(raw)}.")

    @field_validator("set", mode="before")
    @classmethod
    def _constants_are_sql(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        words = {"None": "NULL", "True": "TRUE", "False": "FALSE"}
        return {f: v if isinstance(v, str) else words.get(str(v), v) for f, v in raw.items()}

    def apply(self, changes: Changes, scope: Scope) -> list[Json]:
        scopes = self._item_scopes(scope) if self.each is not None else [scope]
        return [row for each in scopes for row in self._apply_once(changes, each)]

    @property
    def gives_one_row(self) -> bool:
        return self.each is None and self.expect == "one"

    def check_keys(self, report: Report) -> None:
        for key in ("table", "operation"):
            if getattr(self, key) is None:
                report.error(f"The key '{key}' is missing.")
        for key in self._unused_keys():
            if key in self.model_fields_set:
                report.at(key).error(f"`{key}` has no meaning for a {self.operation}.")
        if self.operation in ("update", "delete") and not self.where and self.expect != "many":
            report.error("Say which rows with `where`, or all of them with `expect: many`.")
        if self.operation in ("update", "upsert") and not self.values and not self.set:
            report.error(f"An {self.operation} needs `values` or `set`.")
        for field in self.values.keys() & self.set.keys():
            report.at("set", field).error(f"'{field}' is in both `values` and `set`.")

    def rehearse(self, gate: Gate, scope: Scope, report: Report) -> None:
        view = gate.sight.view(str(self.table))
        if self.each is not None:
            with report.at("each").catching():
                self._entries(scope)
            scope = scope.plus({}, {ITEM: self._item_declaration(scope) or Input(type="object")})
        self._rehearse_fields(view, scope, report)
        for field, text in self.set.items():
            with report.at("set", field).catching():
                value = gate.language.expression(text)
                on_a_row = self.operation == "update"
                gate.rehearse(
                    select_from(view.name, [value]) if on_a_row else exp.select(value), scope
                )
        for position, line in enumerate(self.where):
            with report.at("where", position).catching():
                gate.rehearse(select_from(view.name).where(gate.language.expression(line)), scope)

    def _rehearse_fields(self, view: View, scope: Scope, report: Report) -> None:
        for key in ("values", "set"):
            for field in getattr(self, key):
                with report.at(key, field).catching():
                    view.table.field_named(field, view.fields)
        for field, template in self.values.items():
            for path in placeholders(template):
                with report.at("values", field).catching():
                    scope.get(path)
        for position, field in enumerate(self.match):
            with report.at("match", position).catching():
                view.table.field_named(field, view.fields)
                if field.lower() not in map(str.lower, self.values):
                    raise DefinitionError(f"To match on '{field}', give it in `values`.")
        if self.operation == "upsert" and not self.match and not view.shape.key:
            report.at("operation").error(f"{view.name} has no key, so an upsert needs `match`.")

    def _unused_keys(self) -> tuple[str, ...]:
        return {
            "create": ("where", "match", "expect"),
            "update": ("match",),
            "delete": ("values", "set", "match"),
            "upsert": ("where", "expect"),
        }.get(str(self.operation), ())

    def _apply_once(self, changes: Changes, scope: Scope) -> list[Json]:
        language = changes.session.language
        computed = {field: language.expression(text) for field, text in self.set.items()}
        computed = {f: each for f, each in computed.items() if not _awaits_input(each, scope)}
        for expression in computed.values():
            bind(expression, scope)
        where = [bind_condition(language.expression(line), scope) for line in self.where]
        change = Change(str(self.table), fill(self.values, scope), computed, where, self.expect)
        if self.operation == "upsert":
            return changes.upsert(change, self.match)
        operations = {"create": changes.create, "update": changes.update, "delete": changes.delete}
        return operations[str(self.operation)](change)

    def _item_scopes(self, scope: Scope) -> Iterator[Scope]:
        declared = self._item_declaration(scope)
        for entry in self._entries(scope):
            yield scope.plus({ITEM: entry}, {ITEM: declared} if declared else None)

    def _entries(self, scope: Scope) -> list[Any]:
        entries = fill(self.each, scope)
        if entries is ABSENT or entries is None:
            return []
        if not isinstance(entries, list):
            raise InputError(f"`each` needs a list, not {shortened(entries)}.")
        return entries

    def _item_declaration(self, scope: Scope) -> Input | None:
        paths = placeholders(self.each) if isinstance(self.each, str) else []
        declared = scope.declaration(paths[0]) if paths else None
        return declared.entry if declared else None


class WriteStep(ChangeSettings):
    """One change among several."""

    id: str | None = None
    """A name by which later steps read the row as written, as in `${invoice.InvoiceId}`."""


def _awaits_input(expression: exp.Expr, scope: Scope) -> bool:
    """Whether it uses an absent input that it nowhere makes provision for."""
    absent, provided_for = set(), set()
    for placeholder in expression.find_all(exp.Placeholder):
        if fill(f"${{{placeholder.name}}}", scope) is ABSENT:
            absent.add(placeholder.name)
            around = placeholder.find_ancestor(exp.Is, exp.Anonymous)
            if isinstance(around, exp.Is) or (
                around and around.name.lower() in ("coalesce", "ifnull")
            ):
                provided_for.add(placeholder.name)
    return bool(absent - provided_for)
