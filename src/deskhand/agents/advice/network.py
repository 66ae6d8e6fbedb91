"""All the advice that one agent gives rise to."""

from contextlib import suppress
from typing import TYPE_CHECKING, Self, cast

from deskhand.agents.advice import directed, gaps, lookups, reach, rivals, tool_count
from deskhand.agents.advice.likeness import Likeness
from deskhand.agents.advice.overview import Overview
from deskhand.agents.member import Member
from deskhand.agents.tools import AGENT
from deskhand.core.context import Caller, Services
from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Report
from deskhand.llm.embedders import Embedders

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent


def advise_on(agent: Member, caller: Caller, report: Report) -> None:
    """Advice on its siblings or its actions goes to their own files, once for the whole check."""
    check = caller.services[_Check]
    overview, likeness = check.of(caller, report)
    reach.advise(agent, overview, report)
    gaps.advise_on_agent(agent, overview, report)
    for parent in agent.parents:
        if check.is_first("children", parent):
            rivals.advise_on_children(parent, overview, likeness)
            tool_count.advise_on_front_door(parent, overview)
    if agent.kind != AGENT:
        return
    agent = cast("Agent", agent)
    gaps.advise_on_scenarios(agent, overview, report)
    rivals.advise_on_scenarios(agent, overview, likeness, report)
    tool_count.advise(agent, overview, report)
    directed.advise(agent, overview, report)
    for action in overview.actions_used_by(agent):
        if check.is_first("action", action.name):
            gaps.advise_on_action(action, overview)
            # A mistake in the action, its table or its source is reported where it stands.
            with suppress(DeskhandError):
                lookups.advise(action, caller, overview.report_on(action.owner))


class _Check:
    """What the agents of one check share."""

    def __init__(self) -> None:
        self._made: tuple[Overview, Likeness] | None = None
        self._seen: set[tuple[str, str]] = set()

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def of(self, caller: Caller, report: Report) -> tuple[Overview, Likeness]:
        if self._made is None:
            embedder = caller.services[Embedders].of(caller.workspace)
            self._made = Overview(caller.workspace, report.problems), Likeness(embedder)
        return self._made

    def is_first(self, subject: str, name: str) -> bool:
        is_new = (subject, name) not in self._seen
        self._seen.add((subject, name))
        return is_new
