"""The prompt and the grammar with which a model picks an action and fills it in."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from deskhand.agents.period_inputs import ends_a_period
from deskhand.agents.setup import AgentSetup
from deskhand.core.action import Action, Example
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.types import Input, object_schema, open_to_callers
from deskhand.core.values import Json, to_text
from deskhand.llm.messages import Message
from deskhand.llm.schemas import object_of

NO_ACTION = "none"
_EXAMPLES_AN_ACTION = 4
_EXAMPLES_AN_AGENT = 8
UNRELATED_REQUESTS = ("Tell me a joke", "What will the weather be tomorrow?")
# A grammar would force a wrong value where these forbid the right one, and nobody would be told.
_LEFT_TO_VALIDATION = ("minimum", "maximum", "description", "default")


def on_the_menu(agent: AgentSetup) -> list[Action]:
    """An action that only informs is left out: the runtime hands the model the schema itself.
    So are the raw searches of what can also answer in words, and the readers of attached files."""
    tools = [tool for tool in agent.tools.values() if tool.owner != ATTACHED_FILE]
    answering = {tool.owner for tool in tools if tool.answers_in_words}
    tools = [tool for tool in tools if tool.answers_in_words or tool.owner not in answering]
    return [tool for tool in tools if not tool.informs_only] or tools


def opening_messages(agent: AgentSetup) -> list[Message]:
    """The part of the prompt that is the same for every request."""
    tools = on_the_menu(agent)
    lines = [
        agent.persona,
        "Choose the action that answers the request, and reply in JSON. Give only the inputs that "
        "the request states.",
        *(line for tool in tools for line in _entry(tool)),
        f"- {NO_ACTION}: The request is about something else.",
    ]
    messages = [Message(role="system", text="\n".join(filter(None, lines)))]
    for ask, decision in _worked_examples(tools):
        messages += worked_turn(ask, decision)
    return messages


def worked_turn(ask: str, reply: str) -> list[Message]:
    return [Message(role="user", text=ask), Message(role="assistant", text=reply)]


def decision_text(tool: Action, given: Json) -> str:
    """A decision as the grammar would spell it."""
    if not _filled_in_here(tool):
        return to_text({"action": tool.name})
    in_order = {name: given[name] for name in _taught_inputs(tool) if name in given}
    return to_text({"action": tool.name, "input": in_order})


def decision_schema(tools: Iterable[Action], *, may_decline: bool) -> Json:
    choices = [
        _choice(tool.name, _input_schema(tool) if _filled_in_here(tool) else None) for tool in tools
    ]
    return {"anyOf": [*choices, _choice(NO_ACTION, None)] if may_decline else choices}


def _taught_inputs(tool: Action) -> dict[str, Input]:
    offered = open_to_callers(tool.inputs)
    return {name: each for name, each in offered.items() if not ends_a_period(name, each)}


def _filled_in_here(tool: Action) -> bool:
    return bool(open_to_callers(tool.inputs)) and not tool.guide and not tool.answers_in_words


def _choice(name: str, given: Json | None) -> Json:
    properties = {"action": {"const": name}} | ({"input": given} if given else {})
    return object_of(properties)


def _input_schema(tool: Action) -> Json:
    """The model may leave out what nobody gave. With no example to follow it leaves out too much,
    so it then has to try each required input of a read. An invented value is dropped later."""
    schema = object_schema(tool.inputs)
    is_held_to_them = not tool.examples and not tool.writes
    return _loosened(schema) | ({"required": schema["required"]} if is_held_to_them else {})


def _loosened(schema: Json) -> Json:
    kept = {
        key: value for key, value in schema.items() if key not in (*_LEFT_TO_VALIDATION, "required")
    }
    if "properties" in kept:
        kept["properties"] = {name: _loosened(each) for name, each in kept["properties"].items()}
    if "items" in kept:
        kept["items"] = _loosened(kept["items"])
    if kept.get("format") == "date-time":
        # The grammar for that format demands a time zone, which people do not give.
        del kept["format"]
    return kept


def _entry(tool: Action) -> Iterator[str]:
    """Examples show what the inputs mean. Without any, their descriptions have to."""
    yield f"- {tool.name}{_signature(tool)}: {tool.description}"
    if _filled_in_here(tool) and not tool.examples:
        described = _taught_inputs(tool).items()
        yield from (f"  {name}: {each.description}" for name, each in described if each.description)


def _signature(tool: Action) -> str:
    return f"({_fields(_taught_inputs(tool))})" if _filled_in_here(tool) else ""


def _fields(inputs: dict[str, Input]) -> str:
    return ", ".join(name + _hint(declared) for name, declared in inputs.items())


def _hint(declared: Input) -> str:
    if declared.fields:
        return (
            f": [{{{_fields(declared.fields)}}}]"
            if declared.is_list
            else f": {{{_fields(declared.fields)}}}"
        )
    return f": {'|'.join(map(str, declared.options))}" if declared.options else ""


def _worked_examples(tools: Sequence[Action]) -> Iterator[tuple[str, str]]:
    """Taken from each action in turn, since a small model favours whichever it saw last."""
    declined = [(ask, to_text({"action": NO_ACTION})) for ask in UNRELATED_REQUESTS]
    by_tool = [
        [(each.ask, decision_text(tool, each.input)) for each in _taught(tool)] for tool in tools
    ]
    rounds: list[Any] = list(zip_longest(declined, *by_tool))
    yield from (pair for one_round in reversed(rounds) for pair in one_round if pair)


def _taught(tool: Action) -> Sequence[Example]:
    return tool.examples[: _EXAMPLES_AN_AGENT if tool.kind == "agent" else _EXAMPLES_AN_ACTION]
