"""The `retrieve` kind."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field, GetJsonSchemaHandler, model_validator
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema
from sqlglot import exp

from deskhand.core.action import Action, Columns
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, QueryError
from deskhand.core.problems import Report
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.settings import Many, Settings
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.guide.result_columns import query_columns, table_columns
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import bind, bind_condition
from deskhand.data.sql.fence import conjuncts
from deskhand.data.sql.language import bound_names
from deskhand.data.sql.names import exact, spelling
from deskhand.data.table import Table
from deskhand.records.authored import naming_nothing_hidden, typed_by_people
from deskhand.records.selection import Selection


class Shown(Settings):
    """A field to show. `Total` is short for `{field: Total}`, and `Total: Amount` adds a label."""

    field: str
    """The field's name."""
    label: str | None = None
    """The column's name in the result, where it is not the field's."""

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, raw: Any) -> Any:
        if isinstance(raw, dict) and len(raw) == 1 and "field" not in raw:
            return dict(zip(("field", "label"), next(iter(raw.items())), strict=True))
        return raw if isinstance(raw, dict) else {"field": raw}

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        labelled = {"type": "object", "maxProperties": 1}
        return {"anyOf": [{"type": "string"}, labelled, handler(schema)]}


class Retrieve(WithInputs):
    """Lists the rows of one table that pass its filters."""

    table: str
    """The table to read."""
    where: Many[str] = ()
    """SQL conditions that must all hold. A line is dropped when the caller leaves out its
    optional input, or gives null for it."""
    show: Many[Shown] = ()
    """The fields to return, in order; all by default. A hidden one is left out."""
    order: Many[str] = ()
    """What to sort by, as in SQL's ORDER BY."""
    limit: int | None = Field(None, gt=0)
    """The most rows to return."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace, self._run, tailor=self._tailor, columns=self._columns, lists_records=True
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Table.namespace, self.table, report.at("table"))

    def check_live(self, caller: Caller, report: Report) -> None:
        gate = self._gate(caller)
        gate.database.require_usable()
        scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
        for position, line in enumerate(self.where):
            with report.at("where", position).catching():
                gate.rehearse(select_from(self.table).where(gate.language.expression(line)), scope)
                if _drops_too_much(gate.language.expression(line), scope):
                    report.at("where", position).advise(
                        "Put each condition on a line of its own: all of this one is dropped "
                        "when its optional input is left out."
                    )
        view = gate.sight.view(self.table)
        for position, shown in enumerate(self.show):
            with report.at("show", position).catching():
                view.table.field_named(shown.field, view.fields)
        with report.at("order").catching():
            # A misspelt field to show is reported above, and its label may be sorted by.
            if all(spelling(exact(shown.field), view.fields) for shown in self.show):
                gate.rehearse(self._sorted(gate, view.fields), scope)

    async def _run(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(self._read, context, given)

    def _read(self, caller: Caller, given: Json) -> Json:
        with naming_nothing_hidden(caller, self.name):
            chosen = self._unlimited(caller, given)
            return chosen.gate.read(chosen.query, self.limit, chosen.loose)

    def selection(self, caller: Caller, given: Json) -> Selection:
        chosen = self._unlimited(caller, given)
        return replace(chosen, query=chosen.query.limit(self.limit)) if self.limit else chosen

    def _unlimited(self, caller: Caller, given: Json) -> Selection:
        gate, inputs = self._gate(caller), caller.workspace.actions[self.name].inputs
        scope = gate.scope.plus(given, inputs)
        query = self._sorted(gate, gate.sight.view(self.table).fields)
        bind(query, scope)
        for line in map(gate.language.expression, self.where):
            if not _needs_input_left_out(line, scope):
                query.where(bind_condition(line, scope), copy=False)
        return Selection(gate, query, typed_by_people(inputs))

    def _sorted(self, gate: Gate, visible: Sequence[str]) -> exp.Select:
        columns = [
            exp.Column(this=exact(field)).as_(exact(shown.label or field))
            for shown in self.show
            if (field := spelling(exact(shown.field), visible))
        ]
        if self.show and not columns:
            raise QueryError(f"{self.table} has none of the fields to show.", code="unknown_name")
        query = select_from(self.table, columns)
        if self.order:
            query.order_by(*gate.language.ordering(", ".join(self.order)), copy=False)
        return query

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        """Without the inputs and outputs that rest on what this caller cannot see."""
        if not caller.principal.grants_on(self.table, "read"):
            return None
        gate = self._gate(caller)
        try:
            lines = [gate.language.expression(line) for line in self.where]
            listing = self._sorted(gate, gate.sight.view(self.table).fields)
        except (QueryError, DefinitionError):
            return None
        if not gate.knows_every_name(listing):
            return None
        unusable: set[str] = set()
        for line in lines:
            if not gate.knows_every_name(select_from(self.table).where(line)):
                used = {name.partition(".")[0] for name in bound_names(line)} & action.inputs.keys()
                unusable |= (optional := {n for n in used if _may_be_left_out(action.inputs[n])})
                if not optional:
                    return None
        return replace(
            action,
            inputs={name: each for name, each in action.inputs.items() if name not in unusable},
            examples=tuple(each for each in action.examples if unusable.isdisjoint(each.input)),
            outputs=_without(action.outputs, self._hidden_columns(gate)),
        )

    def _hidden_columns(self, gate: Gate) -> set[str]:
        view = gate.sight.view(self.table)
        hidden = {name.casefold() for name in view.shape.columns if name not in view.shown_by}
        labels = (each.label for each in self.show if each.field.casefold() in hidden)
        return hidden | {label.casefold() for label in labels if label}

    def _columns(self, caller: Caller, given: Json) -> Columns:
        gate = self._gate(caller)
        listing = self._sorted(gate, gate.sight.view(self.table).fields)
        return query_columns(gate, listing) or table_columns(gate, self.table)

    def _gate(self, caller: Caller) -> Gate:
        return Gate(caller, caller.workspace.get(Table, self.table).source)


def _without(outputs: Inputs, columns: set[str]) -> dict[str, Input]:
    return {
        name: each.model_copy(update={"fields": each.fields and _without(each.fields, columns)})
        for name, each in outputs.items()
        if name.casefold() not in columns
    }


def _needs_input_left_out(line: exp.Expr, scope: Scope) -> bool:
    inputs = [path for path in bound_names(line) if path.partition(".")[0] in scope.declared]
    return any(scope.get(path) in (ABSENT, None) for path in inputs)


def _drops_too_much(line: exp.Expr, scope: Scope) -> bool:
    """Whether a line joins a condition that is optional with one that is not."""
    optional = {name for name, declared in scope.declared.items() if _may_be_left_out(declared)}
    return len({optional.isdisjoint(bound_names(each)) for each in conjuncts(line)}) > 1


def _may_be_left_out(declared: Input) -> bool:
    filled_in = declared.default is not None or declared.from_ or declared.default_from
    return not declared.required and not filled_in
