"""The actions that an agent is offered."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from deskhand.core.action import Action, Actions
from deskhand.core.context import Caller

AGENT = "agent"


async def tools_of(caller: Caller, names: Sequence[str]) -> Actions:
    return await asyncio.to_thread(_offered, caller, names)


def _offered(caller: Caller, names: Sequence[str]) -> Actions:
    actions = caller.workspace.actions.values()
    named = [each for name in names for each in actions if name in (each.name, each.owner)]
    offered = [each.offered_to(caller) for each in named if not each.administrative]
    return {each.name: _as_tool(caller, each) for each in offered if each}


def _as_tool(caller: Caller, action: Action) -> Action:
    """A child agent takes no input from the model: it gets the user's own words. It is known by
    its own examples, and then by those of its actions."""
    if action.kind != AGENT:
        return action
    tools = _offered(caller, action.uses).values()
    in_turn = chain.from_iterable(zip_longest(*(tool.examples for tool in tools)))
    examples = tuple(each for each in (*action.examples, *in_turn) if each)
    return replace(action, inputs={}, examples=examples)
