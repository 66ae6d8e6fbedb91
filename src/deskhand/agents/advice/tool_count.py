"""Advice on more tools than a model chooses well among."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.agents.advice.overview import Overview
from deskhand.agents.tools import TEXT
from deskhand.agents.toolset import Tool
from deskhand.core.problems import Report

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent

MOST_TOOLS = 15

_TOO_MANY = f"and a model chooses less well among more than {MOST_TOOLS}."


def advise(agent: "Agent", overview: Overview, report: Report) -> None:
    if agent.reasoning == "directed":
        return
    children = agent.children_for_any_request(overview.workspace)
    always = [*agent.tools, *(Tool(action=name) for name in children)]
    if (count := _count(always, overview)) > MOST_TOOLS:
        what = "tools and child agents" if children else "tools"
        report.at("tools" if agent.tools else "name").advise(
            f"{agent.name} is offered {count} {what} for every request, {_TOO_MANY} "
            "Share them out among `scenarios`, or among agents beneath it."
        )
        return
    for position, scenario in enumerate(agent.scenarios):
        if (count := _count([*always, *scenario.tools], overview)) > MOST_TOOLS:
            report.at("scenarios", position, "tools").advise(
                f"In the scenario {scenario.name}, {agent.name} is offered {count} tools, "
                f"{_TOO_MANY} Split the scenario."
            )


def advise_on_front_door(parent: str, overview: Overview) -> None:
    """The built-in Assistant has no file, so this stands at the first child too many."""
    children = overview.children_of(parent)
    if parent in overview.agents and not overview.is_written(parent) and children[MOST_TOOLS:]:
        overview.report_on(children[MOST_TOOLS].name).at("parents").advise(
            f"{parent} has {len(children)} agents to hand a request to, {_TOO_MANY} "
            "Gather related ones under an agent of their own."
        )


def _count(tools: Iterable[Tool], overview: Overview) -> int:
    """The operations of one definition count as one, and a text is in the prompt already."""
    return len({each.owner for each in overview.actions_behind(tools) if each.kind != TEXT})
