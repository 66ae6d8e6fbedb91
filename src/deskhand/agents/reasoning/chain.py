"""`chain` reasoning: one step at a time, each decided from the results so far."""

import re
from dataclasses import replace
from functools import partial

from deskhand.agents import replies
from deskhand.agents.agent_tool import AgentTool
from deskhand.agents.attached import announced
from deskhand.agents.briefed import Briefed
from deskhand.agents.constrained import Constrained
from deskhand.agents.native import Native
from deskhand.agents.setup import AgentSetup
from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.agents.turn import DECLINED, OUT_OF_SCOPE, Outcome, Turn
from deskhand.core.action import Actions
from deskhand.core.context import Context
from deskhand.core.errors import ModelError, Refused
from deskhand.llm.messages import Message
from deskhand.llm.models import Asker, Models

_MAY_ASK_FOR_MORE = re.compile(r"\b(and|then|also|after\w*)\b|[.?!;\n]\s{1,80}\w", re.IGNORECASE)


class Chain:
    """The other modes change what is on offer, or how each sort of model is asked."""

    takes_every_step = False

    def __init__(self, context: Context, agent: AgentSetup) -> None:
        self._context, self._agent = context, agent
        self._native, self._constrained = Native(context, agent), Constrained(context, agent)

    def on_offer(self, turn: Turn) -> Actions:
        return self._agent.tools

    async def decide(self, context: Context, turn: Turn) -> Message:
        if self._agent.declining:
            why = {DECLINED: OUT_OF_SCOPE}
            return Message(role="assistant", text=self._agent.declining, opaque=why)
        if (obvious := self._without_a_model(turn)) is not None:
            return obvious
        models = context.services[Models]
        return await models.first_answer(context, self._agent.model, partial(self._ask, turn))

    async def _natively(self, model: Asker, turn: Turn) -> Message:
        if self._children_have_answered(turn):
            return _passed_on(turn.last_step)
        return await self._native.decide(
            model, turn, await self._native.specs(self._agent.tools.values())
        )

    async def _under_a_grammar(self, model: Asker, turn: Turn) -> Message:
        return await self._constrained.decide(model, turn)

    async def _in_words(self, model: Asker, turn: Turn, instruction: str) -> Message:
        """The model's answer, where it may call nothing more."""
        text = (await self._native.instruct(model, turn, instruction)).text
        return Message(role="assistant", text=text or replies.report(turn.outcomes))

    async def _ask(self, turn: Turn, model: Asker) -> Message:
        while True:
            try:
                return await self._decided_by(model, turn)
            except ModelError as error:
                if error.code != "prompt_too_long" or (shorter := self._shorter(turn)) is None:
                    raise
            turn = shorter

    async def _decided_by(self, model: Asker, turn: Turn) -> Message:
        if model.decoding == "native":
            return await self._natively(model, turn)
        if turn.brief is None:
            return await self._under_a_grammar(model, turn)
        briefed = Briefed(model.context, self._agent, turn.brief)
        return await briefed.decide(model, turn, self._under_a_grammar, must=self.takes_every_step)

    def _shorter(self, turn: Turn) -> Turn | None:
        if turn.earlier:
            return replace(turn, earlier=turn.earlier[(len(turn.earlier) + 1) // 2 :])
        if turn.brief is None or (brief := turn.brief.with_less_data()) is None:
            return None
        opening = Message(role="user", text=announced(brief.message, self._agent.files))
        return replace(turn, brief=brief, messages=[opening, *turn.messages[1:]])

    def _without_a_model(self, turn: Turn) -> Message | None:
        agent = self._agent
        if agent.only_leads and not agent.tools:
            raise Refused(
                f"{agent.name} has no agent that {self._context.principal.name} may use. An "
                f"agent needs `parents: [{agent.name}]`, and a place in a role's actions."
            )
        if agent.only_leads and len(agent.tools) == 1:
            only = next(iter(agent.tools))
            return _passed_on(turn.outcomes) if turn.outcomes else turn.calling(only, {})
        shown = [each for each in turn.last_step if self._is_shown(each)]
        return _passed_on(shown) if shown else None

    def _is_shown(self, outcome: Outcome) -> bool:
        if outcome.error or outcome.action.kind != AGENT_TOOL:
            return False
        return self._context.workspace.get(AgentTool, outcome.action_name).mode == "show"

    def _children_have_answered(self, turn: Turn) -> bool:
        """Their answer is the agent's, unless there may be more for another tool to do."""
        last, called = turn.last_step, {each.call.name for each in turn.outcomes}
        if not last or any(each.error or each.action.kind != AGENT for each in last):
            return False
        has_data = not self._agent.only_leads and any(each.output["outputs"] for each in last)
        is_open = has_data or any(each.was_passed_back for each in last)
        may_go_on = is_open or bool(_MAY_ASK_FOR_MORE.search(turn.request))
        return not (may_go_on and self._agent.tools.keys() - called)


def _passed_on(outcomes: list[Outcome]) -> Message:
    return Message(role="assistant", text="\n\n".join(replies.report([o]) for o in outcomes))
