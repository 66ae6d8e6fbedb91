"""Makes the calls that a model decided on. What it can mend goes back to it; the rest is raised."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

from deskhand.agents.attached import ANSWER, with_files
from deskhand.agents.setup import AgentSetup
from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.calls.dispatch import checked_input
from deskhand.calls.resolving import Resolver, has_lookups
from deskhand.core.action import Action, Actions
from deskhand.core.context import Context
from deskhand.core.conversion import convert_callers_part
from deskhand.core.errors import (
    DeskhandError,
    InputError,
    QueryError,
    Refused,
    Rejected,
    shortened,
    suggestion,
)
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.values import Json, from_text, to_text
from deskhand.llm.messages import ToolCall

MOST_CALLS_A_STEP = 32

_done: ContextVar[tuple[tuple[str, Json], ...]] = ContextVar("done", default=())
"""The calls made for this message so far, by this agent and by those that led to it."""


def was_called_above(action: str) -> bool:
    return any(name == action for name, _ in _done.get())


class Calling:
    def __init__(self, context: Context, agent: AgentSetup, turn: Turn, tools: Actions) -> None:
        """`tools` are those that were on offer when the calls were decided on."""
        self._context, self._agent, self._turn, self._tools = context, agent, turn, tools
        self.outcomes: list[Outcome] = []

    async def make(self, calls: Sequence[ToolCall]) -> None:
        if len(calls) > MOST_CALLS_A_STEP:
            error = InputError(f"Make at most {MOST_CALLS_A_STEP} calls at once. None was made.")
            self.outcomes += [Outcome(call, None, {}, error=error) for call in calls]
            return
        for call in calls:
            # Two equal calls in one reply are meant. The same again later, or by a sibling, is not.
            children = [each for each in self.outcomes if each.is_delegated]
            token = _done.set((*_done.get(), *_calls_done([*self._turn.outcomes, *children])))
            try:
                self.outcomes.append(await self._outcome(call))
            finally:
                _done.reset(token)

    async def _outcome(self, call: ToolCall) -> Outcome:
        if (tool := self._tools.get(call.name)) is None:
            message = f"There is no action {shortened(call.name)} on offer."
            message += suggestion(call.name, self._tools)
            return Outcome(call, None, {}, error=InputError(message, code="unknown_action"))
        given: Json = {}
        try:
            given = {"message": self._turn.request} if tool.kind == AGENT else _arguments(call)
            return await self._made(call, tool, given)
        except DeskhandError as error:
            if not _model_can_respond(error) or (tool.kind == AGENT and error.code != "repeated"):
                raise
            return Outcome(call, tool, given, error=error)

    async def _made(self, call: ToolCall, tool: Action, given: Json) -> Outcome:
        action, agent = self._context.workspace.actions[tool.name], self._agent
        _refuse_repeated_write(tool, given)
        complete = given
        if action.kind != AGENT or agent.files_are_new:
            complete = with_files(action, given, agent.files, are_new=agent.files_are_new)
        with_keys, labels = await self._looked_up(action, complete)
        _refuse_repeated_write(action, with_keys)
        output = await self._call(action, with_keys)
        return Outcome(call, tool, given, output, labels=labels, with_keys=with_keys)

    async def _looked_up(self, action: Action, given: Json) -> tuple[Json, dict[str, str]]:
        """Before the call, so that a write is known as a repeat however its names are spelt."""
        if not has_lookups(action.inputs):
            return given, {}
        resolver = Resolver(self._context, action.inputs, opens_files=False)
        return await resolver.resolve(checked_input(action, given)), resolver.labels

    async def _call(self, action: Action, given: Json) -> Json:
        if action.owner != ATTACHED_FILE:
            return await self._context.call(action.name, given)
        # Whoever may ask an agent may have it read their own files, with the agent's model.
        model = {"model": self._agent.model} if action.name == ANSWER else {}
        return await self._context.use(action.name, given | model)


def _arguments(call: ToolCall) -> Json:
    given = from_text(call.arguments.strip() or "{}", "The input")
    if given is not None and given != "" and not isinstance(given, dict):
        raise InputError(f"The input must be a JSON object, not {shortened(given)}.")
    return given or {}


def _calls_done(outcomes: Sequence[Outcome]) -> Iterator[tuple[str, Json]]:
    for outcome in (each for each in outcomes if not each.error):
        yield outcome.call.name, outcome.given
        yield outcome.call.name, outcome.with_keys
        for inner in outcome.output["calls"] if outcome.is_delegated else ():
            if inner["status"] == "done":
                yield inner["action"], inner["input"]


def _refuse_repeated_write(tool: Action, given: Json) -> None:
    earlier = [each for name, each in _done.get() if name == tool.name and tool.writes]
    if earlier and _meaning(tool, given) in [_meaning(tool, each) for each in earlier]:
        raise InputError("That has been done already, and was not done again.", code="repeated")


def _meaning(tool: Action, given: Json) -> Any:
    """The same for two inputs that differ only in spelling, such as 3 and "3.0"."""
    try:
        return from_text(to_text(convert_callers_part(tool.inputs, given)).casefold(), "The input")
    except InputError:
        return given


def _model_can_respond(error: DeskhandError) -> bool:
    is_expected = isinstance(error, InputError | QueryError | Refused | Rejected)
    return is_expected or error.code == "action_failed"
