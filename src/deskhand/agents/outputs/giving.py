"""Makes an agent's outputs, once it has answered."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

from deskhand.agents.answer import tables_of
from deskhand.agents.outputs.chart import figure
from deskhand.agents.outputs.chart_wishes import likeliest_chart, wants_a_chart
from deskhand.agents.outputs.declared import CHART, DEFINITIONS, Output
from deskhand.agents.retelling import retold
from deskhand.agents.setup import AgentSetup
from deskhand.agents.turn import Turn
from deskhand.calls.sharing import shared_value
from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.core.share import SHARED
from deskhand.core.types import object_schema
from deskhand.core.values import Json, plain, to_text
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker, Models
from deskhand.llm.structured.finding import json_in
from deskhand.llm.structured.replies import tidy_value
from deskhand.llm.structured.shape import without_bounds
from deskhand.runs.artifacts import Artifacts

OUTPUT = "output"
MOST_TRIES_AT_AN_OUTPUT = 3
_ASK = """\
Now give these results as one JSON object. Take every value from what stands above, and leave \
out an optional one that it does not give."""


async def give_outputs(context: Context, agent: AgentSetup, turn: Turn) -> None:
    theirs = [
        made for each in turn.outcomes if each.is_delegated for made in each.output["artifacts"]
    ]
    is_drawn = any(each["name"] == CHART for each in (*turn.artifacts, *theirs))
    if CHART in agent.outputs and wants_a_chart(turn.request) and not is_drawn:
        await _draw_what_was_wished(context, agent, turn)
    named = {name: each for name, each in agent.outputs.items() if name != CHART}
    if named:
        work = partial(_named, agent, turn, named)
        made = await context.step(OUTPUT, ", ".join(named), {}, work)
        turn.outputs |= made["outputs"]
        turn.artifacts += made["artifacts"]


async def draw(context: Context, agent: AgentSetup, turn: Turn, given: Json) -> None:
    async def drawn(step: Context) -> Json:
        tool = agent.tools.get(str(given.get("action")))
        chart = figure(
            tables_of(agent, turn), given | {"action": tool.real_name} if tool else given
        )
        return await asyncio.to_thread(step.services[Artifacts].keep, step, CHART, chart)

    turn.artifacts.append(await context.step(OUTPUT, CHART, given, drawn))


async def _draw_what_was_wished(context: Context, agent: AgentSetup, turn: Turn) -> None:
    tables = tables_of(agent, turn)
    if not tables or not tables[-1]["rows"]:
        return
    if (chart := likeliest_chart(turn.request, tables[-1]["rows"])) is None:
        turn.remarks.append("There is no chart, since these rows hold no numbers to draw.")
        return
    try:
        await draw(context, agent, turn, chart)
    except InputError as error:
        turn.remarks.append(f"There is no chart. {error.message}")


async def _named(agent: AgentSetup, turn: Turn, named: Mapping[str, Output], step: Context) -> Json:
    values = {name: await _shared(step, name, each) for name, each in named.items() if each.from_}
    if asked := {name: each for name, each in named.items() if not each.from_}:
        attempt = partial(_from_a_model, agent, turn, asked)
        values |= await step.services[Models].first_answer(step, agent.model, attempt)
    given = {name: values[name] for name in named if values.get(name) is not None}
    keep, apart = step.services[Artifacts].keep, [name for name in given if named[name].artifact]
    return {
        "outputs": {name: value for name, value in given.items() if name not in apart},
        "artifacts": [await asyncio.to_thread(keep, step, name, given[name]) for name in apart],
    }


async def _shared(step: Context, name: str, declared: Output) -> Any:
    try:
        value = await shared_value(step, str(declared.from_).removeprefix(SHARED))
        return declared.checked(value, name)
    except InputError as error:
        cause = f"{declared.from_} does not give the output: {error.message}"
        raise DeskhandError(cause, code="invalid_output") from None


async def _from_a_model(
    agent: AgentSetup, turn: Turn, asked: Mapping[str, Output], model: Asker
) -> Json:
    schema = _schema(asked)
    messages = [
        Message(role="system", text=agent.instructions or "You are a careful assistant."),
        Message(role="user", text=f"{retold(turn.messages)}\n\n{_ASK}\n{to_text(schema)}"),
    ]
    for _ in range(MOST_TRIES_AT_AN_OUTPUT):
        request = ModelRequest(
            messages=tuple(messages),
            reply_schema=without_bounds(schema),
            temperature=agent.temperature,
        )
        reply = await model.ask(request)
        try:
            return _checked(asked, json_in(reply.text))
        except InputError as error:
            fault = error.message
        messages += [reply.as_message(), Message(role="user", text=f"{fault} Correct it.")]
    raise DeskhandError(
        f"{agent.name} could not give its outputs in {MOST_TRIES_AT_AN_OUTPUT} tries: {fault}",
        code="invalid_output",
    )


def _checked(asked: Mapping[str, Output], reply: Any) -> Json:
    if not isinstance(reply, dict):
        raise InputError(f"The reply must be a JSON object, not {shortened(reply)}.")
    values = {name: tidy_value(reply.get(name, each.default), each) for name, each in asked.items()}
    return {name: each.checked(values[name], name) for name, each in asked.items()}


def _schema(asked: Mapping[str, Output]) -> Json:
    """A schema's `$defs` go to the top, where its references look for them."""
    schema = object_schema(asked)
    for name, own in ((name, plain(each.schema_)) for name, each in asked.items() if each.schema_):
        for key in own.keys() & DEFINITIONS:
            schema[key] = schema.get(key, {}) | own.pop(key)
        about = {"description": asked[name].description} if asked[name].description else {}
        schema["properties"][name] = about | {k: v for k, v in own.items() if k != "$schema"}
    return schema
