"""Makes the calls that a model decided on. What it can mend goes back to it; the rest is raised."""

from collections.abc import Sequence

from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.action import Action, Actions
from deskhand.core.context import Context
from deskhand.core.errors import (
    DeskhandError,
    InputError,
    QueryError,
    Refused,
    shortened,
    suggestion,
)
from deskhand.core.values import Json, from_text
from deskhand.llm.messages import ToolCall

MOST_CALLS_A_STEP = 32


async def make_calls(
    context: Context, tools: Actions, turn: Turn, calls: Sequence[ToolCall]
) -> list[Outcome]:
    if len(calls) > MOST_CALLS_A_STEP:
        error = InputError(f"Make at most {MOST_CALLS_A_STEP} calls at once. None was made.")
        return [Outcome(call, {}, error=error) for call in calls]
    return [await _make_call(context, tools, turn, call) for call in calls]


async def _make_call(context: Context, tools: Actions, turn: Turn, call: ToolCall) -> Outcome:
    given: Json = {}
    tool = tools.get(call.name)
    try:
        if tool is None:
            message = f"There is no action {shortened(call.name)} on offer."
            raise InputError(message + suggestion(call.name, tools), code="unknown_action")
        given = {"message": turn.request} if tool.kind == AGENT else _arguments(call)
        _refuse_repeated_write(tool, given, turn)
        return Outcome(call, given, await context.call(call.name, given))
    except DeskhandError as error:
        if not _model_can_respond(error) or (tool and tool.kind == AGENT):
            raise
        return Outcome(call, given, error=error)


def _arguments(call: ToolCall) -> Json:
    given = from_text(call.arguments.strip() or "{}", "The input")
    if given is not None and given != "" and not isinstance(given, dict):
        raise InputError(f"The input must be a JSON object, not {shortened(given)}.")
    return given or {}


def _refuse_repeated_write(tool: Action, given: Json, turn: Turn) -> None:
    done = ((each.call.name, each.given) for each in turn.outcomes if not each.error)
    if tool.writes and (tool.name, given) in done:
        raise InputError("That has been done already, and was not done again.", code="repeated")


def _model_can_respond(error: DeskhandError) -> bool:
    return isinstance(error, InputError | QueryError | Refused) or error.code == "action_failed"
