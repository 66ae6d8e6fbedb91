"""An agent as it stands for one user's message."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.action import Actions
from deskhand.core.values import Json


@dataclass(frozen=True)
class AgentSetup:
    name: str
    persona: str
    model: str
    tools: Actions
    """Its actions and child agents, as this user sees them."""
    max_steps: int
    temperature: float | None
    memory: int
    only_leads: bool
    """It has no actions of its own, and exists to hand requests on."""
    texts: Sequence[str] = ()
    """The fixed texts that it reads whole."""
    files: Sequence[Json] = ()
    """What is attached to the message, or else to an earlier one of the conversation."""
    files_are_new: bool = False

    @property
    def background(self) -> str:
        return "\n\n".join(filter(None, [self.persona, *self.texts]))
