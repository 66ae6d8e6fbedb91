"""A small model under a workflow's brief: whether its tools answer, or what it was handed."""

import json
import re
from collections.abc import Awaitable, Callable

from deskhand.agents.attached import takes_files
from deskhand.agents.excerpt import is_rows
from deskhand.agents.handed_values import filled_from, single_values
from deskhand.agents.material import from_the_material, has_material
from deskhand.agents.menu import on_the_menu
from deskhand.agents.reading import Reading
from deskhand.agents.reasoning.plan_steps import RUN_PLAN
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.tools import AGENT, TEXT
from deskhand.agents.turn import DECLINED, OUT_OF_SCOPE, Turn, given_up
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.templates import placeholders
from deskhand.core.values import Json
from deskhand.core.words import name_words
from deskhand.llm.brief import Brief
from deskhand.llm.messages import Message
from deskhand.llm.models import Asker

Decide = Callable[[Asker, Turn], Awaitable[Message]]

_POINTS = re.compile(
    r"\b(this|these|those|them|it|following|attached|given|earlier|previous"
    r"|(above|below)(?! ?[\w$£€])|the (data|rows?|text|list|table|results?|output))\b",
    re.IGNORECASE,
)
_SET_APART = re.compile(r"[:\n][^\S\n]*\$\{")
_ONE_ROW_AT_A_TIME = (
    "The data has several rows, and I make a change for one at a time, so I did nothing. "
    "Repeat the step with `each`."
)


class Briefed:
    def __init__(self, context: Context, agent: AgentSetup, brief: Brief) -> None:
        self._context, self._agent, self._brief = context, agent, brief
        self._request = Request(brief.instruction, agent.today)
        # Words that came in through a placeholder are the material, and do not point to it.
        own_words = Request(re.sub(r"\$\{[^{}]*\}", "x", brief.template), agent.today)
        points = has_material(agent, brief) and _POINTS.search(own_words.apart_from_period)
        self._is_about_the_material = bool(
            agent.files or points or _SET_APART.search(brief.template)
        )

    async def decide(self, model: Asker, turn: Turn, usually: Decide, *, must: bool) -> Message:
        """`usually` is how the agent decides in a chat. With `must`, its steps are all taken."""
        tools = [tool for tool in on_the_menu(self._agent) if tool.kind != TEXT]
        may_read = not turn.outcomes and not (must and tools)
        if may_read and not any(map(self._could_serve, tools)):
            return await self._read(model)
        decision = await usually(model, turn)
        if not decision.calls:
            is_for_no_tool = (decision.opaque or {}).get(DECLINED) == OUT_OF_SCOPE
            is_to_read = may_read and is_for_no_tool and self._may_be_answered_in_words()
            return await self._read(model) if is_to_read else decision
        name, arguments = decision.calls[0].name, json.loads(decision.calls[0].arguments)
        steps = arguments["steps"] if name == RUN_PLAN else [{"action": name, "input": arguments}]
        calls = [(self._agent.tools[each["action"]], each["input"]) for each in steps]
        for tool, given in calls:
            given |= self._filled(tool, given)
        if any(self._would_pass_over_rows(*call) for call in calls):
            return given_up(Message(role="assistant", text=_ONE_ROW_AT_A_TIME))
        if may_read and self._is_about_the_material and not any(self._serves(*c) for c in calls):
            return await self._read(model)
        return turn.calling(name, arguments)

    async def _read(self, model: Asker) -> Message:
        return await from_the_material(self._context, self._agent, model, self._brief)

    def _may_be_answered_in_words(self) -> bool:
        """An order that no tool has carried out must not be answered as if one had."""
        writes = [tool for tool in on_the_menu(self._agent) if tool.writes]
        names = [" ".join(name_words(tool.name)) for tool in writes if tool.kind != AGENT]
        taught = [example.ask for tool in writes for example in tool.examples]
        orders = [Request(each, self._agent.today) for each in (*names, *taught)]
        verbs = {each.opening_word for each in orders if not each.is_question}
        is_an_order = self._request.is_command or self._request.opening_word in verbs
        return bool(self._is_about_the_material or self._brief.data) and not is_an_order

    def _could_serve(self, tool: Action) -> bool:
        if not self._is_about_the_material or self._takes_the_files(tool):
            return True
        if self._agent.files and self._brief.fields and not self._request.is_command:
            return False
        has_values = placeholders(self._brief.template) or self._filled(tool, {})
        may_write = tool.writes and (tool.kind == AGENT or not self._request.is_question)
        return may_write or bool(has_values and not tool.guide)

    def _serves(self, tool: Action, given: Json) -> bool:
        """A read of the database is no answer about the material, unless it is for its values."""
        if tool.writes or self._takes_the_files(tool):
            return True
        return (
            bool(given) and not tool.guide and not Reading(tool, given, self._request).unexplained
        )

    def _takes_the_files(self, tool: Action) -> bool:
        action = self._context.workspace.actions[tool.real_name]
        return bool(self._agent.files) and tool.kind != AGENT and takes_files(action)

    def _filled(self, tool: Action, given: Json) -> Json:
        pointing = self._request if self._is_about_the_material else None
        return filled_from(single_values(self._brief.data), tool, given, pointing)

    def _would_pass_over_rows(self, tool: Action, given: Json) -> bool:
        outputs = (each for each in (self._brief.data or {}).values() if isinstance(each, dict))
        rows = [each["rows"][0] for each in outputs if is_rows(each) and each["rows"][1:]]
        return tool.writes and any(filled_from(row, tool, given, None) != given for row in rows)
