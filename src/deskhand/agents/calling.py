"""Makes the calls that a model decided on. What it can mend goes back to it; the rest is raised."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.action import Action, Actions
from deskhand.core.context import Context
from deskhand.core.conversion import convert_callers_part
from deskhand.core.errors import (
    DeskhandError,
    InputError,
    QueryError,
    Refused,
    shortened,
    suggestion,
)
from deskhand.core.values import Json, from_text, to_text
from deskhand.llm.messages import ToolCall

MOST_CALLS_A_STEP = 32

_done: ContextVar[tuple[tuple[str, Json], ...]] = ContextVar("done", default=())
"""The calls made for this message so far, by this agent and by those that led to it."""


async def make_calls(
    context: Context, tools: Actions, turn: Turn, calls: Sequence[ToolCall]
) -> list[Outcome]:
    if len(calls) > MOST_CALLS_A_STEP:
        error = InputError(f"Make at most {MOST_CALLS_A_STEP} calls at once. None was made.")
        return [Outcome(call, {}, error=error) for call in calls]
    outcomes: list[Outcome] = []
    for call in calls:
        # Two equal calls in one reply are meant. The same again later, or by a sibling, is not.
        children = [each for each in outcomes if _is_agent(tools, each.call)]
        token = _done.set((*_done.get(), *_calls_done(tools, [*turn.outcomes, *children])))
        try:
            outcomes.append(await _make_call(context, tools, turn, call))
        finally:
            _done.reset(token)
    return outcomes


async def _make_call(context: Context, tools: Actions, turn: Turn, call: ToolCall) -> Outcome:
    given: Json = {}
    try:
        if call.name not in tools:
            message = f"There is no action {shortened(call.name)} on offer."
            raise InputError(message + suggestion(call.name, tools), code="unknown_action")
        given = {"message": turn.request} if _is_agent(tools, call) else _arguments(call)
        _refuse_repeated_write(tools[call.name], given)
        return Outcome(call, given, await context.call(call.name, given))
    except DeskhandError as error:
        if not _model_can_respond(error) or (_is_agent(tools, call) and error.code != "repeated"):
            raise
        return Outcome(call, given, error=error)


def _is_agent(tools: Actions, call: ToolCall) -> bool:
    return call.name in tools and tools[call.name].kind == AGENT


def _arguments(call: ToolCall) -> Json:
    given = from_text(call.arguments.strip() or "{}", "The input")
    if given is not None and given != "" and not isinstance(given, dict):
        raise InputError(f"The input must be a JSON object, not {shortened(given)}.")
    return given or {}


def _calls_done(tools: Actions, outcomes: Sequence[Outcome]) -> Iterator[tuple[str, Json]]:
    for outcome in (each for each in outcomes if not each.error):
        yield outcome.call.name, outcome.given
        for inner in outcome.output["calls"] if _is_agent(tools, outcome.call) else ():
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
    return isinstance(error, InputError | QueryError | Refused) or error.code == "action_failed"
