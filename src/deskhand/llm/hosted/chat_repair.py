"""Turns what compatible servers really send into the Chat Completions that the SDK expects."""

import json
import re
from collections.abc import AsyncIterator

from pydantic_ai.exceptions import ModelAPIError

from deskhand.core.values import Json
from deskhand.llm.hosted.call_fragments import CallFragments

_DONE = b"[DONE]"
_LEADING_THOUGHT = re.compile(r"\s*<think>(.*?)</think>\s*(.*)", re.DOTALL)
_GAVE_UP = {"abort", "aborted", "error", "insufficient_system_resource", "network_error"}
_STOPPED_EARLY = {
    "content_filter": "content_filter",
    "length": "length",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "model_length": "length",
    "sensitive": "content_filter",
}


async def as_completion(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    completion = json.loads(b"".join([piece async for piece in body]))
    yield json.dumps(_completed(completion)).encode()


async def as_stream(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Text passes as it comes. Calls are held back, and follow whole with the finish reason."""
    ending = _Ending()
    async for payload in _payloads(body):
        if payload == _DONE:
            ending.note_done()
            break
        yield _event(ending.take_from(json.loads(payload)))
    if ending.reason and ending.reason not in _GAVE_UP:
        yield _event(ending.chunk())


class _Ending:
    """The calls and the finish reason of a stream."""

    def __init__(self) -> None:
        self._calls = CallFragments()
        self.reason: str | None = None

    def take_from(self, chunk: Json) -> Json:
        for choice in chunk.get("choices") or []:
            self.reason = choice.pop("finish_reason", None) or self.reason
            for fragment in (choice.get("delta") or {}).pop("tool_calls", None) or []:
                self._calls.add(fragment)
        return chunk

    def note_done(self) -> None:
        # Some servers give no finish reason, but a proxy also says [DONE] after losing its source.
        if not self.reason and self._calls.look_finished():
            self.reason = "stop"

    def chunk(self) -> Json:
        delta = {"tool_calls": self._calls.assembled()}
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": _standard(self.reason)}]}


async def _payloads(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each event. A plain JSON body counts as a stream of one."""
    lines = _lines(body)
    async for line in lines:
        if line.lstrip().startswith(b"{"):
            whole = line + b"".join([rest async for rest in lines])
            yield json.dumps(_as_chunk(json.loads(whole))).encode()
        elif line.startswith(b"data:") and _is_whole(line):
            yield line[5:].strip()


async def _lines(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    pending: list[bytes] = []
    async for piece in body:
        *endings, rest = piece.split(b"\n")
        for ending in endings:
            yield b"".join([*pending, ending, b"\n"])
            pending = []
        pending.append(rest)
    yield b"".join(pending)


def _is_whole(data_line: bytes) -> bool:
    """The last line may lack its line end, or be cut off."""
    payload = data_line[5:].strip()
    try:
        json.loads(payload)
    except ValueError:
        return payload == _DONE or (bool(payload) and data_line.endswith(b"\n"))
    return True


def _as_chunk(completion: Json) -> Json:
    chunk = _completed(completion)
    for choice in chunk["choices"]:
        choice["delta"] = choice.pop("message")
    return chunk


def _completed(completion: Json) -> Json:
    """With the fields that servers leave out and the SDK requires."""
    if completion.get("error"):
        raise ModelAPIError("", "An error under status 200.", body=completion, in_stream=True)
    choice = completion["choices"][0]
    if choice.get("finish_reason") in _GAVE_UP:
        raise ValueError("The server gave up on the reply.")
    calls = CallFragments()
    for index, call in enumerate(choice["message"].get("tool_calls") or []):
        calls.add({**call, "index": index})
    message = {
        **_with_thought_apart(choice["message"]),
        "role": "assistant",
        "tool_calls": calls.assembled(),
    }
    reason = _standard(choice.get("finish_reason"))
    return {
        "id": completion.get("id") or "",
        "object": "chat.completion",
        "model": completion.get("model") or "",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": _usage(completion.get("usage") or {}),
    }


def _with_thought_apart(message: Json) -> Json:
    content = message.get("content")
    found = _LEADING_THOUGHT.fullmatch(content) if isinstance(content, str) else None
    return {**message, "reasoning_content": found[1], "content": found[2]} if found else message


def _usage(usage: Json) -> Json:
    counts = ("prompt_tokens", "completion_tokens", "total_tokens")
    return {**usage, **{name: usage.get(name) or 0 for name in counts}}


def _standard(reason: str | None) -> str:
    return _STOPPED_EARLY.get(reason or "", "stop")


def _event(chunk: Json) -> bytes:
    return f"data: {json.dumps(chunk)}\n\n".encode()
