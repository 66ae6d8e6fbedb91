"""Settles on one call for one request: the model's pick where it holds up, or else a query."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from deskhand.agents.asking import missing_inputs
from deskhand.agents.composing import compose
from deskhand.agents.consent import is_asked_for, is_in_known_words, takes_away
from deskhand.agents.fit import (
    covers,
    fits,
    is_beside_the_point,
    is_named_outright,
    numbered_inputs,
    reverses,
)
from deskhand.agents.judging import calls_for_a_change
from deskhand.agents.leading import child_for
from deskhand.agents.menu import on_the_menu
from deskhand.agents.narrowing import is_for_values_of, likely_tools
from deskhand.agents.picking import Choice, pick, stated
from deskhand.agents.queries import closest_query, guide_for, query_under_way
from deskhand.agents.reading import Reading, known_words
from deskhand.agents.referring import speaks_of_one_record
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.stored_words import in_stored_words, with_stored_names
from deskhand.agents.task import Task
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.unnamed import asking_for_the_record
from deskhand.core.action import Action, Guide
from deskhand.core.context import Context
from deskhand.llm.models import Asker


class Choosing:
    def __init__(self, context: Context, agent: AgentSetup, model: Asker, task: Task) -> None:
        self._context, self._agent, self._model, self._task = context, agent, model, task
        self._menu = on_the_menu(agent)

    async def choose(self) -> Choice | None:
        """None where no action answers the request."""
        if self._agent.only_leads:
            return await child_for(self._context, self._agent, self._model, self._task)
        if self._corrects_a_write:
            return None
        if query := query_under_way(self._task):
            return await self._composed(
                *await closest_query(self._context, self._task, query, self._menu)
            )
        tools = likely_tools(self._agent, self._task)
        if len(tools) == 1 and _is_knowledge(self._menu):
            return stated(tools[0], {}, self._task)
        would_ask = asking_for_the_record(self._menu, self._task)
        choice = await self._picked(tools, would_ask)
        if choice and (choice.tool.kind == AGENT or _is_knowledge([choice.tool])):
            return choice
        if choice and (choice.tool.unavailable or choice.tool in would_ask):
            return choice
        if choice and choice.tool.writes:
            return choice if await self._has_consent(choice) else None
        choice = choice or self._the_only_read(tools)
        return None if self._request.is_command else await self._best_read(choice) or self._known()

    async def choose_among(self, tools: Sequence[Action]) -> Choice | None:
        """Where no other action, and no query, could do."""
        likely = [tool for tool in likely_tools(self._agent, self._task) if tool in tools]
        choice = await pick(self._model, self._agent, self._task, likely) if likely else None
        if choice and choice.tool.writes:
            return choice if await self._has_consent(choice) else None
        return None if choice and reverses(self._reading(choice)) else choice

    async def composed(self, query: Action) -> Choice | None:
        return await self._composed(query, await self._guide(query))

    @property
    def _request(self) -> Request:
        return self._task.request

    @property
    def _corrects_a_write(self) -> bool:
        before = self._task.earlier.tool if self._task.earlier else None
        return bool(before and before.writes and before.kind != AGENT and self._request.corrects)

    async def _picked(self, tools: Sequence[Action], would_ask: list[Action]) -> Choice | None:
        """A small model declines what is worded like no example, so some requests it may not."""
        if not tools:
            return None
        earlier, picking = self._task.earlier, partial(pick, self._model, self._agent, self._task)
        goes_on = earlier is not None and tools == [earlier.tool]
        may_be_forced = tools[0].kind == AGENT or is_for_values_of(tools[0], self._request)
        must = tools == would_ask or (goes_on and may_be_forced)
        if choice := await picking(tools, must=must):
            return choice
        covering = [tool for tool in tools if covers(tool, self._request)]
        if any(tool.writes for tool in covering) and not await self._is_an_order():
            covering = [tool for tool in covering if not tool.writes]
        if self._agent.scenario and self._request.is_question:
            covering = covering or [each for each in tools if not each.writes and not each.inputs]
        has_a_query = self._open_ended(None) and not any(tool.writes for tool in covering)
        return await picking(covering, must=True) if covering and not has_a_query else None

    async def _is_an_order(self) -> bool:
        """An action's own words may as well name what it has written, as "fines of 5" does."""
        request = self._request
        if request.is_command or request.asks_to_see:
            return request.is_command
        return await calls_for_a_change(self._model, request.typed)

    def _the_only_read(self, tools: Sequence[Action]) -> Choice | None:
        """A small model declines a question about "ticket 12" that is worded like no example."""
        if not (self._request.is_question and len(tools) == len(self._menu) == 1):
            return None
        given = {} if tools[0].writes else numbered_inputs(tools[0], self._request)
        choice = stated(tools[0], given, self._task) if given else None
        return choice if choice and not missing_inputs(choice.tool, choice.given) else None

    def _known(self) -> Choice | None:
        """Documents and texts are tried last, since they can tell that they hold no answer."""
        tool = next((tool for tool in self._menu if _is_knowledge([tool])), None)
        return stated(tool, {}, self._task) if tool else None

    async def _has_consent(self, choice: Choice) -> bool:
        if open_ended := self._open_ended(None):
            vocabulary = (await self._guide(open_ended)).vocabulary
        else:
            vocabulary = frozenset(word for tool in self._menu for word in known_words(tool))
        reading = self._reading(choice)
        return is_asked_for(reading, vocabulary, self._task.reply) and (
            is_in_known_words(reading) or await calls_for_a_change(self._model, self._request.typed)
        )

    async def _best_read(self, choice: Choice | None) -> Choice | None:
        open_ended = self._open_ended(choice)
        if open_ended is None:
            choice = choice and await self._in_stored_words(choice, None)
            # With nothing better on offer a near read will do, since the answer names its inputs.
            return None if choice and is_beside_the_point(self._reading(choice)) else choice
        open_ended, guide = await closest_query(self._context, self._task, open_ended, self._menu)
        if choice and not choice.tool.guide:
            asked, choice = self._request, await self._in_stored_words(choice, guide)
            guide = guide if self._request == asked else await self._guide(open_ended)
            choice = with_stored_names(choice, self._request, guide)
        for candidate in (choice, *self._named_outright()):
            if candidate and self._answers(candidate, guide):
                return candidate
        if not choice and takes_away(self._request.opening_word):
            return None
        is_about_the_data = choice or guide.stored or self._request.subject & guide.vocabulary
        return await self._composed(open_ended, guide) if is_about_the_data else None

    def _answers(self, read: Choice, guide: Guide) -> bool:
        """A follow-up that would only give the same rows again has not been understood."""
        reading, earlier = self._reading(read), self._task.earlier
        is_the_same = earlier and (earlier.tool, earlier.given) == (read.tool, read.given)
        if read.tool.guide or (is_the_same and reading.unexplained):
            return False
        return fits(reading, guide)

    async def _in_stored_words(self, choice: Choice, guide: Guide | None) -> Choice:
        choice, request = await in_stored_words(self._model, choice, self._request, guide)
        self._task = replace(self._task, request=request)
        return choice

    def _named_outright(self) -> Iterator[Choice]:
        is_about_one = self._task.spoken_of and speaks_of_one_record(self._request)
        for tool in () if self._task.earlier or is_about_one else self._menu:
            choice = stated(tool, {}, self._task)
            if is_named_outright(tool, self._request) and not missing_inputs(tool, choice.given):
                yield choice

    def _open_ended(self, choice: Choice | None) -> Action | None:
        chosen = [choice.tool] if choice else []
        return next((tool for tool in (*chosen, *self._menu) if tool.guide), None)

    def _reading(self, choice: Choice) -> Reading:
        return Reading(choice.tool, choice.given, self._request)

    async def _guide(self, tool: Action) -> Guide:
        return await guide_for(self._context, self._task, tool)

    async def _composed(self, tool: Action, guide: Guide) -> Choice | None:
        choice = await compose(self._model, self._agent, self._task, tool, guide)
        return None if guide.guesses_a_record(choice.given[next(iter(tool.inputs))]) else choice


def _is_knowledge(tools: Sequence[Action]) -> bool:
    return all(tool.answers_in_words or tool.kind == TEXT for tool in tools)
