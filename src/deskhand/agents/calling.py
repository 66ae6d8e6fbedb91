"""Makes the calls of one decision, and words what the model is told of each."""

from collections.abc import Sequence

from deskhand.agents.excerpt import told_of
from deskhand.agents.one_call import performed, prepared
from deskhand.agents.outputs.chart import DRAW
from deskhand.agents.outputs.declared import CHART
from deskhand.agents.outputs.giving import draw
from deskhand.agents.reasoning.plan_run import PlanRun
from deskhand.agents.reasoning.plan_steps import RUN_PLAN
from deskhand.agents.repeats import refuse_going_in_circles, remembering
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import words_for_a_child
from deskhand.agents.tools import AGENT
from deskhand.agents.turn import Outcome, Turn
from deskhand.calls.sharing import forget
from deskhand.core.action import Action, Actions
from deskhand.core.context import Context
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json, from_text
from deskhand.llm.messages import Message, ToolCall

MOST_CALLS_A_STEP = 32


class Calling:
    def __init__(self, context: Context, agent: AgentSetup, turn: Turn, tools: Actions) -> None:
        """`tools` are those that were on offer when the calls were decided on."""
        self._context, self._agent, self._turn, self._tools = context, agent, turn, tools
        self._earlier = list(turn.outcomes)
        self.told: list[Message] = []

    @property
    def outcomes(self) -> list[Outcome]:
        return self._turn.outcomes[len(self._earlier) :]

    async def make(self, calls: Sequence[ToolCall]) -> None:
        for call in calls:
            # Two equal calls in one reply are meant. The same later, or by another agent, is not.
            children = [each for each in self.outcomes if each.is_delegated]
            made_before = len(self.outcomes)
            with remembering([*self._earlier, *children]):
                text = await self._made(call, calls)
            for each in self.outcomes[made_before:]:
                if each.tool and each.error and each.error.code != "repeated":
                    await forget(self._context, each.tool)
            self.told.append(Message(role="tool", text=text, answers=call))

    def _refuse_unfit(self, call: ToolCall, calls: Sequence[ToolCall]) -> None:
        if len(calls) > MOST_CALLS_A_STEP:
            raise InputError(f"Make at most {MOST_CALLS_A_STEP} calls at once. None was made.")
        own = [DRAW] * (CHART in self._agent.outputs) + [RUN_PLAN] * self._agent.plans
        unknown = [each.name for each in calls if each.name not in (*self._tools, *own)]
        if call.name in unknown:
            message = f"There is no action {shortened(call.name)} on offer."
            nearest = suggestion(call.name, [*self._tools, *own])
            raise InputError(message + nearest, code="unknown_action")
        if unknown and (call.name not in self._tools or self._tools[call.name].writes):
            raise InputError(f"This was not done, since {shortened(unknown[0])} is not on offer.")

    async def _made(self, call: ToolCall, calls: Sequence[ToolCall]) -> str:
        context, agent, tool = self._context, self._agent, self._tools.get(call.name)
        try:
            self._refuse_unfit(call, calls)
            given = self._input(call, tool)
            if tool is None and call.name == DRAW:
                await draw(context, agent, self._turn, given)
                return "The chart is drawn, and the user has it."
        except InputError as error:
            return self._noted(Outcome(call, tool, {}, error=error))
        if tool is None:
            return await PlanRun(context, agent, self._turn, self._tools, call).run(given)
        ready = await prepared(context, agent, Outcome(call, tool, given))
        with remembering(self.outcomes):
            return self._noted(await performed(context, agent, ready))

    def _input(self, call: ToolCall, tool: Action | None) -> Json:
        if tool and tool.kind == AGENT:
            return {"message": words_for_a_child(self._turn, call.arguments)}
        given = _arguments(call)
        if tool:
            refuse_going_in_circles(tool, given, self._earlier)
        return given

    def _noted(self, outcome: Outcome) -> str:
        self._turn.outcomes.append(outcome)
        return told_of(outcome)


def _arguments(call: ToolCall) -> Json:
    given = from_text(call.arguments.strip() or "{}", "The input")
    if given is not None and given != "" and not isinstance(given, dict):
        raise InputError(f"The input must be a JSON object, not {shortened(given)}.")
    return given or {}
