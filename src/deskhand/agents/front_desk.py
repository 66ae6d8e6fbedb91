"""What a surface asks about agents, outside any run."""

from collections.abc import Sequence
from functools import cache

from deskhand.agents.agent import Agent
from deskhand.agents.conversations import Conversations
from deskhand.agents.member import ASSISTANT, MAX_MESSAGE, Member
from deskhand.agents.request import Request
from deskhand.agents.routing.router import Router
from deskhand.calls.dispatch import insist_on_grant
from deskhand.core.context import Caller
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json
from deskhand.runs.log import RunLog


def agents_for(caller: Caller) -> list[Json]:
    """The Assistant suggests what its children do, unless it has suggestions of its own."""
    granted = _granted(caller)

    by_name = {each.name: each for each in granted}

    @cache
    def suggestions(name: str) -> list[str]:
        children = [each.name for each in granted if name in each.parents]
        theirs = (said for child in children for said in suggestions(child)[:1])
        return list(by_name[name].suggestions or dict.fromkeys(theirs))

    return [
        {
            "name": agent.name,
            "display_name": agent.display_name or agent.name,
            "icon": agent.icon,
            "description": agent.description,
            "parents": list(agent.parents),
            "suggestions": suggestions(agent.name),
        }
        for agent in granted
    ]


def addressed(
    caller: Caller, message: str, agent: str | None, conversation: str | None
) -> tuple[str, str]:
    """The agent that a message is for, and its conversation."""
    conversations, user = caller.services[Conversations], caller.principal.name
    if agent is not None:
        _agent_named(caller, agent)
    if conversation is not None:
        first_agent = conversations.resume(conversation, user)
        return agent or first_agent, conversation
    opening = caller.workspace.secrets().mask_message(message)
    return agent or ASSISTANT, conversations.start(user, agent or ASSISTANT, opening)


def question_for(caller: Caller, message: str, conversation: str) -> tuple[str, str] | None:
    """The run and the pause, where the conversation's last run waits for these words."""
    run = caller.services[Conversations].last_run(conversation, caller.principal.name)
    waiting = caller.services[RunLog].result(run).waiting if run else None
    if run is None or waiting is None or waiting["type"] != "question":
        return None
    said = Request(" ".join(message.split()), caller.now.date())
    return (run, waiting["id"]) if said.withdraws or not said.is_new else None


def routes(caller: Caller, name: str, messages: Sequence[str]) -> list[Json]:
    agent = _agent_named(caller, name)
    insist_on_grant(caller, caller.workspace.actions[name])
    if not isinstance(agent, Agent) or not agent.scenarios:
        others = [each.name for each in _granted(caller) if getattr(each, "scenarios", ())]
        hint = f" These have some: {', '.join(others)}." if others else ""
        raise InputError(f"{name} has no scenarios to route to.{hint}")
    if isinstance(messages, str):
        raise InputError("Give the messages as a list.")
    decisions = Router(caller, agent.scenarios).decisions([*map(checked_message, messages)])
    return [
        {"scenario": each.scenario, "sure": each.is_sure, "candidates": dict(each.candidates)}
        for each in decisions
    ]


def checked_message(message: object) -> str:
    try:
        text = str(SCALARS["string"].read(message))
    except ValueError:
        raise InputError(f"A message must be text, not {shortened(message)}.") from None
    if not text.strip() or len(text) > MAX_MESSAGE:
        raise InputError(f"A message has 1 to {MAX_MESSAGE:,} characters.")
    return text


def _granted(caller: Caller) -> list[Member]:
    actions, agents = caller.workspace.actions, caller.workspace.all(Member)
    return [each for each in agents if actions[each.name].granted_to(caller.principal)]


def _agent_named(caller: Caller, name: str) -> Member:
    for agent in caller.workspace.all(Member):
        if agent.name == name:
            return agent
    nearest = suggestion(name, [each.name for each in _granted(caller)])
    raise InputError(f"There is no agent {shortened(name)}.{nearest}", code="unknown_action")
