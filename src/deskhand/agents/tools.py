"""The actions that an agent is offered."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from deskhand.agents.attached import Files, for_a_model, readers
from deskhand.core.action import Action, Actions
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.values import Json

AGENT = "agent"
TEXT = "text"


async def tools_of(caller: Caller, names: Sequence[str], files: Files, *, are_new: bool) -> Actions:
    offered = await asyncio.to_thread(_offered, caller, names)
    every = {**offered, **readers(caller.workspace.actions, files)}
    return {name: for_a_model(each, files, are_new=are_new) for name, each in every.items()}


async def texts_of(context: Context, names: Sequence[str], tools: Actions) -> list[str]:
    """In a step of their own, since a replay may be offered other texts."""

    async def read(step: Context) -> Json:
        offered = [name for name, tool in tools.items() if tool.kind == TEXT]
        return {"texts": [f"{name}:\n{(await step.call(name, {}))['text']}" for name in offered]}

    actions = context.workspace.actions
    if not any(actions[name].kind == TEXT for name in names if name in actions):
        return []
    return list((await context.step(NOTE, "texts", {}, read))["texts"])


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
