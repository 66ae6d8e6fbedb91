"""The `case` kind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import Field

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.declarations import expanded
from deskhand.core.definition import ACTION, WithInputs
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.flows.cases.checks import check_case
from deskhand.flows.cases.dispatching import carry_out_what_is_due
from deskhand.flows.cases.draft import Draft
from deskhand.flows.cases.evaluating import own_flow
from deskhand.flows.cases.intent import Access, CaseVariable, Intent
from deskhand.flows.cases.line import keep_lines_moving
from deskhand.flows.cases.names import as_a_variable
from deskhand.flows.cases.operations import open_case, operations_of
from deskhand.flows.cases.stored import Instance, Work
from deskhand.flows.cases.veil import Veil
from deskhand.flows.foresight import Foresight
from deskhand.flows.step import Step, every_step
from deskhand.llm.alias import models_for
from deskhand.llm.sending import Sending
from deskhand.runs.state import State


class Case(WithInputs):
    """A matter that stays open, with variables, documents, tasks and a chat. Calling it opens one,
    whose first variables are the inputs. At each message or document an orchestrator decides which
    intents apply. It offers `NAME.message`, `.add_document`, `.evaluate`, `.set`, `.show`, `.list`,
    `.document` and `.close`."""

    variables: dict[str, CaseVariable] = {}
    """Its other variables, which intents set."""
    editable: Many[str] = ()
    """The variables that `NAME.set` may change. Admin may change any."""
    intents: Many[Intent] = ()
    """What a case may come to need."""
    orchestrator: str | None = None
    """The agent whose model, persona and skills decide. By default, the model `standard`."""
    allowed: Many[str] | None = None
    """Patterns of the only variables that a model sees, such as `order` or `customer.*`."""
    blocked: Many[str] = ()
    """Patterns of the variables that no model sees, even where they are allowed."""
    memory: int = Field(3, ge=0, le=1000)
    """How many earlier exchanges the orchestrator is given."""
    access: Many[Access] = ()
    """Who has access to a case, besides its opener and admin."""
    as_: str | None = Field(None, alias="as")
    """The user as whom its work runs. By default, the user whose event started the work."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"allowed", "blocked", "as"}

    @property
    def veil(self) -> Veil:
        return Veil(self.allowed, self.blocked)

    def declared_variables(self, workspace: Workspace) -> Inputs:
        whole = expanded({**self.inputs, **self.variables}, workspace)
        return {name: as_a_variable(each) for name, each in whole.items()}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, partial(open_case, self), writes=True)
        yield from operations_of(self, workspace)

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        decider = workspace.named(ACTION, self.orchestrator) if self.orchestrator else None
        models = models_for(workspace, getattr(decider, "model", "standard"))
        data = ["The case's messages, and the names and types of its documents"]
        data += ["Its variables, but for the blocked ones"]
        asked = () if all(each.automatic for each in self.intents) else models
        yield Sending("language", asked, data, uses=self.actions_used(workspace))

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        self.check_with(Foresight(workspace), report)

    def check_live(self, caller: Caller, report: Report) -> None:
        self.check_with(Foresight(caller.workspace, caller=caller), report)

    def check_with(self, sight: Foresight, report: Report) -> None:
        check_case(self, sight, report)

    @classmethod
    def attend_all(cls, admin: Caller, *, thorough: bool) -> None:
        if cls is Case:  # It sees to the cases of the kinds that are built on it, too.
            keep_lines_moving(admin.services[State])
            carry_out_what_is_due(admin.services)

    def actions_used(self, workspace: Workspace) -> tuple[str, ...]:
        called = (each.action for each in every_step(self.outer_steps(workspace)))
        return tuple(dict.fromkeys(filter(None, [self.orchestrator, *called])))

    def outer_steps(self, workspace: Workspace) -> list[Step]:
        """Of all its work, without the steps that are inside others."""
        return [step for each in self.intents for step in each.work]

    def steps_of(self, work: Work, workspace: Workspace) -> tuple[Sequence[Step], Inputs]:
        """With the inputs that they see."""
        intent = self._intent(work.name)
        return intent.work, intent.inputs

    def finish(self, draft: Draft, work: Work, outputs: Mapping[str, Json]) -> None:
        """What the end of some work does to the case."""
        if (intent := self._intent(work.name)).when_done:
            own = own_flow(draft, intent, work.given["inputs"])
            draft.apply(intent.when_done, replace(own, outputs=outputs))

    def move_on(self, draft: Draft) -> None:
        """For a kind with a plan: carry it on, after any change."""

    def standing(self, case: Instance) -> Json:
        """For a kind with a plan: what `NAME.show` says of it."""
        return {}

    def _intent(self, name: str) -> Intent:
        return next(each for each in self.intents if each.name == name)
