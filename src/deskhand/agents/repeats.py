"""Knows a call that has been made for this message already."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from typing import Any

from deskhand.agents.turn import Outcome
from deskhand.core.action import Action
from deskhand.core.conversion import convert_callers_part
from deskhand.core.errors import InputError, Rejected
from deskhand.core.values import Json, from_text, to_text

_MOST_EQUAL_READS = 2
_SAID = {
    "done": "That has been done already, and was not done again.",
    "rejected": "That has been declined already, and was not asked again.",
}
_HAD_IT = "That agent has had this request already, and was not asked again."


class Repeated(InputError):
    code = "repeated"

    def __init__(self, earlier: Json) -> None:
        self.was_done = earlier["status"] == "done"
        self.outcome: Outcome | None = earlier.get("outcome")
        """None where a child made the call."""
        # An agent that has answered may have declined, so nothing is said to be done.
        is_an_agents = self.outcome is not None and self.outcome.is_delegated
        super().__init__(_HAD_IT if is_an_agents else _SAID[earlier["status"]])


_made: ContextVar[tuple[Json, ...]] = ContextVar("made", default=())
"""The calls for this message so far, by this agent and by those that led to it."""


@contextmanager
def remembering(outcomes: Sequence[Outcome]) -> Iterator[None]:
    token = _made.set((*_made.get(), *_calls_in(outcomes)))
    try:
        yield
    finally:
        _made.reset(token)


def was_called_above(action: str) -> bool:
    return any(each["action"] == action and each["status"] == "done" for each in _made.get())


def answered_above() -> tuple[str, Json] | None:
    """The part of this message that another agent had last, and its answer."""
    outcomes = (each["outcome"] for each in reversed(_made.get()) if "outcome" in each)
    last = next((each for each in outcomes if not each.was_passed_back), None)
    is_childs = last is not None and last.is_delegated and "message" in last.given
    return (last.given["message"], last.output) if last and is_childs else None


def refuse_repeated_write(action: Action, given: Json, shared: Json) -> None:
    """With other shared values, the same input is another write."""
    for each in _made.get() if action.writes else ():
        is_alike = each["action"] == action.name and each.get("shared", shared) == shared
        if is_alike and _meaning(action, each["input"]) == _meaning(action, given):
            raise Repeated(each)


def refuse_going_in_circles(tool: Action, given: Json, outcomes: Sequence[Outcome]) -> None:
    """After a write, or a call that shares a value, the same read may give something new."""
    done = (each for each in reversed(outcomes) if not each.error)
    since = takewhile(lambda each: not each.action.writes and not each.action.share, done)
    if sum(each.tool == tool and each.given == given for each in since) >= _MOST_EQUAL_READS:
        raise InputError(
            "You have this result already, so the call was not made again. Answer from it, or do "
            "something else.",
            code="repeated",
        )


def _calls_in(outcomes: Sequence[Outcome]) -> Iterator[Json]:
    for each in outcomes:
        if each.error is None or isinstance(each.error, Rejected):
            status = "rejected" if each.error else "done"
            call: Json = {"action": each.action_name, "status": status, "shared": each.shared}
            call["outcome"] = each
            yield from (call | {"input": given} for given in (each.given, each.with_keys))
        inner = each.output["calls"] if each.is_delegated else ()
        for call in (call for call in inner if call["status"] in _SAID):
            yield from (call, call | {"input": call.get("with_keys", call["input"])})


def _meaning(action: Action, given: Json) -> Any:
    """The same for two inputs that differ only in spelling, such as 3 and "3.0"."""
    try:
        return from_text(to_text(convert_callers_part(action.inputs, given)).casefold(), "Input")
    except InputError:
        return given
