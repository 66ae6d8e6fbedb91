"""The `write` kind."""

from collections.abc import Iterable
from functools import partial

from pydantic import Field
from sqlglot import exp

from deskhand.calls.approval import write
from deskhand.core.action import Action, Columns
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import Definition, WithInputs
from deskhand.core.errors import InputError, Refused
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.settings import Many, Settings
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.backends.settings import why_read_only
from deskhand.data.changes import Changes
from deskhand.data.gate import Gate
from deskhand.data.guide.result_columns import table_columns
from deskhand.data.permits import TABLE_EDITOR, grants_through
from deskhand.data.results import capped
from deskhand.data.sql.binding import bind_condition
from deskhand.data.table import Table
from deskhand.records.authored import naming_nothing_hidden
from deskhand.records.browsing.editor import TableEditor
from deskhand.records.write_checks import Located, check_steps, gate_of, rehearse_steps
from deskhand.records.write_step import ChangeSettings, WriteStep


class Requirement(Settings):
    """A rule that must hold for a write to go ahead."""

    that: str
    """A SQL condition. It sees whole tables, as they are before the write."""
    else_: str = Field(alias="else")
    """What the caller is told when it does not hold."""


class Write(ChangeSettings, WithInputs):
    """Changes rows, in one transaction that commits once. Give one change, or `steps`."""

    require: Many[Requirement] = ()
    """Rules that are checked inside the transaction, and hold against concurrent writers."""
    steps: Many[WriteStep] = ()
    """Several changes, in order. The result is the rows of the last."""

    @classmethod
    def built_in(cls) -> Iterable[Definition]:
        yield TableEditor(kind="write", name=TABLE_EDITOR)

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace,
            self._run,
            writes=True,
            shows_its_changes=True,
            tailor=self._tailor,
            columns=self._columns,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        for key in ChangeSettings.model_fields if self.steps else ():
            if key in self.model_fields_set:
                report.at(key).error(f"With `steps`, `{key}` belongs inside a step.")
        check_steps(self._located(report), self.inputs, workspace)
        last = self._changes[-1]
        if self.share and (last.each is not None or last.expect not in ("one", 1)):
            report.at("share").error(
                "`share` needs one row, and this write may give several. Its last change can "
                "have no `each`, and no `expect` above one."
            )

    def only_creates(self, action: str) -> bool:
        return all(step.operation == "create" for step in self._changes)

    def source_used(self, workspace: Workspace) -> str:
        return workspace.get(Table, str(self._changes[0].table)).source

    def check_live(self, caller: Caller, report: Report) -> None:
        if (gate := gate_of(self._changes, caller)) is None:
            return
        if not (gate.database.source.holds_files or why_read_only(gate.database.source)):
            # `check` has reported those. Of a server, only the server itself can say.
            with report.at("table").catching():
                gate.database.require_usable()
                gate.database.require_writable()
        scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
        for position, requirement in enumerate(self.require):
            with report.at("require", position, "that").catching():
                rule = gate.language.expression(requirement.that)
                gate.rehearse(exp.select("1").where(rule), scope)
        rehearse_steps(self._located(report), caller.workspace, gate, scope)

    @property
    def _changes(self) -> tuple[ChangeSettings, ...]:
        return self.steps or (self,)

    def _located(self, report: Report) -> Located:
        steps: Located = [(step, report.at("steps", n)) for n, step in enumerate(self.steps)]
        return steps or [(self, report)]

    async def _run(self, context: Context, given: Json) -> Json:
        action = context.workspace.actions[self.name]
        work = partial(self._apply, context)
        return await write(context, action, given, str(self._changes[0].table), work)

    def _apply(self, caller: Caller, given: Json, changes: Changes) -> Json:
        inputs = caller.workspace.actions[self.name].inputs
        scope = changes.session.rewriter.scope.plus(given, inputs)
        # Before `require`, whose answer would tell something to a caller who may not write.
        self._insist_on_grants(caller)
        with naming_nothing_hidden(caller, self.name):
            self._insist_on_requirements(scope, changes)
            rows = self._apply_steps(scope, changes)
        if self.operation == "update" and rows and not changes.made:
            raise InputError(f"No new value was given for {self.table}, so nothing was written.")
        most = changes.session.database.source.max_rows
        columns = list(dict.fromkeys(name for row in rows for name in row))
        return capped(columns, ([row.get(name) for name in columns] for row in rows), most)

    def _insist_on_grants(self, caller: Caller) -> None:
        for step in self._changes:
            grants_through(caller.principal, str(step.table), step.needs_one_of, self.name)

    def _insist_on_requirements(self, scope: Scope, changes: Changes) -> None:
        for requirement in self.require:
            rule = bind_condition(changes.session.language.expression(requirement.that), scope)
            if not changes.holds(rule):
                raise Refused(requirement.else_, code="requirement_failed")

    def _apply_steps(self, scope: Scope, changes: Changes) -> list[Json]:
        rows: list[Json] = []
        for step in self._changes:
            rows = step.apply(changes, scope)
            if isinstance(step, WriteStep) and step.id:
                scope = scope.plus({step.id: rows[0] if step.gives_one_row else rows})
        return rows

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        try:
            self._insist_on_grants(caller)
        except Refused:
            return None
        return action

    def _columns(self, caller: Caller, given: Json) -> Columns:
        table = caller.workspace.get(Table, str(self._changes[-1].table))
        return table_columns(Gate(caller, table.source), table.name)
