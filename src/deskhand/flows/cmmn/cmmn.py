"""The `cmmn` kind."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from deskhand.core.action import Action
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.flows.cases.case import Case
from deskhand.flows.cases.checks import sight_in
from deskhand.flows.cases.draft import Draft
from deskhand.flows.cases.operations import event_action, plainly
from deskhand.flows.cases.stored import Instance, Work
from deskhand.flows.cmmn import driving
from deskhand.flows.cmmn.checking import check_plan
from deskhand.flows.cmmn.model import Model
from deskhand.flows.cmmn.plan import Plan
from deskhand.flows.diagrams.definition import Drawn
from deskhand.flows.diagrams.xml import reporting
from deskhand.flows.foresight import Foresight
from deskhand.flows.step import Step

_ITEM = {"item": Input(description="The plan item's name or id.", min=1, max=1000)}
_STAGE = {"item": Input(description="The stage. By default, the whole case.", required=False)}
_BY_HAND = (
    ("start", "Starts an enabled task or stage of", _ITEM, driving.start, False),
    ("occur", "Makes an event occur in", _ITEM, driving.occur, False),
    ("skip", "Leaves out an optional task or stage of", _ITEM, driving.skip, True),
    ("complete", "Completes a stage, or the whole, of", _STAGE, driving.complete, True),
)


class Cmmn(Drawn, Case):
    """A case whose plan is a CMMN 1.1 file. A `.cmmn` file is one by itself, under the file's name.
    Besides a case's operations it offers `NAME.start`, `.occur`, `.skip` and `.complete`."""

    file_suffixes = (".cmmn", ".cmmn.xml", ".cmmn11.xml")

    case: str | None = None
    """The id of the case to run, where the file has several."""
    tasks: Many[Step] = ()
    """What tasks and event listeners do. Each is a workflow's step, whose `id` is that of the plan
    item or of its definition."""
    conditions: dict[str, str] = {}
    """SQL in place of the file's conditions, by the id of a sentry or a rule."""
    roles: dict[str, str] = {}
    """The role for each performer or candidate group that is not named like one."""

    @cached_property
    def model(self) -> Model:
        return Model(self.diagram, self.case)

    def plan(self, workspace: Workspace) -> Plan:
        return _plan_of(self.name, workspace)

    def declared_variables(self, workspace: Workspace) -> Inputs:
        return self.plan(workspace).variables

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield from super().offers(workspace)
        for name, about, inputs, change, is_guarded in _BY_HAND:
            react = plainly(change)
            yield event_action(self, name, about, inputs, name, react, administrative=is_guarded)

    def check_with(self, sight: Foresight, report: Report) -> None:
        with report.at("case").catching(), reporting(report):
            check_plan(self.plan(sight.workspace), sight_in(self, sight), report)
            super().check_with(sight, report)

    def outer_steps(self, workspace: Workspace) -> list[Step]:
        return [*super().outer_steps(workspace), *self.plan(workspace).outlines.values()]

    def steps_of(self, work: Work, workspace: Workspace) -> tuple[Sequence[Step], Inputs]:
        if (item := self.model.items.get(work.name)) is None:
            return super().steps_of(work, workspace)
        return self.plan(workspace).work_of(item, work.given["inputs"][driving.ROLES]), {}

    def finish(self, draft: Draft, work: Work, outputs: Mapping[str, Json]) -> None:
        if work.name in self.model.items:
            driving.finish(draft, work, outputs)
        else:
            super().finish(draft, work, outputs)

    def move_on(self, draft: Draft) -> None:
        driving.move_on(draft)

    def standing(self, case: Instance) -> Json:
        lives = [each for each in case.progress.get(driving.LIVES, ()) if not each["is_spare"]]
        return {"plan": [self._shown(each) for each in lives]}

    def _shown(self, life: Json) -> Json:
        item = self.model.items[life["item"]]
        about = {"item": item.id, "name": item.title, "type": item.type, "state": life["state"]}
        return about | {"required": life["is_required"], "run": life["run"]}


@lru_cache(maxsize=64)
def _plan_of(name: str, workspace: Workspace) -> Plan:
    return Plan(workspace.get(Cmmn, name), workspace)
