"""The names of a tool's inputs in the characters that Claude allows, and back.

One other name in a tool's schema fails the whole request. Nested fields may have any.
"""

import json
import re

from deskhand.core.values import Json
from deskhand.llm.hosted.tool_names import ToolNames

_ALLOWED = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_STRING_OR_BRACE = re.compile(r'"((?:[^"\\]|\\.)*+)"?(\s*:)?|[{}]', re.DOTALL)


class InputNames:
    def __init__(self, schema: Json) -> None:
        declared = schema.get("properties", {})
        names = ToolNames(declared)
        self._adapted = {n: names.adapted(n) for n in declared if not _ALLOWED.fullmatch(n)}
        self._originals = {adapted: name for name, adapted in self._adapted.items()}

    def schema(self, schema: Json) -> Json:
        if not self._adapted:
            return schema
        properties = {name: self._noted(name, each) for name, each in schema["properties"].items()}
        required = [self._adapted.get(name, name) for name in schema.get("required", ())]
        return schema | {"properties": self.adapted(properties), "required": required}

    def adapted(self, arguments: Json) -> Json:
        return {self._adapted.get(name, name): value for name, value in arguments.items()}

    def restored(self, arguments: str) -> str:
        """The text is not parsed, so that every digit stays as it was written."""
        depth = 0

        def with_its_name(found: re.Match[str]) -> str:
            nonlocal depth
            depth += {"{": 1, "}": -1}.get(found[0], 0)
            if depth == 1 and found[2] and found[1] in self._originals:
                return json.dumps(self._originals[found[1]], ensure_ascii=False) + found[2]
            return found[0]

        return _STRING_OR_BRACE.sub(with_its_name, arguments) if self._originals else arguments

    def _noted(self, name: str, schema: Json) -> Json:
        """Little may be left of a name, and examples use the whole one."""
        if name not in self._adapted:
            return schema
        note = f"The input '{name}'. {schema.get('description', '')}"
        return schema | {"description": note.rstrip()}
