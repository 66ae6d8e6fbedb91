"""Picks the child for a request, by what each knows of its words, and else with the model."""

import asyncio
from collections.abc import Sequence

from deskhand.agents.narrowing import likely_tools
from deskhand.agents.picking import Choice, pick
from deskhand.agents.reading import known_words
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.agents.tools import tools_beneath
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.words import stem, stems
from deskhand.llm.models import Asker

_IDLE = stems("many much most each")


async def child_for(caller: Caller, agent: AgentSetup, model: Asker, task: Task) -> Choice | None:
    """None where the request is for none of them."""
    children, request = likely_tools(agent, task), task.request
    if len(children) == 1 and not task.passed_back:
        return Choice(children[0], {})
    informed = await asyncio.to_thread(_Informed, caller, children, request)
    if task.passed_back or not request.is_question:
        # A second child is worth the wait only where it knows something of the request.
        children = informed.knowing_any or ([] if task.passed_back else children)
    are_likely = any(request.subject & stems(each.description) for each in children)
    best = informed.best(are_likely=are_likely or bool(task.passed_back))
    choice = None if best or not children else await pick(model, agent, task, children)
    child = best or (choice.tool if choice else informed.knowing_most)
    return Choice(child, {}) if child else None


class _Informed:
    def __init__(self, caller: Caller, children: Sequence[Action], request: Request) -> None:
        self._subject, self._names = request.subject - _IDLE, request.names
        self._known = [(each, *self._words_of(caller, each, request)) for each in children]

    @property
    def knowing_any(self) -> list[Action]:
        return [child for child, known, _ in self._known if known]

    @property
    def knowing_most(self) -> Action | None:
        """For a request that the model turns down, although half of its words are a child's."""
        ranked = [(len(known | names), bool(known), child) for child, known, names in self._known]
        count, has_words, child = max(ranked, key=lambda each: each[0], default=(0, False, None))
        return child if has_words and 2 * count >= len(self._subject) else None

    def best(self, *, are_likely: bool) -> Action | None:
        """Where no description has made them likely, it must know every word but the names."""
        child, most, _ = max(self._known, key=lambda each: len(each[1]), default=(None, set(), ()))
        is_ahead = all(known is most or known < most for _, known, _ in self._known)
        is_enough = are_likely or self._subject - self._names <= most
        return child if most and is_ahead and is_enough else None

    def _words_of(
        self, caller: Caller, child: Action, request: Request
    ) -> tuple[set[str], set[str]]:
        """With the tables that it can query, and their stored values. Names come apart, since a
        lookup would know them too."""
        known, names = known_words(child), set[str]()
        for tool in tools_beneath(caller, child):
            if tool.guide:
                guide = tool.guide(caller, request.text)
                known |= guide.vocabulary
                for said, places in guide.stored.items():
                    (names if stem("name") in places else known).update(stems(said))
        return self._subject & known, self._subject & names
