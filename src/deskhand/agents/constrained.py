"""Decides with JSON under a grammar, and leaves to the model only what needs judgment."""

from collections.abc import Sequence

from deskhand.agents import replies
from deskhand.agents.attached import ANSWER, takes_files
from deskhand.agents.calling import was_called_above
from deskhand.agents.choosing import Choosing
from deskhand.agents.fit import names_left_out
from deskhand.agents.menu import on_the_menu
from deskhand.agents.picking import Choice
from deskhand.agents.reading import Reading
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import PENDING, Task, last_call, next_task
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.turn import Outcome, Turn
from deskhand.core.context import Context
from deskhand.core.errors import InputError, QueryError
from deskhand.core.values import to_text
from deskhand.llm.messages import Message, ModelRequest, ToolCall
from deskhand.llm.models import Asker

_NO_PERSONA = "You are a helpful assistant."
_PAST_MENDING = ("repeated", "no_match", "unknown_file")


class Constrained:
    def __init__(self, context: Context, agent: AgentSetup) -> None:
        self._context, self._agent = context, agent

    async def decide(self, model: Asker, turn: Turn) -> Message:
        task = next_task(self._agent, turn, self._context.now.date())
        if task is None:
            return self._answer(turn, self._caveat(turn))
        if task.reply and task.reply.withdraws:
            return self._answer(turn, replies.WITHDRAWN)
        if task.failures and not _can_be_mended(task.failures):
            return self._answer(turn, replies.report(task.failures[-1:]))
        if self._is_about_the_files(task, turn):
            question = {"question": task.request.text}
            return self._acting_on(Choice(self._agent.tools[ANSWER], question), task, turn)
        menu = on_the_menu(self._agent)
        if not turn.outcomes and all(tool.kind == TEXT for tool in menu):
            return await self._talk(model, turn)
        choice = await Choosing(self._context, self._agent, model, task).choose()
        if choice and choice.tool.kind == TEXT:
            return self._answer(turn, (await self._talk(model, turn)).text)
        return self._acting_on(choice, task, turn)

    def _is_about_the_files(self, task: Task, turn: Turn) -> bool:
        """They are tried first, when they have just come or have answered the last message."""
        agent = self._agent
        if ANSWER not in agent.tools or turn.outcomes or was_called_above(ANSWER):
            return False
        if not agent.files_are_new:
            last = last_call(turn.earlier[-1], agent) if turn.earlier else None
            return last is not None and last.tool.name == ANSWER and not task.request.is_command
        could_take_them = any(
            tool.kind == AGENT or takes_files(self._context.workspace.actions[tool.name])
            for tool in on_the_menu(agent)
        )
        return task.reply is None and (not task.request.is_command or not could_take_them)

    def _acting_on(self, choice: Choice | None, task: Task, turn: Turn) -> Message:
        if choice is None and turn.outcomes and turn.outcomes[-1].call.name == ANSWER:
            return self._answer(turn, replies.report(turn.outcomes[-1:]))
        if choice is None:
            return self._answer(turn, replies.decline(on_the_menu(self._agent)))
        if missing := replies.missing_inputs(choice.tool, choice.given):
            question = self._answer(turn, replies.question(choice.tool, missing))
            pending = f"{task.request.text.rstrip('.')}, with {' and '.join(missing)}"
            return question.model_copy(update={"opaque": {PENDING: pending}})
        call_id = f"call_{len(turn.outcomes) + 1}"
        call = ToolCall(id=call_id, name=choice.tool.name, arguments=to_text(choice.given))
        return Message(role="assistant", calls=(call,))

    def _caveat(self, turn: Turn) -> str:
        request = Request(turn.request, self._context.now.date())
        readings = [Reading(each.action, each.given, request) for each in turn.done]
        return replies.caveat(names_left_out(readings, request))

    def _answer(self, turn: Turn, closing: str = "") -> Message:
        """The result is the answer, so the model is not asked to put it in words."""
        done = replies.report(turn.done)
        return Message(role="assistant", text="\n".join(filter(None, [done, closing])))

    async def _talk(self, model: Asker, turn: Turn) -> Message:
        system = Message(role="system", text=self._agent.background or _NO_PERSONA)
        earlier = [message for exchange in turn.earlier for message in (exchange[0], exchange[-1])]
        request = ModelRequest(
            messages=(system, *earlier, turn.messages[0]),
            temperature=self._agent.temperature,
            fixed=1,
        )
        return (await model.ask(request, spoken=True)).as_message()


def _can_be_mended(failures: Sequence[Outcome]) -> bool:
    """A refusal stands: another try with other values would be a request that nobody made.

    So does an error that came twice, such as a column which the request names and nobody has.
    """
    error = failures[-1].error
    if error is None or error.code in _PAST_MENDING:
        return False
    came_before = any(each.error and each.error.message == error.message for each in failures[:-1])
    return isinstance(error, QueryError | InputError) and not came_before
