"""Asks a model for the one text input of an open-ended action, in a prompt of its own."""

import asyncio
import re

from deskhand.agents.judging import value_meant
from deskhand.agents.menu import worked_turn
from deskhand.agents.picking import Choice
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.core.action import Action, Guide
from deskhand.core.errors import ModelError
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker

_FENCED = re.compile(r"```\w*+(.*?)```", re.DOTALL)
_WARMER_WITH_EACH_FAILURE = 0.3


async def compose(
    model: Asker, agent: AgentSetup, task: Task, tool: Action, guide: Guide
) -> Choice:
    name = next(iter(tool.inputs))
    opening = [Message(role="system", text=guide.instructions)]
    for example in (*tool.examples, *guide.examples):
        opening += worked_turn(example.ask, example.input[name])
    question = "\n".join(filter(None, [guide.question, guide.notes]))
    tries = [str(each.given.get(name, "")) for each in task.failures]
    request = ModelRequest(
        messages=(*opening, *task.with_failures(question, tries)),
        opening=guide.opening,
        temperature=agent.temperature or _WARMER_WITH_EACH_FAILURE * len(tries),
        fixed=len(opening),
    )
    text = await _asked_twice_if_it_runs_on(model, request)
    fenced = _FENCED.search(text)
    written = guide.mend((fenced[1] if fenced else text).strip().rstrip(";"))
    for doubt in await asyncio.to_thread(guide.doubts, written):
        if value := await value_meant(model, doubt):
            written = doubt.settle(written, value)
    return Choice(tool, {name: written, **guide.given})


async def _asked_twice_if_it_runs_on(model: Asker, request: ModelRequest) -> str:
    """Always taking the likeliest word can lead a small model round in a circle."""
    try:
        return (await model.ask(request)).text
    except ModelError as error:
        if error.code != "reply_cut_off":
            raise
    warmer = {"temperature": (request.temperature or 0) + 2 * _WARMER_WITH_EACH_FAILURE}
    return (await model.ask(request.model_copy(update=warmer))).text
