"""A reply's schema as a provider accepts it, and the reply as the caller asked for it."""

import re
from typing import Any

from deskhand.core.values import Json
from deskhand.llm.schemas import object_of

_UNIONS = {"anyOf", "oneOf", "allOf"}
_DEFINITIONS = ("$defs", "definitions")
# Cut out and not parsed, so that every digit stays as it was written.
_WRAPPED = re.compile(r'\s*\{\s*"reply"\s*:(.*)\}\s*', re.DOTALL)


class ReplyFormat:
    """Where the root must be a plain object, any other goes inside one, as `reply`."""

    def __init__(self, schema: Json | None, needs_plain_root: bool) -> None:
        self.schema = schema
        self.is_wrapped = False
        if schema is not None and needs_plain_root:
            self.is_wrapped = schema.get("type") != "object" or bool(_UNIONS & schema.keys())
            self.schema = _with_typed_literals(_wrapped(schema) if self.is_wrapped else schema)

    def unwrapped(self, text: str) -> str:
        found = _WRAPPED.fullmatch(text) if self.is_wrapped else None
        return found[1].strip() if found else text


def _wrapped(schema: Json) -> Json:
    inner = {key: value for key, value in schema.items() if key not in _DEFINITIONS}
    # A strict provider reads an object without properties as one that may have none.
    if inner.get("type") == "object" and "properties" not in inner:
        del inner["type"]
    return object_of({"reply": inner}) | {key: schema[key] for key in _DEFINITIONS if key in schema}


def _with_typed_literals(node: Any) -> Any:
    """Strict providers want a `type` even beside `const` and `enum`."""
    if isinstance(node, list):
        return [_with_typed_literals(each) for each in node]
    if not isinstance(node, dict):
        return node
    typed = {key: _with_typed_literals(value) for key, value in node.items()}
    literals = node.get("enum", [node.get("const")])
    if isinstance(literals, list) and all(isinstance(each, str) for each in literals):
        typed.setdefault("type", "string")
    return typed
