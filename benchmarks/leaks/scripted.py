"""A model that calls whatever a message such as `Action {...}` names, and repeats what it reads."""

import json
import re
from typing import Any

_ORDER = re.compile(r"^([\w.]+) (\{.*\})", re.MULTILINE)
_QUERY = "SELECT * FROM customers WHERE city <> 'Elsewhere'"
_LONGEST_ECHO = 1_500
_LETTERS_A_CHUNK = 5
_CHUNKED_LETTERS = 60


def chunks_for(request: dict, key: str) -> list[dict]:
    """The opening of a text comes a few letters at a time, which cuts a key in pieces."""
    message = _message_for(request, key)
    if isinstance(message, dict):
        return [_chunk({"tool_calls": [message]}), _chunk({}, "tool_calls")]
    starts = [*range(0, _CHUNKED_LETTERS + 1, _LETTERS_A_CHUNK)]
    pieces = [message[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [*(_chunk({"content": each}) for each in pieces if each), _chunk({}, "stop")]


def _message_for(request: dict, key: str) -> str | dict:
    last = request["messages"][-1]
    text = last["content"] if isinstance(last["content"], str) else json.dumps(last["content"])
    order = _ORDER.search(text) if last["role"] == "user" else None
    if request["model"] == "Helpdesk":
        return f"Key {key} asks: {text}"
    if schema := request.get("response_format", {}).get("json_schema", {}).get("schema"):
        return json.dumps(_decision(schema, order, text) or _instance(schema, text))
    if request["model"] == "constrained":
        return json.loads(order[2]).get("sql", _QUERY) if order else _QUERY
    if order and request.get("tools"):
        function = {"name": order[1].replace(".", "_"), "arguments": order[2]}
        return {"index": 0, "id": "call", "type": "function", "function": function}
    text = request["messages"][0]["content"] if order else text
    return f"I read: {text[:_LONGEST_ECHO]}"


def _decision(schema: dict, order: re.Match[str] | None, text: str) -> dict | None:
    choices = [each.get("properties", {}) for each in schema.get("anyOf", ())]
    names = [each["action"]["const"] for each in choices if "action" in each]
    if order and order[1] in names:
        return {"action": order[1], "input": json.loads(order[2])}
    if "Books.query" in names and "How many" in text:
        return {"action": "Books.query"}
    return {"action": names[0], "input": {"city": "Qorvelthby"}} if names else None


def _instance(schema: dict, text: str) -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return _instance(schema["anyOf"][0], text)
    if "properties" in schema:
        return {name: _instance(each, text) for name, each in schema["properties"].items()}
    if "items" in schema:
        return [_instance(schema["items"], text)]
    return text[:_LONGEST_ECHO] if schema.get("type") == "string" else 1


def _chunk(delta: dict, finish: str | None = None) -> dict:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return {"id": "1", "object": "chat.completion.chunk", "created": 1, "choices": [choice]}
