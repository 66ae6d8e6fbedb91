"""One scenario of an agent."""

from typing import Any

from pydantic import field_validator

from deskhand.agents.toolset import Tool
from deskhand.core.settings import Many, Settings, as_list


class Scenario(Settings):
    """One sort of request, and the tools for it."""

    name: str
    """Its name, which an answer gives as `scenario`."""
    description: str = ""
    """What it is for. A user whose request is declined reads this."""
    examples: Many[str] = ()
    """Requests that belong to it. Five to ten make routing reliable."""
    tools: Many[Tool] = ()
    """The actions, toolsets and child agents for it. The agent's own `tools` come too."""

    @field_validator("examples", mode="before")
    @classmethod
    def _written_like_an_actions(cls, raw: Any) -> Any:
        return [each.get("ask", each) if isinstance(each, dict) else each for each in as_list(raw)]
