"""Advice on sibling agents, and scenarios, that are too alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from deskhand.agents.advice.likeness import Choice, Clash, Likeness
from deskhand.agents.advice.overview import Overview
from deskhand.agents.member import Member
from deskhand.agents.routing.scenario import Scenario
from deskhand.agents.toolset import flattened
from deskhand.core.problems import Report

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent

MOST_PAIRS_NAMED = 5


def advise_on_children(parent: str, overview: Overview, likeness: Likeness) -> None:
    agent = overview.agents.get(parent)
    if agent is None or agent.reasoning == "directed":
        return
    for children in _offered_together(agent, overview):
        choices = [_as_a_choice(each, overview) for each in children]
        reports = [overview.report_on(each.name) for each in children]
        _advise("agents", choices, likeness.clashes(choices), reports)


def advise_on_scenarios(
    agent: "Agent", overview: Overview, likeness: Likeness, report: Report
) -> None:
    choices = [
        Choice(each.name, each.description, each.examples, _of_its_tools(each, overview))
        for each in agent.scenarios
    ]
    reports = [report.at("scenarios", position) for position in range(len(choices))]
    _advise("scenarios", choices, likeness.clashes(choices), reports)


def _offered_together(agent: "Agent", overview: Overview) -> list[list[Member]]:
    """Children in different scenarios never meet."""
    workspace, children = overview.workspace, overview.children_of(agent.name)
    always = agent.children_for_any_request(workspace)
    offers = [flattened(workspace, [*agent.tools, *each.tools]) for each in agent.scenarios]
    named = [{*always, *(tool.action for tool in tools)} for tools in offers]
    groups = dict.fromkeys(tuple(c.name for c in children if c.name in each) for each in named)
    return [[overview.members[name] for name in group] for group in groups] or [children]


def _as_a_choice(agent: Member, overview: Overview) -> Choice:
    own = [each.ask for each in agent.examples]
    own += [ask for each in getattr(agent, "scenarios", ()) for ask in each.examples]
    return Choice(agent.name, agent.description, own, overview.requests_for(agent))


def _of_its_tools(scenario: Scenario, overview: Overview) -> list[str]:
    return [e.ask for action in overview.actions_behind(scenario.tools) for e in action.examples]


def _advise(
    what: str, choices: Sequence[Choice], clashes: Sequence[Clash], reports: Sequence[Report]
) -> None:
    unnamed = len(clashes) - MOST_PAIRS_NAMED
    for rank, clash in enumerate(clashes[:MOST_PAIRS_NAMED], 1):
        pair = f"{choices[clash.earlier].name} and {choices[clash.later].name}"
        more = f" More pairs like this: {unnamed}." * (rank == MOST_PAIRS_NAMED and unnamed > 0)
        reports[clash.later].at(clash.key).advise(
            f"The {what} {pair} {clash.cause}, so a request may go to the wrong one. "
            f"Make their descriptions and examples differ, or merge them.{more}"
        )
