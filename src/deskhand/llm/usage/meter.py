"""Stands at each call of a model: the budgets before it, and the totals after."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate

import sqlalchemy as sa

from deskhand.core.context import Context
from deskhand.llm.budget import AGENT, Budget
from deskhand.llm.messages import Client, ModelReply, ModelRequest, WastedReply
from deskhand.llm.price import Price
from deskhand.llm.usage import tallies
from deskhand.llm.usage.estimate import with_tokens
from deskhand.llm.usage.tallies import ModelCall
from deskhand.runs.state import State
from deskhand.runs.tables import steps

_AGENTS_AT = (
    sa.select(steps.c.name)
    .filter_by(run=sa.bindparam("run"), kind=AGENT)
    .where(steps.c.path.in_(sa.bindparam("paths", expanding=True)))
    .order_by(sa.func.length(steps.c.path))
)


@dataclass(frozen=True)
class Meter:
    model: str
    price: Price | None = None
    needs_a_price: bool = False
    """Whether a budget of cost refuses the model without one. No stand-in or external agent."""

    async def ask(
        self, step: Context, client: Client, request: ModelRequest, on_text: Callable[[str], None]
    ) -> ModelReply:
        """It runs within the call's step, which a replay skips."""
        call = await asyncio.to_thread(self.admitted, step)
        written: list[str] = []

        def pass_on(text: str) -> None:
            written.append(text)
            on_text(text)

        try:
            reply = await client.complete(request, pass_on)
        except (Exception, asyncio.CancelledError) as failure:
            # Or whoever cancels each reply just before its end would never meet a budget.
            if (wasted := failure.reply if isinstance(failure, WastedReply) else None) or written:
                so_far = (wasted or ModelReply()).model_copy(update={"text": "".join(written)})
                await self.count(step, call, with_tokens(request, so_far))
            raise
        await self.count(step, call, reply := with_tokens(request, reply))
        return reply

    def admitted(self, step: Context) -> ModelCall:
        who, today = step.principal, datetime.now(UTC).date()
        call = ModelCall(step.run_id, today, who.owner, who.roles, _agents_above(step), self.model)
        for budget in step.workspace.all(Budget):
            if budget.covers(step.workspace, call):
                if self.needs_a_price and self.price is None:
                    budget.refuse_unpriced(self.model)
                budget.refuse_if_used_up(step, call)
        return call

    async def count(
        self, step: Context, call: ModelCall, reply: ModelReply, images: int = 0
    ) -> None:
        cost = self.price.cost_of(reply, images) if self.price else None
        # A run that is cancelled now has had its reply all the same.
        adding = asyncio.to_thread(tallies.add, step.services[State], call, reply, cost)
        await asyncio.shield(adding)


def _agents_above(step: Context) -> tuple[str, ...]:
    """From the journal, which knows them through tools, plans and Python functions alike."""
    above = [*accumulate(step.path.split("."), "{}.{}".format)]
    with step.services[State].reading() as connection:
        return tuple(connection.scalars(_AGENTS_AT, {"run": step.run_id, "paths": above}))
