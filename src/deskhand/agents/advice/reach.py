"""Advice on an agent that no request can get to."""

from collections.abc import Iterable, Iterator

from deskhand.agents.advice.overview import Overview
from deskhand.agents.member import ASSISTANT, Member
from deskhand.agents.tools import AGENT_TOOL
from deskhand.core.action import Action
from deskhand.core.problems import Report


def advise(agent: Member, overview: Overview, report: Report) -> None:
    """Only at the top of a branch: reaching that agent reaches those beneath it."""
    if agent.name == ASSISTANT or agent.parents or not overview.is_whole:
        return
    triggers = (each for each in overview.workspace if each.kind == "trigger")
    if agent.name in (getattr(each, "run", None) for each in triggers):
        return
    if agent.name in _called_by_forms(overview):
        return
    actions = overview.workspace.actions.values()
    callers = [each for each in actions if agent.name in _called_by(each)]
    unused = [each.name for each in callers if _is_an_unused_tool(each, actions)]
    if len(unused) < len(callers):
        return
    tool = f", or put {unused[0]} among an agent's `tools`" if unused else ""
    beneath = " or the agents beneath it" if overview.children_of(agent.name) else ""
    report.at("name").advise(
        f"Nothing leads to {agent.name}{beneath}, so only `--agent {agent.name}` reaches it. "
        f"Give it `parents: [{ASSISTANT}]`{tool}."
    )


def _called_by_forms(overview: Overview) -> Iterator[str | None]:
    for form in (each for each in overview.workspace if each.kind == "form"):
        yield getattr(form, "action", None)
        yield from (button.call for button in getattr(form, "buttons", {}).values())


def _called_by(action: Action) -> Iterator[str | None]:
    yield from action.uses
    yield action.before


def _is_an_unused_tool(action: Action, actions: Iterable[Action]) -> bool:
    """Any other kind of action that calls an agent is a way in of its own."""
    return action.kind == AGENT_TOOL and not any(action.name in _called_by(e) for e in actions)
