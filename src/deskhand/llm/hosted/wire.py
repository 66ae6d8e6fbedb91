"""A request and its response as the trace shows them: whole, without an event for every token."""

import base64
import json
from collections.abc import Iterable
from typing import Any

from deskhand.core.values import Json
from deskhand.llm.messages import Image

_GROWING = {
    "arguments",
    "content",
    "input",
    "partial_json",
    "reasoning",
    "reasoning_content",
    "text",
    "thinking",
}
_LATEST_COUNTS = {"created", "obfuscation", "usage", "usageMetadata"}


class _Unlike(Exception):
    """Two events differ in more than their text."""


def wire(sent: bytes, received: bytes) -> Json:
    return {"request": _parsed(sent), "response": _response(received)}


def without_images(body: bytes, images: Iterable[Image]) -> bytes:
    for image in images:
        note = f"[{len(image.content):,} bytes left out]".encode()
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            body = body.replace(encode(image.content), note)
    return body


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body, parse_constant=str)
    except ValueError:
        return body.decode(errors="replace").strip()


def _response(body: bytes) -> Any:
    events = [_parsed(line[5:]) for line in body.splitlines() if line.startswith(b"data:")]
    if not events:
        return _parsed(body)
    # The Responses API ends its stream with the assembled reply.
    last = events[-1]
    if isinstance(last, dict) and isinstance(last.get("response"), dict):
        return last["response"]
    return _compacted(events)


def _compacted(events: list[Any]) -> list[Any]:
    kept = events[:1]
    for event in events[1:]:
        try:
            kept[-1] = _joined(kept[-1], event)
        except _Unlike:
            kept.append(event)
    return kept


def _joined(first: Any, second: Any, key: str = "") -> Any:
    if key in _LATEST_COUNTS:
        return second or first
    if key in _GROWING and isinstance(first, str) and isinstance(second, str):
        return first + second
    if isinstance(first, dict) and isinstance(second, dict):
        return _joined_objects(first, second)
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second) == 1:
        return [_joined(first[0], second[0])]
    if first != second:
        raise _Unlike
    return first


def _joined_objects(first: Json, second: Json) -> Json:
    # Whatever has a name starts a call, and two equal calls are still two.
    if first.keys() != second.keys() or second.get("name"):
        raise _Unlike
    return {key: _joined(first[key], second[key], key) for key in first}
