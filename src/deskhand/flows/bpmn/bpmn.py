"""The `bpmn` kind."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec

from deskhand.core.action import Action
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, DeskhandError, suggestion
from deskhand.core.extras import how_to_install
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.flows.bpmn.checking import NodeChecks
from deskhand.flows.bpmn.model import Model
from deskhand.flows.bpmn.plan import Plan
from deskhand.flows.bpmn.process import Process, candidates
from deskhand.flows.bpmn.references import check_references
from deskhand.flows.bpmn.support import check_support
from deskhand.flows.diagrams.definition import Drawn
from deskhand.flows.diagrams.xml import reporting
from deskhand.flows.foresight import Foresight
from deskhand.flows.rights import insist_on_rights
from deskhand.flows.step import Step

NO_ENGINE = f"BPMN needs SpiffWorkflow. {how_to_install('bpmn')}"


class Bpmn(Drawn, WithInputs):
    """Runs a BPMN 2.0 process. A `.bpmn` file is one by itself, under the file's name."""

    file_suffixes = (".bpmn", ".bpmn2", ".bpmn20.xml", ".bpmn.xml")

    inputs: dict[str, Input] = {}
    """The inputs, by name. By default, the variables that the first conditions read."""
    process: str | None = None
    """The id of the process to run, where the file has several."""
    start: str | None = None
    """The id of the start event to begin at, where the process has several."""
    tasks: Many[Step] = ()
    """What tasks and events do. Each is a workflow's step, whose `id` is the element's."""
    conditions: dict[str, str] = {}
    """SQL in place of the diagram's conditions, by the id of a flow or of an activity that
    repeats."""
    roles: dict[str, str] = {}
    """The role for each lane or candidate group that is not named like one."""

    @cached_property
    def model(self) -> Model:
        return Model(self.diagram)

    @cached_property
    def chosen(self) -> Process:
        bodies = self.model.processes if self.process else candidates(self.model)
        ids = [each.element.get("id", "") for each in bodies]
        if self.process and self.process not in ids:
            raise DefinitionError(
                f"{self.file} has no process '{self.process}'.{suggestion(self.process, ids)}"
            )
        body = bodies[ids.index(self.process)] if self.process else next(iter(bodies), None)
        if body is None or not body.nodes:
            raise self.diagram.error_at(self.diagram.root, "There is no process to run.")
        bindings = {step.id: step for step in self.tasks}
        return Process(self.model, body, self.start, bindings, self.conditions)

    @property
    def process_id(self) -> str | None:
        """The name by which other files' call activities know it."""
        with suppress(DefinitionError):
            return self.chosen.body.element.get("id")
        return None

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        with suppress(DefinitionError):
            return self._plan(workspace).inputs
        return self.inputs

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        plan = self._plan(workspace)
        yield self.build_action(
            workspace,
            self._run,
            description=self.description or plan.process.description,
            writes=True,
            uses=plan.actions_used(),
            tailor=self._tailor,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        with report.at("process").catching(), reporting(report):
            plan = self._plan(workspace)
            check_references(plan, self.tasks, report, is_named=self.process is not None)
            check_support(plan.process, report)
            self._check_nodes(plan, None, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        if find_spec("SpiffWorkflow") is None:
            report.error(NO_ENGINE)
        with suppress(DefinitionError):
            self._check_nodes(self._plan(caller.workspace), caller, report)

    def _check_nodes(self, plan: Plan, caller: Caller | None, report: Report) -> None:
        declared = expanded(plan.inputs, plan.workspace)
        sight = Foresight(plan.workspace, declared, caller, within=(self.name,))
        positions = {step.id: position for position, step in enumerate(self.tasks)}
        NodeChecks(plan, sight, report).run(positions)

    def _plan(self, workspace: Workspace) -> Plan:
        written = self.inputs if "inputs" in self.model_fields_set else None
        return Plan(self.name, self.chosen, workspace, written, self.roles)

    async def _run(self, context: Context, given: Json) -> Json:
        if find_spec("SpiffWorkflow") is None:
            raise DefinitionError(NO_ENGINE)
        from deskhand.flows.bpmn.running import run_process

        async def look_ahead(note: Context) -> Json:
            self._insist_on_rights(note)
            return {}

        await context.step(NOTE, "rights", {}, look_ahead)
        return await run_process(context, self._plan(context.workspace), given)

    def _insist_on_rights(self, caller: Caller) -> None:
        insist_on_rights(caller, [*self._plan(caller.workspace).unavoidable_steps()], self.name)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        try:
            self._insist_on_rights(caller)
        except DeskhandError:
            return None
        return action
