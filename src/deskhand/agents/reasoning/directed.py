"""`directed` reasoning: every tool, in its order. A model only fills in their inputs."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.agents.choosing import Choosing
from deskhand.agents.consent import is_hedged
from deskhand.agents.fit import names_left_out
from deskhand.agents.menu import on_the_menu
from deskhand.agents.picking import pick, stated
from deskhand.agents.reading import Reading
from deskhand.agents.reasoning.chain import Chain
from deskhand.agents.referring import records_of
from deskhand.agents.request import Request
from deskhand.agents.task import Task, task_for, tries_at_the_end
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.turn import Earlier, Turn, given_up
from deskhand.core.action import Action, Actions
from deskhand.core.errors import InputError, QueryError, Refused, SourceError
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json
from deskhand.llm.messages import Message
from deskhand.llm.models import Asker

_ALL_DONE = "Every step has been taken. Answer from their results."
_STOPPED = "A step failed, so the later ones were not taken. Say so, and why."


class Directed(Chain):
    takes_every_step = True

    def on_offer(self, turn: Turn) -> Actions:
        return {tool.name: tool for tool in self._left(turn)[:1]}

    def _without_a_model(self, turn: Turn) -> Message | None:
        if withheld := self._agent.withheld:
            raise Refused(
                f"{self._agent.name} takes every one of its steps, and "
                f"{self._context.principal.name} may not use {', '.join(withheld)}."
            )
        away = [tool.unavailable for tool in self._agent.tools.values() if tool.unavailable]
        if away and not turn.outcomes:
            raise SourceError(
                f"{self._agent.name} took no step. {away[0]}", code="tool_unavailable"
            )
        shown = super()._without_a_model(turn)
        return shown if turn.outcomes else None

    async def _natively(self, model: Asker, turn: Turn) -> Message:
        tries, left = tries_at_the_end(turn), self._left(turn)
        has_inputs = bool(left and open_to_callers(left[0].inputs))
        if tries and not (has_inputs and isinstance(tries[-1].error, InputError | QueryError)):
            return given_up(await self._in_words(model, turn, _STOPPED))
        if not left:
            return await self._in_words(model, turn, _ALL_DONE)
        tool = left[0]
        if not has_inputs:
            return turn.calling(tool.name, {})
        order = f"Your next step is {tool.name}. Call it now, unless the user does not want that."
        decision = await self._native.instruct(model, turn, order, await self._native.specs([tool]))
        if decision.calls:
            return decision.model_copy(update={"calls": decision.calls[:1]})
        turn_down = f"I did not run {', '.join(each.real_name for each in left)}."
        return given_up(Message(role="assistant", text=f"{decision.text}\n{turn_down}".strip()))

    async def _under_a_grammar(self, model: Asker, turn: Turn) -> Message:
        if not (left := self._left(turn)):
            return self._constrained.closing(turn)
        task = task_for(self._agent, turn, " ".join(turn.parts), None, tries_at_the_end(turn))
        if stopped := self._constrained.stopped(task, turn):
            return stopped
        if not turn.outcomes and any(_is_unwanted(tool, task.request) for tool in left):
            return self._constrained.declining(turn)
        given = await self._input(model, turn, task, left[0])
        if given is None or (_is_a_write(left[0]) and _unused_names(turn, task, left, given)):
            return self._constrained.declining(turn)
        return turn.calling(left[0].name, given)

    async def _input(self, model: Asker, turn: Turn, task: Task, tool: Action) -> Json | None:
        """A record that an earlier step named holds for a later one that names none."""
        known: Json = {}
        for each in turn.done:
            known |= records_of(Earlier(turn.request, each.action, each.given), tool)
        if tool.guide:
            query = await Choosing(self._context, self._agent, model, task).composed(tool)
            return query.given if query else None
        is_known = open_to_callers(tool.inputs).keys() <= known.keys()
        is_in_doubt = known and _unused_names(turn, task, [tool], known)
        if tool.answers_in_words or (is_known and not is_in_doubt):
            return known | stated(tool, {}, task).given
        choice = await pick(model, self._agent, replace(task, earlier=None), [tool], must=True)
        return known | (choice.given if choice else {})

    def _left(self, turn: Turn) -> list[Action]:
        steps = [tool for tool in on_the_menu(self._agent) if tool.kind != TEXT]
        return steps[len(turn.done) :]


def _is_a_write(tool: Action) -> bool:
    return tool.writes and not tool.may_answer and tool.kind != AGENT


def _is_unwanted(tool: Action, request: Request) -> bool:
    """A question, a condition or a negation is no order to write."""
    return _is_a_write(tool) and (request.is_question or is_hedged(Reading(tool, {}, request)))


def _unused_names(turn: Turn, task: Task, left: Sequence[Action], given: Json) -> list[str]:
    """Those that no step so far takes, and no later one can. `given` is for the next step."""
    if any(open_to_callers(tool.inputs) for tool in left[1:]):
        return []
    calls = [*((each.action, each.given) for each in turn.done), (left[0], given)]
    return names_left_out([Reading(*call, task.request) for call in calls], task.request)
