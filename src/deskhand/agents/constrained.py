"""Decides with JSON under a grammar, and leaves to the model only what needs judgment."""

from collections.abc import Sequence

from deskhand.agents import replies
from deskhand.agents.attached import ANSWER, takes_files
from deskhand.agents.choosing import Choosing
from deskhand.agents.fit import names_left_out, period_left_out
from deskhand.agents.member import Member
from deskhand.agents.menu import on_the_menu
from deskhand.agents.narrowing import stays_with
from deskhand.agents.picking import Choice
from deskhand.agents.reading import Reading
from deskhand.agents.repeats import was_called_above
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import PARTS, Task, last_call, next_task, parts_done, tries_at_the_end
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.turn import OUT_OF_SCOPE, Outcome, Turn, given_up
from deskhand.core.context import Context
from deskhand.core.errors import InputError, QueryError
from deskhand.core.values import Json
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker

_PAST_MENDING = ("repeated", "no_match", "unknown_file")


class Constrained:
    def __init__(self, context: Context, agent: AgentSetup) -> None:
        self._context, self._agent = context, agent

    async def decide(self, model: Asker, turn: Turn) -> Message:
        task = next_task(self._agent, turn)
        if task is None:
            return self.closing(turn)
        if stopped := self.stopped(task, turn):
            return stopped
        if self._is_about_the_files(task, turn):
            return turn.calling(ANSWER, {"question": task.request.text})
        menu = on_the_menu(self._agent)
        if not turn.outcomes and all(tool.kind == TEXT for tool in menu):
            return await self._talk(model, turn)
        choice = await Choosing(self._context, self._agent, model, task).choose()
        if choice is None:
            return self.declining(turn)
        if choice.tool.unavailable:
            return _given_up(turn, choice.tool.unavailable)
        if choice.tool.kind == TEXT:
            return _answer(turn, (await self._talk(model, turn)).text)
        return turn.calling(choice.tool.name, self._input(choice, turn))

    def closing(self, turn: Turn, remark: str = "") -> Message:
        request = Request(" ".join(turn.parts), self._agent.today)
        readings = [Reading(each.action, each.given, request) for each in turn.done]
        has_queries = any(tool.guide for tool in on_the_menu(self._agent))
        # Where a query is on offer, a read was chosen only since it fits, maybe in other words.
        if not (has_queries and any(each.has_a_reworded_value for each in readings)):
            remark = remark or replies.caveat(
                [*names_left_out(readings, request), *period_left_out(readings, request)]
            )
        # In a workflow nobody reads a caveat before the rows are used.
        return _given_up(turn, remark) if remark and turn.brief else _answer(turn, remark)

    def stopped(self, task: Task, turn: Turn) -> Message | None:
        """The answer, where another try would be in vain."""
        if task.reply and task.reply.withdraws:
            return _given_up(turn, replies.WITHDRAWN)
        if task.failures and not _can_be_mended(task.failures):
            return _given_up(turn, replies.report(task.failures[-1:]))
        return None

    def declining(self, turn: Turn) -> Message:
        tried = [o for o in tries_at_the_end(turn) if o.was_passed_back][:1] or turn.outcomes[-1:]
        if tried and (tried[0].call.name == ANSWER or tried[0].was_passed_back):
            return _given_up(turn, replies.report(tried))
        declined = _answer(turn, replies.decline(on_the_menu(self._agent)))
        return given_up(declined, OUT_OF_SCOPE)

    def _input(self, choice: Choice, turn: Turn) -> Json:
        if choice.tool.kind != AGENT or len(turn.parts) == 1:
            return choice.given
        end = (first := parts_done(turn)) + 1
        child = self._context.workspace.get(Member, choice.tool.real_name)
        for part in () if child.takes_one_action else turn.parts[end:]:
            if not stays_with(choice.tool, self._agent, Request(part, self._agent.today)):
                break
            end += 1
        return {PARTS: [first, end]}

    def _is_about_the_files(self, task: Task, turn: Turn) -> bool:
        """They are tried first, when they have just come or have answered the last message."""
        agent = self._agent
        if ANSWER not in agent.tools or turn.outcomes or turn.brief or was_called_above(ANSWER):
            return False
        if not agent.files_are_new:
            last = last_call(turn.earlier[-1], agent) if turn.earlier else None
            return last is not None and last.tool.name == ANSWER and not task.request.is_command
        could_take_them = any(
            tool.kind == AGENT or takes_files(self._context.workspace.actions[tool.real_name])
            for tool in on_the_menu(agent)
        )
        return not task.request.is_command or not could_take_them

    async def _talk(self, model: Asker, turn: Turn) -> Message:
        agent = self._agent
        earlier = [message for exchange in turn.earlier for message in (exchange[0], exchange[-1])]
        request = ModelRequest(
            messages=(Message(role="system", text=agent.outlook), *earlier, turn.messages[0]),
            temperature=agent.temperature,
            fixed=int(agent.is_the_same_for_all),
        )
        return (await model.ask(request, spoken=True)).as_message()


def _answer(turn: Turn, closing: str = "") -> Message:
    """The result is the answer, so the model is not asked to put it in words."""
    done = replies.report(turn.done)
    return Message(role="assistant", text="\n".join(filter(None, [done, closing])))


def _given_up(turn: Turn, why: str) -> Message:
    return given_up(_answer(turn, why))


def _can_be_mended(failures: Sequence[Outcome]) -> bool:
    """A refusal stands: another try with other values would be a request that nobody made.

    So does an error that came twice, such as a column which the request names and nobody has.
    """
    error = failures[-1].error
    if error is None or error.code in _PAST_MENDING or failures[-1].tool is None:
        return False
    came_before = any(each.error and each.error.message == error.message for each in failures[:-1])
    return isinstance(error, QueryError | InputError) and not came_before
