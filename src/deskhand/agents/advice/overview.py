"""Who uses what in a workspace, and where each definition stands."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, cast

from deskhand.agents.member import Member
from deskhand.agents.tools import AGENT, actions_of
from deskhand.agents.toolset import Tool, flattened
from deskhand.core.action import Action
from deskhand.core.definition import ACTION
from deskhand.core.problems import Document, Problem, Report
from deskhand.core.workspace import Workspace

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent


class Overview:
    def __init__(self, workspace: Workspace, problems: list[Problem]) -> None:
        self.workspace, self._problems = workspace, problems
        self.members = {each.name: each for each in workspace.all(Member)}
        self.agents = {n: cast("Agent", m) for n, m in self.members.items() if m.kind == AGENT}
        self._documents = {d.name: at for d, at in workspace.written() if d.namespace == ACTION}

    def is_written(self, name: str) -> bool:
        return name in self._documents

    def report_on(self, name: str) -> Report:
        """What is said of a built-in definition is dropped, since nobody could act on it."""
        if not self.is_written(name):
            return Report(Document("", {}), [])
        return Report(self._documents[name], self._problems)

    def children_of(self, parent: str) -> list[Member]:
        return [each for each in self.members.values() if parent in each.parents]

    def actions_behind(self, tools: Iterable[Tool]) -> list[Action]:
        opened = flattened(self.workspace, list(tools))
        found = {each.name: each for tool in opened for each in actions_of(self.workspace, tool)}
        return list(found.values())

    def actions_used_by(self, agent: Member) -> list[Action]:
        """Its own, and not its children."""
        return [action for action, _ in self._tools.get(agent.name, ())]

    def uses_of(self, action: Action) -> list[tuple["Agent", Tool]]:
        return self._uses.get(action.name, [])

    def requests_for(self, agent: Member) -> list[str]:
        """The examples by which a parent knows it: its own, and those of all beneath it."""
        names, seen = [agent.name], {agent.name}
        requests: list[str] = []
        for name in names:
            if action := self.workspace.actions.get(name):
                requests += [each.ask for each in action.examples]
                beneath = self.actions_behind(Tool(action=each) for each in action.uses)
                names += [each.name for each in beneath if each.name not in seen]
                seen.update(each.name for each in beneath)
        return list(dict.fromkeys(requests))

    @cached_property
    def is_whole(self) -> bool:
        """Whether every action and agent could be loaded, so that what is missing is missing."""
        owners = set(self.workspace.actions_by_owner)
        toolsets = {each.name for each in self.workspace if each.kind == "toolset"}
        return set(self.workspace.names(ACTION)) <= owners | toolsets

    @cached_property
    def _tools(self) -> dict[str, list[tuple[Action, Tool]]]:
        return {
            name: [
                (action, tool)
                for tool in agent.every_tool(self.workspace)
                for action in actions_of(self.workspace, tool)
                if action.kind != AGENT
            ]
            for name, agent in self.agents.items()
        }

    @cached_property
    def _uses(self) -> dict[str, list[tuple["Agent", Tool]]]:
        uses: dict[str, list[tuple[Agent, Tool]]] = {}
        for name, tools in self._tools.items():
            for action, tool in tools:
                uses.setdefault(action.name, []).append((self.agents[name], tool))
        return uses
