"""One message and all that the agent does about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from deskhand.agents.attached import ANSWER
from deskhand.agents.tools import AGENT
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.llm.messages import Message, ToolCall

Exchange = Sequence[Message]
"""A user's message, and everything up to the answer."""


@dataclass(frozen=True)
class Outcome:
    """What came of one call."""

    call: ToolCall
    tool: Action | None
    """None where the call names nothing that was on offer."""
    given: Json
    output: Json = field(default_factory=dict)
    error: DeskhandError | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """For each name that was looked up, the record that it turned out to mean."""
    with_keys: Json = field(default_factory=dict)
    """The input, with each record's key for what it was called."""

    @property
    def action(self) -> Action:
        assert self.tool is not None
        return self.tool

    @property
    def is_delegated(self) -> bool:
        """Whether a child agent has answered."""
        return self.error is None and self.action.kind == AGENT

    @property
    def as_understood(self) -> Json:
        """The input, with each record's own label for what it was called."""
        return dict(_relabelled(self.given, self.labels))


def _relabelled(value: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _relabelled(each, labels) for name, each in value.items()}
    if isinstance(value, list):
        return [_relabelled(each, labels) for each in value]
    return labels.get(value, value) if isinstance(value, str) else value


@dataclass
class Turn:
    request: str
    earlier: Sequence[Exchange]
    messages: list[Message]
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def done(self) -> list[Outcome]:
        """What has answered a part of the message. A look into a file in vain has not."""
        succeeded = [each for each in self.outcomes if not each.error]
        return [each for each in succeeded if each.call.name != ANSWER or each.output["found"]]


class Reasoning(Protocol):
    async def decide(self, context: Context, turn: Turn) -> Message:
        """The calls to make next, or the answer."""
