"""`plan` reasoning: all the steps are written first, and checked before any of them runs."""

import asyncio

from deskhand.agents.reasoning.chain import Chain
from deskhand.agents.reasoning.plan_check import columns_of
from deskhand.agents.reasoning.plan_drafting import Drafting
from deskhand.agents.reasoning.plan_steps import INPUTS, RUN_PLAN
from deskhand.agents.turn import Turn
from deskhand.core.types import object_schema
from deskhand.core.values import to_text
from deskhand.llm.messages import Message, ToolSpec
from deskhand.llm.models import Asker

_HOW = """\
Runs all the steps that the request needs, in order. Never copy a value from a result: refer to \
it. "${id.Field}" is that field of an earlier step, which must give one row, or for a list input \
its whole column. With "each": "id", a step runs once for each row of that step, and \
"${item.Field}" is that row's field. After a failure, send a new plan for what is left; it may \
refer to the steps that are done. The actions:"""


class Plan(Chain):
    async def _natively(self, model: Asker, turn: Turn) -> Message:
        specs = await self._native.specs(self._agent.tools.values())
        informing = [each for each in specs if self._agent.tools[each.name].informs_only]
        catalogue = [
            await asyncio.to_thread(self._entry, each) for each in specs if each not in informing
        ]
        parameters = object_schema(INPUTS)
        parameters["properties"]["steps"]["items"]["properties"]["input"][
            "additionalProperties"
        ] = True
        planning = ToolSpec(
            name=RUN_PLAN,
            description="\n\n".join([_HOW, *catalogue]),
            parameters=parameters,
        )
        return await self._native.decide(model, turn, [planning, *informing])

    async def _under_a_grammar(self, model: Asker, turn: Turn) -> Message:
        return await Drafting(self._context, self._agent, model, turn).decide()

    def _entry(self, spec: ToolSpec) -> str:
        columns = columns_of(self._context, self._agent.tools[spec.name], {}) or {}
        fields = ", ".join(f"{name} ({each})" if each else name for name, each in columns.items())
        lines = [f"{spec.name}: {spec.description}", f"Input: {to_text(spec.parameters)}"]
        return "\n".join([*lines, f"Fields: {fields}"] if fields else lines)
