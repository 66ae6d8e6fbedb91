"""Has a model pick one action for one request, and checks the pick against the request."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deskhand.agents.fit import fits, is_named_outright, known_words
from deskhand.agents.grounding import grounded, left_to_the_model
from deskhand.agents.menu import (
    decision_schema,
    decision_text,
    on_the_menu,
    opening_messages,
    worked_turn,
)
from deskhand.agents.narrowing import likely_tools
from deskhand.agents.replies import missing_inputs
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.agents.tools import AGENT
from deskhand.core.action import Action, Actions, Guide
from deskhand.core.context import Context
from deskhand.core.errors import InputError, ModelError
from deskhand.core.values import Json, from_text, plain
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker

_FENCED = re.compile(r"```\w*\s*(.*?)\s*```", re.DOTALL)
_WARMER_WITH_EACH_FAILURE = 0.3


@dataclass(frozen=True)
class Choice:
    tool: Action
    given: Json


class Choosing:
    def __init__(self, context: Context, agent: AgentSetup, model: Asker, task: Task) -> None:
        self._context, self._agent, self._model, self._task = context, agent, model, task
        self._request, self._menu = task.request, on_the_menu(agent)

    async def choose(self) -> Choice | None:
        """None where no action answers the request."""
        failures = self._task.failures
        if failures and (tried := self._agent.tools[failures[-1].call.name]).guide:
            return await self._written_out(tried, await self._guide(tried))
        tools = likely_tools(self._agent, self._task)
        if self._agent.only_leads and len(tools) == 1:
            return Choice(tools[0], {})
        choice = await self._pick({tool.name: tool for tool in tools}) if tools else None
        return choice if choice and choice.tool.kind == AGENT else await self._checked(choice)

    async def _checked(self, choice: Choice | None) -> Choice | None:
        chosen = [choice.tool] if choice else []
        open_ended = next((tool for tool in (*chosen, *self._menu) if tool.guide), None)
        if open_ended is None:
            return self._unless_a_wrong_write(choice)
        guide = await self._guide(open_ended)
        for candidate in (choice, *self._named_outright()):
            if candidate and not candidate.tool.guide and self._fits(candidate, guide):
                return candidate
        is_about_the_data = choice or guide.stored or self._request.subject & guide.vocabulary
        meant_to_write = choice and choice.tool.writes and not self._request.is_question
        if self._request.is_command or meant_to_write or not is_about_the_data:
            return None
        return await self._written_out(open_ended, guide)

    def _unless_a_wrong_write(self, choice: Choice | None) -> Choice | None:
        """With nothing better on offer a near read will do, since the answer names its inputs."""
        vocabulary = frozenset(word for tool in self._menu for word in known_words(tool))
        if (
            choice
            and choice.tool.writes
            and not self._fits(choice, Guide("", vocabulary=vocabulary))
        ):
            return None
        return choice

    def _named_outright(self) -> Iterator[Choice]:
        for tool in () if self._request.is_command or self._task.earlier else self._menu:
            given = self._stated(tool, {})
            if is_named_outright(tool, self._request) and not missing_inputs(tool, given):
                yield Choice(tool, given)

    def _fits(self, choice: Choice, guide: Guide) -> bool:
        return fits(choice.tool, choice.given, self._request, guide)

    async def _pick(self, tools: Actions) -> Choice | None:
        opening, earlier = opening_messages(self._agent), self._task.earlier
        before = (
            worked_turn(earlier.text, decision_text(earlier.tool, earlier.given)) if earlier else []
        )
        tries = [
            decision_text(self._agent.tools[each.call.name], each.given)
            for each in self._task.failures
        ]
        request = ModelRequest(
            messages=(*opening, *before, *self._with_failures(self._request.text, tries)),
            reply_schema=decision_schema(
                [left_to_the_model(tool, self._request) for tool in tools.values()],
                may_decline=not self._agent.only_leads or len(tools) == len(self._menu),
            ),
            temperature=self._agent.temperature,
            fixed=len(opening),
        )
        name, given = _decision_in((await self._model.ask(request)).text)
        return Choice(tools[name], self._stated(tools[name], given)) if name in tools else None

    def _stated(self, tool: Action, given: Json) -> Json:
        earlier = self._task.earlier
        carried = earlier.given if earlier and earlier.tool is tool and not tool.writes else {}
        stated: Json = plain(carried | grounded(tool, given, self._request))
        return stated

    async def _guide(self, tool: Action) -> Guide:
        assert tool.guide is not None
        return await asyncio.to_thread(tool.guide, self._context, self._whole_question())

    def _whole_question(self) -> str:
        earlier = self._task.earlier
        return f"{earlier.text} {self._request.text}" if earlier else self._request.text

    async def _written_out(self, tool: Action, guide: Guide) -> Choice:
        """The one text input of an open-ended action, asked for in a prompt of its own."""
        name = next(iter(tool.inputs))
        opening = [Message(role="system", text=guide.instructions)]
        for example in (*tool.examples, *guide.examples):
            opening += worked_turn(example.ask, example.input[name])
        question = "\n".join(filter(None, [self._whole_question(), guide.notes]))
        tries = [str(each.given.get(name, "")) for each in self._task.failures]
        request = ModelRequest(
            messages=(*opening, *self._with_failures(question, tries)),
            opening=guide.opening,
            temperature=self._agent.temperature or _WARMER_WITH_EACH_FAILURE * len(tries),
            fixed=len(opening),
        )
        text = await self._asked_twice_if_it_runs_on(request)
        fenced = _FENCED.search(text)
        return Choice(tool, {name: guide.mend((fenced[1] if fenced else text).strip().rstrip(";"))})

    async def _asked_twice_if_it_runs_on(self, request: ModelRequest) -> str:
        """Always taking the likeliest word can lead a small model round in a circle."""
        try:
            return (await self._model.ask(request)).text
        except ModelError as error:
            if error.code != "reply_cut_off":
                raise
        warmer = {"temperature": (request.temperature or 0) + 2 * _WARMER_WITH_EACH_FAILURE}
        return (await self._model.ask(request.model_copy(update=warmer))).text

    def _with_failures(self, question: str, tries: Sequence[str]) -> list[Message]:
        messages = [Message(role="user", text=question)]
        for tried, failure in zip(tries, self._task.failures, strict=True):
            complaint = f"That failed: {failure.error} Correct it."
            messages += [
                Message(role="assistant", text=tried),
                Message(role="user", text=complaint),
            ]
        return messages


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
