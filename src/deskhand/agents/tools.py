"""The actions that an agent is offered."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from deskhand.agents.attached import Files, for_a_model, readers
from deskhand.agents.toolset import Tool
from deskhand.core.action import Action, Actions, Example
from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.words import stems
from deskhand.core.workspace import Workspace

AGENT = "agent"
AGENT_TOOL = "agent_tool"
TEXT = "text"


async def tools_of(
    caller: Caller, tools: Sequence[Tool], files: Files, *, are_new: bool
) -> Actions:
    offered = await asyncio.to_thread(_offered, caller, tools, {})
    every = {**offered, **readers(caller.workspace.actions, files)}
    return {name: for_a_model(each, files, are_new=are_new) for name, each in every.items()}


def actions_of(workspace: Workspace, tool: Tool) -> list[Action]:
    """A definition's name stands for its usual operations."""
    owned = workspace.actions_by_owner.get(tool.action.partition(".")[0], ())
    named = (each for each in owned if tool.action in (each.name, each.owner))
    meant = (each for each in named if each.name == tool.action or not each.only_by_name)
    return [each for each in meant if not each.administrative]


def tools_beneath(caller: Caller, agent: Action) -> list[Action]:
    """The actions that this caller can reach through an agent, at any depth."""
    reached: dict[str, Action] = {}
    waiting, children = [agent], dict[str, Action]()
    while waiting:
        uses = [Tool(action=name) for name in waiting.pop().uses]
        found = _offered(caller, uses, children)
        waiting += [each for name, each in found.items() if name not in reached]
        reached.update(found)
    return list(reached.values())


def option_words(tool: Action) -> set[str]:
    return stems(" ".join(str(o) for each in tool.inputs.values() for o in each.options or ()))


def renamed(action: Action, name: str | None) -> Action:
    return replace(action, name=name, stands_for=action.name) if name else action


def _offered(caller: Caller, tools: Iterable[Tool], children: dict[str, Action]) -> Actions:
    offered = {}
    for tool in tools:
        for action in actions_of(caller.workspace, tool):
            if seen := action.offered_to(caller) or _stand_in(caller, action):
                seen = _as_a_child(caller, seen, children) if seen.kind == AGENT else seen
                seen = replace(seen, description=tool.description or seen.description)
                offered[tool.name or seen.name] = renamed(seen, tool.name)
    return offered


def _stand_in(caller: Caller, action: Action) -> Action | None:
    """A tool whose system is away stays on offer, or its requests would go to the nearest other."""
    if not (action.describe_in_a_run and action.granted_to(caller.principal)):
        return None
    try:
        return action.described_for(caller)
    except DeskhandError as error:
        return replace(action, unavailable=error.message)


def _as_a_child(caller: Caller, agent: Action, known: dict[str, Action]) -> Action:
    """A child agent takes no input from the model: it gets the user's own words. It is known by
    its own examples, and then by those of its actions."""
    if agent.name not in known:
        tools = _offered(caller, [Tool(action=name) for name in agent.uses], known).values()
        in_turn = chain.from_iterable(zip_longest(*(tool.examples for tool in tools)))
        own = (Example(ask=each.ask) for each in agent.examples)
        examples = {each.ask: each for each in (*own, *in_turn) if each}
        topics = frozenset(word for tool in tools for word in tool.topics | option_words(tool))
        known[agent.name] = replace(
            agent, inputs={}, examples=tuple(examples.values()), topics=topics
        )
    return known[agent.name]
