"""One message and all that the agent does about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.llm.messages import Message, ToolCall

Exchange = Sequence[Message]
"""A user's message, and everything up to the answer."""


@dataclass(frozen=True)
class Outcome:
    """What came of one call."""

    call: ToolCall
    given: Json
    output: Json = field(default_factory=dict)
    error: DeskhandError | None = None


@dataclass
class Turn:
    request: str
    earlier: Sequence[Exchange]
    messages: list[Message]
    outcomes: list[Outcome] = field(default_factory=list)


class Reasoning(Protocol):
    async def decide(self, turn: Turn) -> Message:
        """The calls to make next, or the answer."""
