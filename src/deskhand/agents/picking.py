"""Asks a model to pick one action and fill it in, as JSON under a grammar."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from deskhand.agents.grounding import grounded, left_to_the_model
from deskhand.agents.menu import (
    decision_schema,
    decision_text,
    on_the_menu,
    opening_messages,
    worked_turn,
)
from deskhand.agents.referring import records_of
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.core.action import Action
from deskhand.core.errors import InputError, ModelError
from deskhand.core.values import Json, from_text, plain
from deskhand.llm.messages import ModelRequest
from deskhand.llm.models import Asker


@dataclass(frozen=True)
class Choice:
    tool: Action
    given: Json
    written: Json = field(default_factory=dict)
    """What the model wrote, with the values that the request does not state."""


async def pick(
    model: Asker, agent: AgentSetup, task: Task, tools: Sequence[Action], *, must: bool = False
) -> Choice | None:
    opening, earlier = opening_messages(agent), task.earlier
    before = (
        worked_turn(earlier.text, decision_text(earlier.tool, earlier.given)) if earlier else []
    )
    tries = [decision_text(each.action, each.given) for each in task.failures]
    # Live facts come last, since all that follows them has to be read anew each time.
    question = "\n".join(filter(None, [agent.facts, agent.glossary, task.request.typed]))
    may_decline = not agent.only_leads or len(tools) == len(on_the_menu(agent))
    schema = partial(decision_schema, may_decline=may_decline and not must)
    request = ModelRequest(
        messages=(*opening, *before, *task.with_failures(question, tries)),
        reply_schema=schema([left_to_the_model(tool, task.request) for tool in tools]),
        temperature=agent.temperature,
        fixed=len(opening),
    )
    try:
        reply = await model.ask(request)
    except ModelError as error:
        if error.code != "reply_cut_off" or request.reply_schema == schema(tools):
            raise
        # A model that is kept from an input which it wants to write may never end the one before.
        reply = await model.ask(request.model_copy(update={"reply_schema": schema(tools)}))
    name, given = _decision_in(reply.text)
    return next((stated(tool, given, task) for tool in tools if tool.name == name), None)


def stated(tool: Action, given: Json, task: Task) -> Choice:
    """With only the values that the request states, or that a follow-up carries over."""
    earlier = task.earlier
    if tool.answers_in_words:
        question = task.whole_question if earlier and earlier.tool is tool else task.request.typed
        return Choice(tool, {next(iter(tool.inputs)): question})
    carried = earlier.given if earlier and earlier.tool is tool and not tool.writes else {}
    meant = records_of(task.spoken_of, tool) if task.spoken_of else {}
    return Choice(tool, plain(meant | carried | grounded(tool, given, task.request)), given)


def _decision_in(text: str) -> tuple[str, Json]:
    try:
        decision = from_text(text, "The reply")
    except InputError:
        decision = None
    if not isinstance(decision, dict) or not isinstance(decision.get("action"), str):
        raise ModelError(
            "The model's reply is not the JSON that was asked for. Its server must support JSON "
            "schemas for `decoding: constrained`; otherwise use `decoding: native`."
        )
    given = decision.get("input")
    return decision["action"], given if isinstance(given, dict) else {}
