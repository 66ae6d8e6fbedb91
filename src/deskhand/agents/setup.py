"""An agent as it stands for one user's message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from deskhand.agents.outputs.declared import Output
from deskhand.agents.skill import Layouts
from deskhand.core.action import Actions
from deskhand.core.fiscal import FiscalYear
from deskhand.core.values import Json

_NO_PERSONA = "You are a helpful assistant."


@dataclass(frozen=True)
class AgentSetup:
    name: str
    instructions: str
    """Its persona and its skills, with their variables filled in."""
    persona: str
    """Those of their lines that are the same for every message."""
    facts: str
    """The other lines."""
    model: str
    tools: Actions
    """Its actions and child agents, as this user sees them."""
    temperature: float | None
    only_leads: bool
    """It has no actions of its own, and exists to hand requests on."""
    today: date
    plans: bool = False
    texts: Sequence[str] = ()
    """The fixed texts that it reads whole."""
    texts_are_supplied: bool = False
    definitions: Sequence[str] = ()
    """The glossary's entries for this message."""
    fiscal_year: FiscalYear | None = None
    files: Sequence[Json] = ()
    """What is attached to the message, or else to an earlier one of the conversation."""
    files_are_new: bool = False
    scenario: str | None = None
    declining: str | None = None
    """What it says, where the message belongs to none of its scenarios."""
    withheld: Sequence[str] = ()
    """The tools that this user may not use."""
    layouts: Layouts = field(default_factory=dict)
    outputs: Mapping[str, Output] = field(default_factory=dict)

    @property
    def background(self) -> str:
        return "\n\n".join(filter(None, [self.instructions, *self.texts]))

    @property
    def outlook(self) -> str:
        """The system prompt of a small model that answers in its own words."""
        return "\n\n".join(filter(None, [self.background or _NO_PERSONA, self.glossary]))

    @property
    def is_the_same_for_all(self) -> bool:
        """What is fixed is saved to disk, where no user's facts belong."""
        return not (self.facts or self.definitions or self.texts_are_supplied)

    @property
    def glossary(self) -> str:
        lines = [f"- {each}" for each in self.definitions]
        return "\n".join(["In this company:", *lines]) if lines else ""
