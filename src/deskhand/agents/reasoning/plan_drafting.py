"""Writes a plan with a small model: it picks each part's action, and the runtime joins them."""

import asyncio
import re
from dataclasses import replace

from deskhand.agents.choosing import Choosing
from deskhand.agents.constrained import Constrained
from deskhand.agents.menu import on_the_menu
from deskhand.agents.picking import Choice
from deskhand.agents.reading import says
from deskhand.agents.reasoning.plan_check import columns_of
from deskhand.agents.reasoning.plan_steps import ITEM, RUN_PLAN
from deskhand.agents.referring import is_named_for, records_of
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import PARTS, Task, task_for
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.turn import Earlier, Turn
from deskhand.core.action import Action, Columns
from deskhand.core.context import Context
from deskhand.core.errors import QueryError
from deskhand.core.templates import placeholders
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json
from deskhand.llm.messages import Message
from deskhand.llm.models import Asker

_EACH_ROW = re.compile(
    r"(?:\b(?:for|of|from|to|on|by) )?\b(?:"
    r"(?:each|every one|all) of (?:them|those|these)(?: [a-z]+s\b)?|each one(?:'s)?"
    r"|(?:those|these) [a-z]+s\b|each(?=\W*$|,)|them|their)(?:,|\b)",
    re.IGNORECASE,
)
_SOME_ROWS = re.compile(
    r"(?<!\beach)(?<!\ball)(?<!\bevery one) of (?:them|those|these)\b", re.IGNORECASE
)
_PICKS_SOME = r"(none|one|two|three|some|any|half|first|last|most|few|either|worst|\w+est|\d+) of"


class Drafting:
    def __init__(self, context: Context, agent: AgentSetup, model: Asker, turn: Turn) -> None:
        self._context, self._agent, self._model, self._turn = context, agent, model, turn
        self._constrained = Constrained(context, agent)

    async def decide(self) -> Message:
        turn, steps, before = self._turn, [], None
        if self._needs_no_plan() or any(each.step is None and each.tool for each in turn.outcomes):
            return await self._constrained.decide(self._model, turn)
        for number, part in enumerate(turn.parts, 1):
            name = f"step{number}"
            tries = [each for each in turn.outcomes if each.error and each.step in (name, None)]
            if name in turn.results:
                done = turn.results[name]
                before = Earlier(part, done[0].action, done[0].given) if done else None
                continue
            task = task_for(self._agent, turn, part, before, tries)
            if stopped := self._constrained.stopped(task, turn):
                return stopped
            if (drafted := await self._step(task, before)) is None:
                return self._constrained.declining(turn)
            if drafted.tool.kind in (AGENT, TEXT) and len(turn.parts) == 1:
                return await self._constrained.decide(self._model, turn)
            given = {PARTS: [number - 1, number]} if drafted.tool.kind == AGENT else drafted.given
            steps.append({"id": name, "action": drafted.tool.name, "input": given})
            steps[-1] |= {"each": f"step{number - 1}"} if placeholders(drafted.given) else {}
            before = Earlier(part, drafted.tool, drafted.given)
        return (
            turn.calling(RUN_PLAN, {"steps": steps}) if steps else self._constrained.closing(turn)
        )

    def _needs_no_plan(self) -> bool:
        """A child has the user's words, and documents and files answer by themselves."""
        agent = self._agent
        has_no_steps = all(each.kind in (AGENT, TEXT) for each in on_the_menu(agent))
        return has_no_steps or agent.files_are_new

    async def _step(self, task: Task, before: Earlier | None) -> Choice | None:
        """None where no action fits, or none can take the rows that the words point to."""
        bare = " ".join(_EACH_ROW.sub(" ", task.request.text).split())
        if before is None or bare == task.request.text:
            return await self._by_itself(task)
        columns = await asyncio.to_thread(self._columns, before)
        takers = [each for each in self._agent.tools.values() if _references(each, columns)]
        if not takers and _names_a_record(before):
            # The words point to rows, so a write to the one record would be another request.
            choice = await self._by_itself(task)
            return None if choice and choice.tool.writes else choice
        alone = replace(task, request=replace(task.request, typed=bare), earlier=None)
        choosing = Choosing(self._context, self._agent, self._model, alone)
        if (choice := await choosing.choose_among(takers)) is None:
            return None
        text, references = task.request.text, _references(choice.tool, columns)
        if _SOME_ROWS.search(text) and (choice.tool.writes or says(_PICKS_SOME, text)):
            return None
        is_about_one = task.spoken_of and any(choice.tool.inputs[n].lookup for n in choice.given)
        if is_about_one and not placeholders(before.given):
            return choice
        return Choice(choice.tool, choice.given | references) if references else None

    async def _by_itself(self, task: Task) -> Choice | None:
        choice = await Choosing(self._context, self._agent, self._model, task).choose()
        return None if choice is None or placeholders(choice.given) else choice

    def _columns(self, step: Earlier) -> Columns:
        try:
            return columns_of(self._context, step.tool, step.given) or {}
        except QueryError:
            return {}


def _names_a_record(step: Earlier) -> bool:
    return bool(records_of(step, step.tool)) and not placeholders(step.given)


def _references(tool: Action, columns: Columns) -> Json:
    """The one input that a column is named for. A record goes before any other value."""
    matches = [
        (not declared.lookup, name, column)
        for name, declared in open_to_callers(tool.inputs).items()
        for column in columns
        if is_named_for(column, name)
        if declared.lookup or declared.must_be_given
    ]
    return {name: f"${{{ITEM}.{column}}}" for _, name, column in sorted(matches)[:1]}
