"""The `sql` kind."""

import asyncio
from collections.abc import Iterable

from deskhand.core.action import Action, Columns
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.problems import Report
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.guide.result_columns import query_columns
from deskhand.data.source import Source
from deskhand.records.authored import naming_nothing_hidden, typed_by_people


class Sql(WithInputs):
    """One query that you write. It sees only the caller's rows and fields."""

    source: str
    """The source to read."""
    query: str
    """One SELECT, in the source's own SQL. `:name` binds an input, and an absent one is NULL."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, tailor=self._tailor, columns=self._columns)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Source.namespace, self.source, report.at("source"))

    def check_live(self, caller: Caller, report: Report) -> None:
        with report.at("query").catching():
            gate = Gate(caller, self.source)
            scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
            gate.rehearse(gate.language.query(self.query), scope)

    async def _run(self, context: Context, given: Json) -> Json:
        gate, inputs = Gate(context, self.source), context.workspace.actions[self.name].inputs
        scope = gate.scope.plus(given, inputs)
        with naming_nothing_hidden(context, self.name):
            return await asyncio.to_thread(gate.query, self.query, scope, typed_by_people(inputs))

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        gate = Gate(caller, self.source)
        return action if gate.knows_every_name(self.query) else None

    def _columns(self, caller: Caller, given: Json) -> Columns | None:
        return query_columns(Gate(caller, self.source), self.query)
