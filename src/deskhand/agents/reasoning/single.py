"""`single` reasoning: one action for a message. One that fails may be tried again."""

from deskhand.agents.reasoning.chain import Chain
from deskhand.agents.task import parts_done
from deskhand.agents.turn import Turn
from deskhand.core.action import Actions
from deskhand.llm.messages import Message
from deskhand.llm.models import Asker

_ANSWER_NOW = """\
You take one action for a message, and have taken it. Answer from its result, and say what is \
left undone."""


class Single(Chain):
    def on_offer(self, turn: Turn) -> Actions:
        return {} if _has_acted(turn) else self._agent.tools

    async def _natively(self, model: Asker, turn: Turn) -> Message:
        if _has_acted(turn) and not turn.done[-1].is_delegated:
            return await self._in_words(model, turn, _ANSWER_NOW)
        if _has_acted(turn):
            return self._constrained.closing(turn)
        decision = await super()._natively(model, turn)
        return decision.model_copy(update={"calls": decision.calls[:1]})

    async def _under_a_grammar(self, model: Asker, turn: Turn) -> Message:
        if not _has_acted(turn):
            return await super()._under_a_grammar(model, turn)
        left = "; ".join(turn.parts[parts_done(turn) :])
        remark = left and f"I take one action at a time, so this is not done: {left}"
        return self._constrained.closing(turn, remark)


def _has_acted(turn: Turn) -> bool:
    """A look at the schema only prepares the action."""
    return any(not each.action.informs_only for each in turn.done)
