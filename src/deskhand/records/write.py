"""The `write` kind."""

from collections.abc import Iterable, Iterator
from functools import partial

from pydantic import Field
from sqlglot import exp

from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import Refused
from deskhand.core.principal import Operation
from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, Scope, is_attribute
from deskhand.core.settings import Many, Settings
from deskhand.core.types import OBJECT, Input
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.changes import Changes
from deskhand.data.commit import commit_once
from deskhand.data.gate import Gate
from deskhand.data.results import capped
from deskhand.data.sql.binding import bind_condition
from deskhand.data.table import Table
from deskhand.records.authored import naming_nothing_hidden
from deskhand.records.write_step import ITEM, ChangeSettings, WriteStep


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

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, writes=True, tailor=self._tailor)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        for key in ChangeSettings.model_fields if self.steps else ():
            if key in self.model_fields_set:
                report.at(key).error(f"With `steps`, `{key}` belongs inside a step.")
        sources = set()
        for step, at in self._located(report):
            step.check_keys(at)
            if step.table and workspace.expect(Table.namespace, step.table, at.at("table")):
                sources.add(workspace.get(Table, step.table).source)
        if len(sources) > 1:
            report.at("steps").error("A write is one transaction, so its tables share one source.")
        self._check_ids(report)

    def check_live(self, caller: Caller, report: Report) -> None:
        if not all(step.table for step in self._changes):
            return
        gate = Gate(caller, self._source(caller.workspace))
        scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
        for position, requirement in enumerate(self.require):
            with report.at("require", position, "that").catching():
                rule = gate.language.expression(requirement.that)
                gate.rehearse(exp.select("1").where(rule), scope)
        for step, at in self._located(report):
            if caller.workspace.get(Table, str(step.table)).source != gate.database.source.name:
                return
            step.rehearse(gate, scope, at)
            if isinstance(step, WriteStep) and step.id:
                scope = scope.plus({}, {step.id: _declaration_of_rows(gate, step)})

    @property
    def _changes(self) -> tuple[ChangeSettings, ...]:
        return self.steps or (self,)

    def _located(self, report: Report) -> Iterator[tuple[ChangeSettings, Report]]:
        for position, step in enumerate(self._changes):
            yield step, report.at("steps", position) if self.steps else report

    def _check_ids(self, report: Report) -> None:
        taken = {*self.inputs, *CLOCK_NAMES, ITEM}
        for position, step in enumerate(self.steps):
            if step.id and (
                step.id in taken or is_attribute(step.id) or not step.id.isidentifier()
            ):
                message = f"'{step.id}' is taken, or is not a name. Choose another id."
                report.at("steps", position, "id").error(message)
            taken.add(step.id or ITEM)

    def _source(self, workspace: Workspace) -> str:
        return workspace.get(Table, str(self._changes[0].table)).source

    async def _run(self, context: Context, given: Json) -> Json:
        source = self._source(context.workspace)
        scope = Gate(context, source).scope.plus(given, context.workspace.actions[self.name].inputs)
        # Before `require`, whose answer would tell something to a caller who may not write.
        if (step := self._step_not_granted(context)) is not None:
            who = context.principal.name
            raise Refused(
                f"{who} may not {step.operation} rows of {step.table} through {self.name}."
            )
        work = partial(self._apply, context, scope)
        return dict(await commit_once(context, source, self.name, work))

    def _apply(self, caller: Caller, scope: Scope, changes: Changes) -> Json:
        for requirement in self.require:
            rule = bind_condition(changes.session.language.expression(requirement.that), scope)
            if not changes.holds(rule):
                raise Refused(requirement.else_, code="requirement_failed")
        rows: list[Json] = []
        for step in self._changes:
            with naming_nothing_hidden(caller, self.name):
                rows = step.apply(changes, scope)
            if isinstance(step, WriteStep) and step.id:
                scope = scope.plus({step.id: rows[0] if step.gives_one_row and rows else rows})
        most = changes.session.database.source.max_rows
        columns = list(dict.fromkeys(name for row in rows for name in row))
        return capped(columns, ([row.get(name) for name in columns] for row in rows), most)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        return None if self._step_not_granted(caller) else action

    def _step_not_granted(self, caller: Caller) -> ChangeSettings | None:
        for step in self._changes:
            needed: list[Operation] = ["create", "update"]
            if step.operation is not None and step.operation != "upsert":
                needed = [step.operation]
            grants = [
                g for each in needed for g in caller.principal.grants_on(str(step.table), each)
            ]
            if not any(grant.via is None or self.name in grant.via for grant in grants):
                return step
        return None


def _declaration_of_rows(gate: Gate, step: WriteStep) -> Input:
    columns = gate.sight.view(str(step.table)).shape.columns
    fields = {name: Input(type=column.type) for name, column in columns.items()}
    return Input(type=OBJECT if step.gives_one_row else f"{OBJECT}[]", fields=fields)
