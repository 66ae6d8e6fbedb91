"""`chain` reasoning: one step at a time, each decided from the results so far."""

from dataclasses import replace
from functools import partial

from deskhand.agents.constrained import Constrained
from deskhand.agents.native import Native
from deskhand.agents.setup import AgentSetup
from deskhand.agents.turn import Turn
from deskhand.core.context import Context
from deskhand.core.errors import ModelError, Refused
from deskhand.llm.messages import Message, ToolCall
from deskhand.llm.models import Asker, Models


class Chain:
    def __init__(self, context: Context, agent: AgentSetup) -> None:
        self._context, self._agent = context, agent
        self._deciders: dict[str, Native | Constrained] = {
            "native": Native(context, agent),
            "constrained": Constrained(context, agent),
        }

    async def decide(self, context: Context, turn: Turn) -> Message:
        if (obvious := self._without_a_model(turn)) is not None:
            return obvious
        models = context.services[Models]
        return await models.first_answer(context, self._agent.model, partial(self._ask, turn))

    async def _ask(self, turn: Turn, model: Asker) -> Message:
        decider = self._deciders[model.decoding]
        while True:
            try:
                return await decider.decide(model, turn)
            except ModelError as error:
                if error.code != "prompt_too_long" or not turn.earlier:
                    raise
            turn = replace(turn, earlier=turn.earlier[(len(turn.earlier) + 1) // 2 :])

    def _without_a_model(self, turn: Turn) -> Message | None:
        tools = self._agent.tools
        if self._agent.only_leads and not tools:
            raise Refused(
                f"{self._agent.name} has no agent that {self._context.principal.name} may use. An "
                f"agent needs `parents: [{self._agent.name}]`, and a place in a role's actions."
            )
        if self._agent.only_leads and len(tools) == 1 and not turn.outcomes:
            return Message(role="assistant", calls=(ToolCall(id="call_1", name=next(iter(tools))),))
        last_step = turn.outcomes[-_results_at_the_end(turn) :]
        if last_step and all(each.is_delegated for each in last_step):
            return Message(role="assistant", text="\n\n".join(o.output["text"] for o in last_step))
        return None


def _results_at_the_end(turn: Turn) -> int:
    return next((len(each.calls) for each in reversed(turn.messages) if each.calls), 0)
