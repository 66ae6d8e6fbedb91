"""One message and all that the agent does about it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol

from deskhand.agents.attached import ANSWER
from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.core.action import Action, Actions
from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json, to_text
from deskhand.core.words import name_words
from deskhand.llm.brief import Brief
from deskhand.llm.messages import Message, ToolCall

Exchange = Sequence[Message]
"""A user's message, and everything up to the answer."""

SCENARIO = "scenario"
"""In the `opaque` of a user's message: where it was routed."""
DECLINED = "declined"
"""In the `opaque` of an answer: that the agent gave the request up."""
OUT_OF_SCOPE = "out_of_scope"
"""As its value: because the request is not for this agent."""
RECORDS = "records"
"""In the `opaque` of an answer: the table of the fields that a workflow wants."""

_THE_LATEST = re.compile(r"\b(latest|newest|most recent) (\w+)", re.IGNORECASE)
_LATEST_FIRST = re.compile(r"\b(latest|newest|most recent) first\b", re.IGNORECASE)


@dataclass(frozen=True)
class Outcome:
    """What came of one call."""

    call: ToolCall
    tool: Action | None
    """None where the call names no action that was on offer."""
    given: Json
    output: Json = field(default_factory=dict)
    error: DeskhandError | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """For each name that was looked up, the record that it turned out to mean."""
    with_keys: Json = field(default_factory=dict)
    """The input, with each record's key for what it was called."""
    shared: Json = field(default_factory=dict)
    """The inputs that shared values fill."""
    step: str | None = None
    """The id of the step of a plan that made the call."""
    varying: Sequence[str] = ()
    """In a step that is repeated: the inputs that come from its row."""

    @property
    def action(self) -> Action:
        assert self.tool is not None
        return self.tool

    @property
    def action_name(self) -> str:
        return self.tool.real_name if self.tool else self.call.name

    @property
    def is_delegated(self) -> bool:
        """Whether another agent has answered."""
        return self.error is None and self.action.kind in (AGENT, AGENT_TOOL)

    @property
    def was_passed_back(self) -> bool:
        """Whether a child found that the request is not for it."""
        return self.is_delegated and self.action.kind == AGENT and self.output["out_of_scope"]

    @property
    def as_understood(self) -> Json:
        """The input, with each record's own label for what it was called."""
        return dict(_relabelled(self.given, self.labels))


def given_up(answer: Message, why: bool | str = True) -> Message:
    return answer.model_copy(update={"opaque": {DECLINED: why}})


def by_step(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """The calls of one step of one plan go together, and any other stands alone."""
    steps = groupby(outcomes, lambda each: (id(each.call), each.step) if each.step else id(each))
    return [list(alike) for _, alike in steps]


def _relabelled(value: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _relabelled(each, labels) for name, each in value.items()}
    if isinstance(value, list):
        return [_relabelled(each, labels) for each in value]
    return labels.get(value, value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Earlier:
    """A request, and the call that answered it."""

    text: str
    tool: Action
    given: Json
    row: Json = field(default_factory=dict)
    """What it found, where that was one row."""


def row_meant(request: str, tool: Action, result: Json) -> Json:
    """The only row, or the first where the latest was wanted of a list that begins with it."""
    rows = result.get("rows")
    if not (isinstance(rows, list) and rows and isinstance(rows[0], dict)):
        return {}
    latest = _THE_LATEST.search(request)
    wants_one = latest and [f"{latest[2].lower()}s"] == name_words(tool.name)[-1:]
    is_on_top = wants_one and _LATEST_FIRST.search(tool.description)
    return dict(rows[0]) if len(rows) == 1 or is_on_top else {}


@dataclass
class Turn:
    request: str
    parts: Sequence[str]
    """The things that the request asks for, one after another."""
    earlier: Sequence[Exchange]
    messages: list[Message]
    lately: Earlier | None = None
    """The last call for the message before, by whichever agent, and inside a plan too."""
    brief: Brief | None = None
    """What goes with the request, where a workflow asks."""
    outcomes: list[Outcome] = field(default_factory=list)
    results: dict[str, list[Outcome]] = field(default_factory=dict)
    """What each step of a plan gave, by its id."""
    outputs: Json = field(default_factory=dict)
    artifacts: list[Json] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What the runtime adds to the answer's text."""

    @property
    def done(self) -> list[Outcome]:
        """What has answered a part of the message. A look into a file in vain has not."""
        succeeded = [each for each in self.outcomes if not each.error and not each.was_passed_back]
        return [each for each in succeeded if each.call.name != ANSWER or each.output["found"]]

    @property
    def last_step(self) -> list[Outcome]:
        """What came of the last decision."""
        calls = next((each.calls for each in reversed(self.messages) if each.calls), ())
        return [each for each in self.outcomes if any(each.call is call for call in calls)]

    def calling(self, name: str, given: Json) -> Message:
        """A decision that the runtime words."""
        call = ToolCall(id=f"call_{len(self.messages)}", name=name, arguments=to_text(given))
        return Message(role="assistant", calls=(call,))


class Reasoning(Protocol):
    def on_offer(self, turn: Turn) -> Actions:
        """The tools that the next decision may call."""

    async def decide(self, context: Context, turn: Turn) -> Message:
        """The calls to make next, or the answer."""
