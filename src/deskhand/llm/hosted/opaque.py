"""What a model wants back with its own turn: its thinking, signatures and item ids.

It is stored, so its form is ours and not the library's: the model's name, and the turn's parts in
order. Only the same model gets it back, since no other can verify it.
"""

from collections.abc import Sequence
from dataclasses import replace

from pydantic_ai.messages import ModelResponsePart, TextPart, ThinkingPart, ToolCallPart

from deskhand.core.values import Json, plain

_MARKS = ("id", "provider_name", "provider_details")


def pack(model: str, parts: Sequence[ModelResponsePart]) -> Json | None:
    entries = [entry for part in parts if (entry := _entry(part))]
    if not any("thinking" in entry or entry["marks"] for entry in entries):
        return None
    return {"model": model, "parts": entries}


def _entry(part: ModelResponsePart) -> Json | None:
    marks = {name: plain(value) for name in _MARKS if (value := getattr(part, name, None))}
    match part:
        case ThinkingPart():
            return {"thinking": part.content, "signature": part.signature, "marks": marks}
        case TextPart():
            return {"text": part.content, "marks": marks}
        case ToolCallPart():
            return {"call": part.tool_call_id, "marks": marks}
    return None


def entries_for(model: str, opaque: Json | None) -> list[Json]:
    return list(opaque["parts"]) if opaque and opaque.get("model") == model else []


def restore(
    entries: list[Json], text: str, calls: list[tuple[str, ToolCallPart]]
) -> list[ModelResponsePart]:
    """The turn's parts. The text and the calls, each with its stored id, are the message's own."""
    text_is_unchanged = text == "".join(entry.get("text", "") for entry in entries)
    unplaced = list(calls)
    parts: list[ModelResponsePart] = []
    for entry in entries:
        if "thinking" in entry:
            thinking = ThinkingPart(entry["thinking"], signature=entry["signature"])
            parts.append(replace(thinking, **entry["marks"]))
        elif "text" in entry and text_is_unchanged:
            parts.append(TextPart(entry["text"], **entry["marks"]))
        elif found := next((each for each in unplaced if each[0] == entry.get("call")), None):
            unplaced.remove(found)
            parts.append(replace(found[1], **entry["marks"]))
    parts += [call for _, call in unplaced]
    return parts if text_is_unchanged or not text else _with_text(parts, text)


def _with_text(parts: list[ModelResponsePart], text: str) -> list[ModelResponsePart]:
    calls = (index for index, part in enumerate(parts) if isinstance(part, ToolCallPart))
    first_call = next(calls, len(parts))
    return [*parts[:first_call], TextPart(text), *parts[first_call:]]
