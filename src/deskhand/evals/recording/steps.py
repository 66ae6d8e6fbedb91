"""What a replay needs from a run's steps: answers, stubs and the models' replies."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from deskhand.core.context import LOOKUP, MODEL, PAUSE, REHEARSAL
from deskhand.core.values import Json, to_text
from deskhand.core.workspace import Workspace
from deskhand.evals.models import digest_of
from deskhand.evals.outcome import is_a_call
from deskhand.evals.outside import is_a_service, is_unknown_code

_BEFORE_THE_WORK = (LOOKUP, PAUSE, REHEARSAL)


class Steps:
    def __init__(self, workspace: Workspace, steps: Sequence[Json]) -> None:
        self._workspace = workspace
        self._played = list(self._those_played(steps))

    def answers(self, user: str) -> list[Json]:
        """An answer that held for several pauses was given once."""
        given = {
            step["output"]["at"]: step
            for step in self._played
            if step["kind"] == PAUSE and step["status"] == "done" and step["output"].get("by")
            if step["name"] in ("question", "choice", "approval", "task")
        }
        return [_answer(step["name"], step["output"], user) for _, step in sorted(given.items())]

    def stubs(self) -> list[Json]:
        ended = (each for each in self._played if each["status"] in ("done", "failed"))
        return [
            {"action": each["name"]}
            | ({"error": each["error"]["message"]} if each["error"] else {"output": each["output"]})
            for each in ended
            if self._gets_a_stub(each)
        ]

    def untrusted(self) -> list[str]:
        """Code that used its handle. A stub would leave out all that it did with it."""
        calls = (each for each in self._played if is_a_call(self._workspace, each))
        actions = (self._workspace.actions[s["name"]] for s in calls if not self._gets_a_stub(s))
        return [each.owner for each in actions if is_unknown_code(self._workspace, each)]

    def model_calls(self) -> list[Json]:
        return [each for each in self._played if each["kind"] == MODEL and each["status"] == "done"]

    def _those_played(self, steps: Sequence[Json]) -> Iterator[Json]:
        for step in steps:
            yield step
            inner = step["steps"]
            if self._gets_a_stub(step):
                inner = [each for each in inner if self._comes_first(each, step)]
            yield from self._those_played(inner)

    def _gets_a_stub(self, step: Json) -> bool:
        if not is_a_call(self._workspace, step):
            return False
        action = self._workspace.actions[step["name"]]
        has_no_handle = all(self._comes_first(each, step) for each in step["steps"])
        is_plain_code = is_unknown_code(self._workspace, action) and has_no_handle
        return is_plain_code or is_a_service(self._workspace, action)

    def _comes_first(self, inner: Json, call: Json) -> bool:
        """Whether it is a part of the way to an action's work, which a stub leaves as it is."""
        if inner["kind"] == PAUSE:
            return bool(inner["name"] == "approval")
        before = self._workspace.actions[call["name"]].before
        return inner["kind"] in _BEFORE_THE_WORK or inner["name"] == before


def replay_of(model_calls: Sequence[Json]) -> Json:
    decodings = [each["input"].get("decoding", "native") for each in model_calls]
    replies = [
        _reply(step) | ({"decoding": own} if own != decodings[0] else {})
        for step, own in zip(model_calls, decodings, strict=True)
    ]
    messages = (message for each in model_calls for message in each["input"]["messages"])
    vision = {"vision": True} if any(each.get("images") for each in messages) else {}
    return {"decoding": decodings[0], **vision, "replies": replies}


def _reply(step: Json) -> Json:
    calls = [
        {"action": each["name"], "input": _arguments(each.get("arguments", "{}"))}
        for each in step["output"].get("calls", ())
    ]
    said = {"text": step["output"].get("text"), "calls": calls, "to": digest_of(step["input"])}
    return {key: value for key, value in said.items() if value}


def _arguments(text: str) -> Any:
    """As an object where that loses nothing, such as a decimal's last digits."""
    with suppress(ValueError, RecursionError):
        given = json.loads(text)
        if isinstance(given, dict) and to_text(given).replace(" ", "") == text.replace(" ", ""):
            return given
    return text


def _answer(pause: str, given: Json, user: str) -> Json:
    by = {"by": given["by"]} if given["by"] != user else {}
    if pause == "choice":
        return {"choose": "none" if given["choose"] is None else given["choose"]} | by
    if pause == "question":
        return ({"text": given["text"]} if given["text"] else {"approve": False}) | by
    if pause == "task":
        said = {"values": given["values"]} if given["values"] else {}
        said = said or {"approve": given["values"] is not None}
    else:
        said = {"approve": given["approve"]}
    return said | ({"text": given["text"]} if given.get("text") else {}) | by
