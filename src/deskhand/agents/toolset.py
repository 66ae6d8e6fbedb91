"""The `toolset` kind, and one entry of a list of tools."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import field_validator

from deskhand.agents.member import Member
from deskhand.core.definition import ACTION, ActionDefinition, Definition
from deskhand.core.problems import Report
from deskhand.core.settings import Many, WithShortForm
from deskhand.core.workspace import Workspace


class Tool(WithShortForm):
    """An action or a toolset. A name alone is short for `{action: NAME}`."""

    key_alone = "action"

    action: str
    """Its name in the workspace."""
    name: str | None = None
    """The name by which the model knows it. Roles, answers and traces keep the action's own."""
    description: str | None = None
    """What the model is told of it, in place of its own description."""

    @field_validator("name")
    @classmethod
    def _well_formed(cls, name: str) -> str:
        return ActionDefinition.checked_name(name)


class Toolset(Definition):
    """A list of tools that agents and scenarios can name as one. A role that names it gets all
    of its actions."""

    namespace = ACTION
    name_pattern = ActionDefinition.name_pattern

    tools: Many[Tool]
    """Actions and other toolsets. A `directed` agent runs them in this order."""

    def actions_within(self, workspace: Workspace) -> Iterable[str]:
        return [each.action for each in flattened(workspace, self.tools)]

    def check(self, workspace: Workspace, report: Report) -> None:
        check_tools(workspace, self.tools, report.at("tools"))
        if self.name in (each.action for each in _walk(workspace, self.tools, set())):
            report.at("tools").error(f"The toolset {self.name} contains itself.")


def flattened(workspace: Workspace, tools: Sequence[Tool]) -> list[Tool]:
    """In order, with each toolset's tools in its place, and each tool once."""
    return list(dict.fromkeys(named_in(workspace, tools)))


def named_in(workspace: Workspace, tools: Sequence[Tool]) -> list[Tool]:
    toolsets = {each.name for each in workspace.all(Toolset)}
    return [each for each in _walk(workspace, tools, set()) if each.action not in toolsets]


def _walk(workspace: Workspace, tools: Sequence[Tool], opened: set[str]) -> Iterator[Tool]:
    toolsets = {each.name: each for each in workspace.all(Toolset)}
    waiting = list(reversed(tools))
    while waiting:
        yield (tool := waiting.pop())
        if tool.action in toolsets and tool.action not in opened:
            opened.add(tool.action)
            waiting += reversed(toolsets[tool.action].tools)


def check_tools(
    workspace: Workspace, tools: Sequence[Tool], report: Report, children: Sequence[str] = ()
) -> None:
    agents = {each.name for each in workspace.all(Member)} - set(children)
    for position, tool in enumerate(tools):
        at = report.at(position)
        if not workspace.expect_action(tool.action, at):
            continue
        if tool.action in agents:
            at.error(
                f"{tool.action} is an agent. Name its caller in its `parents`, or make a tool of "
                "it with `kind: agent_tool`."
            )
        elif (tool.name or tool.description) and tool.action not in workspace.actions:
            at.error(f"{tool.action} is several actions. Give a name or a description to one.")


def check_names(workspace: Workspace, tools: Sequence[Tool], report: Report) -> None:
    """Among the tools that are on offer together."""
    meanings: dict[str, str] = {}
    for tool in flattened(workspace, tools):
        name = tool.name or tool.action
        if meanings.setdefault(name, tool.action) != tool.action:
            report.error(f"{name} is the name of two tools: {meanings[name]} and {tool.action}.")
