"""Keeps a case from changing anything outside its scratch copies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskhand.agents.answer import bare_answer
from deskhand.calls.dispatch import definition_of
from deskhand.calls.stand_ins import StandIns
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.errors import DeskhandError, Refused
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.evals.cases import Stub
from deskhand.evals.values import fits, shown

# These change only what the gate and the state hold. Any other package may change anything.
_CONFINED = ("agents", "flows", "forms", "ml", "prompts", "records", "search")


def is_a_service(workspace: Workspace, action: Action) -> bool:
    """Whether its work is a request to another system."""
    kind = definition_of(workspace, action).kind
    return kind in ("rest", "openapi", "graphql", "mcp_toolset", "external_agent", "image")


def is_unknown_code(workspace: Workspace, action: Action) -> bool:
    """Whether only its author knows where it writes."""
    definition = definition_of(workspace, action)
    top, _, rest = type(definition).__module__.partition(".")
    is_confined = top == "deskhand" and rest.partition(".")[0] in _CONFINED
    is_unknown = definition.kind == "python" or not is_confined
    return action.writes and is_unknown and not is_a_service(workspace, action)


class Outside(StandIns):
    def __init__(self, stubs: Sequence[Stub], trusted: Sequence[str], refusals: list[str]) -> None:
        self._stubs, self._trusted, self._refusals = stubs, trusted, refusals
        self._used: set[int] = set()

    def instead_of(self, caller: Caller, action: Action) -> Action:
        """Its grant, lookups and approval stay as they are."""
        if any(each.action == action.name for each in self._stubs):
            run = partial(self._stubbed, action)
        elif action.writes and is_a_service(caller.workspace, action):
            cause = "would change another system, so an eval does not call it. Give it a stub."
            run = partial(self._refused, f"{action.name} {cause}")
        elif is_unknown_code(caller.workspace, action) and action.owner not in self._trusted:
            cause = (
                "is code that may change anything, so an eval does not run it. Give it a stub, or "
                f"put {action.owner} under `trust` if it writes only through Deskhand."
            )
            run = partial(self._refused, f"{action.name} {cause}")
        else:
            return action
        return replace(action, run=run, shows_its_changes=False)

    async def _stubbed(self, action: Action, context: Context, given: Json) -> Json:
        """Each stub that fits is used once, in order, and the last from then on."""
        fitting = [
            position
            for position, each in enumerate(self._stubs)
            if each.action == action.name and fits(each.input, plain(given))
        ]
        if not fitting:
            cause = f"No stub of {action.name} is for the input {shown(given)}."
            return await self._refused(cause, context, given)
        self._used.add(chosen := next((n for n in fitting if n not in self._used), fitting[-1]))
        if (stub := self._stubs[chosen]).error is not None:
            raise DeskhandError(stub.error, code="action_failed")
        return (bare_answer("") if action.kind == "agent" else {}) | stub.output

    async def _refused(self, cause: str, context: Context, given: Json) -> Json:
        self._refusals.append(cause)
        raise Refused(cause, code="not_in_an_eval")
