"""Puts streamed tool calls together, also where a server repeats an index or gives none."""

import json
from dataclasses import dataclass, field
from typing import Any

from deskhand.core.values import Json
from deskhand.llm.hosted.call_ids import new_call_id

_STANDARD_KEYS = {"index", "id", "type", "function"}


@dataclass
class _Call:
    index: int | None
    id: str
    name: str
    arguments: str
    extras: Json = field(default_factory=dict)
    """Such as a signature that the server wants back."""

    @classmethod
    def of(cls, fragment: Json) -> "_Call":
        function = fragment.get("function") or {}
        return cls(
            index=fragment.get("index"),
            id=str(fragment.get("id") or ""),
            name=function.get("name") or "",
            arguments=_as_text(function.get("arguments")),
            extras={key: fragment[key] for key in fragment.keys() - _STANDARD_KEYS},
        )

    def is_continued_by(self, piece: "_Call") -> bool:
        if not piece.name or not self.name:
            return True
        if piece.name != self.name or (piece.id and self.id and piece.id != self.id):
            return False
        # Some servers repeat the name in every fragment.
        return not self.has_whole_arguments() or bool(piece.id and not piece.arguments)

    def extend(self, piece: "_Call") -> None:
        self.id = self.id or piece.id
        self.name = self.name or piece.name
        self.arguments += piece.arguments
        self.extras |= {key: value for key, value in piece.extras.items() if value}

    def has_whole_arguments(self) -> bool:
        try:
            json.loads(self.arguments)
        except ValueError:
            return False
        return True


class CallFragments:
    def __init__(self) -> None:
        self._calls: list[_Call] = []

    def add(self, fragment: Json) -> None:
        piece = _Call.of(fragment)
        call = self._nearest(piece)
        if call and call.is_continued_by(piece):
            call.extend(piece)
        elif piece.id or piece.name or piece.arguments:
            self._calls.append(piece)

    def _nearest(self, piece: _Call) -> _Call | None:
        at_index = [call for call in self._calls if piece.index in (None, call.index)]
        with_id = [call for call in at_index if piece.id and call.id == piece.id]
        return next(reversed(with_id or at_index), None)

    def look_finished(self) -> bool:
        return all(call.has_whole_arguments() for call in self._calls)

    def assembled(self) -> list[Json]:
        return [
            {
                **call.extras,
                "index": index,
                "id": call.id or new_call_id(),
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for index, call in enumerate(self._calls)
        ]


def _as_text(arguments: Any) -> str:
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
