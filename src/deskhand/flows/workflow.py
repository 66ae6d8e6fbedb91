"""The `workflow` kind."""

from collections.abc import Iterable
from dataclasses import replace

from deskhand.core.action import Action
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import ACTION, WithInputs
from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Document, Report
from deskhand.core.settings import Many
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.flows.checking import check_steps
from deskhand.flows.foresight import Foresight, Shape
from deskhand.flows.rights import insist_on_rights
from deskhand.flows.running import run_steps
from deskhand.flows.scope import Flow
from deskhand.flows.step import Step, every_step
from deskhand.flows.steps.asking import sendings_of
from deskhand.llm.sending import Sending

_CHANGE_SOMETHING = ("ask", "queue", "evaluate", "save", "task", "notify")


class Workflow(WithInputs):
    """Takes steps in order, and outlasts crashes and waits. Its output is the last step's."""

    steps: Many[Step]
    """What to do."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        used = (step.action for step in every_step(self.steps))
        yield self.build_action(
            workspace,
            self._run,
            writes=self._writes(workspace, ()),
            uses=tuple(dict.fromkeys(filter(None, used))),
            tailor=self._tailor,
        )

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        return sendings_of(self.steps, workspace)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        if not self.steps:
            report.at("steps").error("A workflow needs a step.")
        self._check_steps(Foresight(workspace), report)

    def check_live(self, caller: Caller, report: Report) -> None:
        self._check_steps(Foresight(caller.workspace, caller=caller), report)

    def foresee(self, sight: Foresight) -> Shape:
        """What it gives to a workflow that calls it."""
        own = Foresight(sight.workspace, caller=sight.caller, within=sight.within)
        return self._check_steps(own, Report(Document("", None), []))

    def _check_steps(self, sight: Foresight, report: Report) -> Shape:
        declared = expanded(self.inputs, sight.workspace)
        sight = replace(sight, declared=declared, within=(*sight.within, self.name))
        return check_steps(self.steps, sight, report.at("steps"))

    def _writes(self, workspace: Workspace, within: tuple[str, ...]) -> bool:
        return self.name not in within and any(
            step.type in _CHANGE_SOMETHING
            or _is_a_write(step.call, workspace, (*within, self.name))
            for step in every_step(self.steps)
        )

    async def _run(self, context: Context, given: Json) -> Json:
        async def look_ahead(note: Context) -> Json:
            insist_on_rights(note, self.steps, self.name)
            return {}

        await context.step(NOTE, "rights", {}, look_ahead)
        declared = context.workspace.actions[self.name].inputs
        return await run_steps(context, self.steps, Flow(self.name, given, declared))

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        try:
            insist_on_rights(caller, self.steps, self.name)
        except DeskhandError:
            return None
        return action


def _is_a_write(name: str | None, workspace: Workspace, within: tuple[str, ...]) -> bool:
    """The workspace's list of actions is still being made, so the definition is asked."""
    if name is None or (owner := name.partition(".")[0]) not in workspace.names(ACTION):
        return False
    try:
        if isinstance(definition := workspace.named(ACTION, owner), Workflow):
            return definition._writes(workspace, within)
        return any(each.writes for each in definition.offers(workspace) if each.name == name)
    except DeskhandError:
        return True
