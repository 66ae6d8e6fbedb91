"""The `duplicates` kind. docs/plugins.md in Deskhand's repository explains each part."""

import asyncio
from collections.abc import Iterable

from pydantic import Field
from sqlglot import exp

from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import Refused
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import cell, exact
from deskhand.data.table import Table


class Duplicates(ActionDefinition):
    """Lists the values that several rows of a table share, such as an email address."""

    table: str
    """The table to look through."""
    fields: Many[str] = Field(min_length=1)
    """The fields that must all agree. Text agrees in any case, and whatever spaces surround it.
    A row that leaves one of them empty is passed over."""

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        about = "How many rows must share the values."
        return {"at_least": Input(type="integer", default=2, min=2, description=about)}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, tailor=self._tailor)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Table.namespace, self.table, report.at("table"))

    def check_live(self, caller: Caller, report: Report) -> None:
        view = self._gate(caller).sight.view(self.table)
        for position, field in enumerate(self.fields):
            with report.at("fields", position).catching():
                view.table.field_named(field, view.fields)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        return action if self._is_visible(self._gate(caller)) else None

    async def _run(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(self._find, context, given["at_least"])

    def _find(self, caller: Caller, at_least: int) -> Json:
        gate = self._gate(caller)
        if not self._is_visible(gate):
            raise Refused(f"{self.name} uses data that your roles do not cover.")
        view, copies = gate.sight.view(self.table), _call("count", exp.Star())
        query = select_from(self.table, [copies.as_(exact("copies"))])
        for name in self.fields:
            column = view.shape.columns[view.table.field_named(name, view.fields)]
            value: exp.Expr = cell(column.name)
            if column.type == "string":
                value = _call("lower", _call("trim", value))
                query = query.where(value.neq(exp.Literal.string("")))
            query = query.select(value.as_(exact(column.name))).group_by(value.copy())
            query = query.where(cell(column.name).is_(exp.Null()).not_())
        query = query.having(copies >= parameter(at_least))
        return gate.read(query.order_by(copies.desc()))

    def _is_visible(self, gate: Gate) -> bool:
        shown = gate.sight.view(self.table).fields
        return all(as_spelt_in(shown, field) for field in self.fields)

    def _gate(self, caller: Caller) -> Gate:
        return Gate(caller, caller.workspace.get(Table, self.table).source)


def _call(function: str, argument: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=[argument])
