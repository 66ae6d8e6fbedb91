"""An agent as it stands for one user's message."""

from dataclasses import dataclass

from deskhand.core.action import Actions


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
