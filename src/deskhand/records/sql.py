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
from deskhand.data.sql.binding import bind
from deskhand.records.authored import naming_nothing_hidden, typed_by_people
from deskhand.records.selection import Selection


class Sql(WithInputs):
    """One query that you write. It sees only the caller's rows and fields."""

    source: str
    """The source to read."""
    query: str
    """One SELECT, in the source's own SQL. `:name` binds an input, and an absent one is NULL."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace, self._run, tailor=self._tailor, columns=self._columns, lists_records=True
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Source.namespace, self.source, report.at("source"))

    def check_live(self, caller: Caller, report: Report) -> None:
        with report.at("query").catching():
            gate = Gate(caller, self.source)
            scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
            gate.rehearse(gate.language.query(self.query), scope)

    def selection(self, caller: Caller, given: Json) -> Selection:
        gate, inputs = Gate(caller, self.source), caller.workspace.actions[self.name].inputs
        bind(query := gate.language.query(self.query), gate.scope.plus(given, inputs))
        return Selection(gate, query, typed_by_people(inputs))

    async def _run(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(self._read, context, given)

    def _read(self, caller: Caller, given: Json) -> Json:
        with naming_nothing_hidden(caller, self.name):
            chosen = self.selection(caller, given)
            return chosen.gate.read(chosen.query, loose=chosen.loose)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        gate = Gate(caller, self.source)
        return action if gate.knows_every_name(self.query) else None

    def _columns(self, caller: Caller, given: Json) -> Columns | None:
        return query_columns(Gate(caller, self.source), self.query)
