"""Works out what an agent has for one message: its scenario, its tools and its instructions."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from deskhand.agents.attached import announced, for_a_model
from deskhand.agents.conversations import Conversations
from deskhand.agents.outputs.chart_wishes import without_the_chart
from deskhand.agents.outputs.declared import CHART
from deskhand.agents.parts import parts_of, things_listed
from deskhand.agents.repeats import answered_above
from deskhand.agents.request import Request
from deskhand.agents.routing.router import ROUTE, Router
from deskhand.agents.routing.scenario import Scenario
from deskhand.agents.setup import AgentSetup
from deskhand.agents.skill import Skill
from deskhand.agents.tools import AGENT, TEXT, actions_of, tools_of
from deskhand.agents.toolset import Tool, flattened
from deskhand.agents.turn import SCENARIO, Earlier, Exchange, Turn, row_meant
from deskhand.agents.variables import facts_for
from deskhand.core.action import Actions
from deskhand.core.context import NOTE, Context
from deskhand.core.templates import written_in
from deskhand.core.values import Json, plain
from deskhand.data.clock import local_now
from deskhand.data.glossary import definitions_for, fiscal_year
from deskhand.llm.brief import Brief, brief_for
from deskhand.llm.messages import Message
from deskhand.llm.models import Models

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent

MOST_SCENARIOS_NAMED = 20


class Preparing:
    def __init__(self, context: Context, agent: "Agent", given: Json) -> None:
        self._context, self._agent, self._workspace = context, agent, context.workspace
        self._message, self._attached = given["message"], plain(given.get("files") or [])
        self._skills = [context.workspace.get(Skill, name) for name in agent.skills]

    async def setup_and_turn(self) -> tuple[AgentSetup, Turn]:
        context, agent = self._context, self._agent
        conversations = context.services[Conversations]
        earlier = await asyncio.to_thread(conversations.recall, context, agent.name, agent.memory)
        files = self._attached or await asyncio.to_thread(conversations.files, context)
        setup = await self._setup(await self._scenarios(earlier), files)
        said = " ".join(self._message.split())
        asked = without_the_chart(said) or said if CHART in agent.outputs else said
        parts = parts_of(asked, things_listed(self._workspace.actions.values()))
        brief = await self._fitted_brief(setup)
        opening = Message(
            role="user",
            text=announced(brief.message if brief else self._message, self._attached),
            opaque={SCENARIO: setup.scenario} if setup.scenario else None,
        )
        lately = await self._lately(setup)
        return setup, Turn(self._message, parts, earlier, [opening], lately, brief)

    async def _fitted_brief(self, setup: AgentSetup) -> Brief | None:
        """The cut is journalled, since a replay may find a model with another window."""
        if (brief := brief_for(self._message)) is None or brief.data is None:
            return brief

        async def measure(step: Context) -> Json:
            window = step.services[Models].window(step, setup.model)
            return {"room": brief.room_in(window, setup.outlook)}

        return replace(brief, **await self._context.step(NOTE, "room", {}, measure))

    async def _lately(self, setup: AgentSetup) -> Earlier | None:
        """None where the last action was called several times, since any of them may be meant."""
        context, request = self._context, Request(self._message, setup.today)
        points_back = request.follows_up or request.refers_back or request.is_fragment
        if not (points_back and context.conversation and self._agent.memory):
            return None
        last_answer = context.services[Conversations].last_answer
        said, answer = answered_above() or await asyncio.to_thread(last_answer, context)
        done = [each for each in answer.get("calls", ()) if each["status"] == "done"]
        action = self._workspace.actions.get(done[-1]["action"]) if done else None
        if action is None or sum(each["action"] == action.name for each in done) > 1:
            return None
        own = (tool for tool in setup.tools.values() if tool.real_name == action.name)
        tool = next(own, None) or for_a_model(action, (), are_new=False)
        tables = [each for each in answer.get("tables", ()) if each["action"] == action.name]
        row = row_meant(said, tool, tables[-1]) if tables else {}
        return Earlier(" ".join(said.split()), tool, done[-1]["input"], row)

    async def _scenarios(self, earlier: Sequence[Exchange]) -> list[Scenario]:
        agent = self._agent
        if not agent.scenarios:
            return []
        before = (earlier[-1][0].opaque or {}).get(SCENARIO) if earlier else None
        router = Router(self._context, agent.scenarios)
        work = partial(router.route, self._message, before, agent.model)
        routed = await self._context.step(ROUTE, agent.name, {}, work)
        by_name = {each.name: each for each in agent.scenarios}
        return [by_name[name] for name in routed["scenarios"]]

    async def _setup(self, scenarios: Sequence[Scenario], files: Sequence[Json]) -> AgentSetup:
        context, agent = self._context, self._agent
        is_outside = bool(agent.scenarios) and not scenarios
        own = [] if is_outside else [*agent.tools, *(t for each in scenarios for t in each.tools)]
        listed = flattened(self._workspace, own)
        children = [Tool(action=name) for name in agent.children_for_any_request(self._workspace)]
        tools = await tools_of(context, [*listed, *children], files, are_new=bool(self._attached))
        is_declined = is_outside and not self._attached and not _has_children(tools)
        noted = await context.step(NOTE, "instructions", {}, partial(self._briefing, tools))
        return AgentSetup(
            name=agent.name,
            model=agent.model,
            tools=tools,
            temperature=agent.temperature,
            only_leads=self._only_leads([*listed, *children]),
            today=local_now(context).date(),
            plans=agent.reasoning == "plan",
            fiscal_year=fiscal_year(self._workspace),
            texts_are_supplied=bool(context.texts),
            files=files,
            files_are_new=bool(self._attached),
            scenario=scenarios[0].name if scenarios else None,
            declining=await self._what_it_can_do() if is_declined else None,
            withheld=[
                each.action for each in (*listed, *children) if self._is_withheld(each, tools)
            ],
            layouts={name: own for skill in self._skills for name, own in skill.columns.items()},
            outputs=agent.expanded_outputs(self._workspace),
            **noted,
        )

    def _only_leads(self, tools: Sequence[Tool]) -> bool:
        are_children = {each.action for each in tools} <= set(self._agent.children(self._workspace))
        return self._agent.is_front_door or (bool(tools) and are_children)

    def _is_withheld(self, tool: Tool, offered: Actions) -> bool:
        real_names = {each.real_name for each in offered.values()}
        return real_names.isdisjoint(each.name for each in actions_of(self._workspace, tool))

    async def _briefing(self, tools: Actions, step: Context) -> Json:
        """In a step of its own, since a replay would find other texts and other facts."""
        agent, folder = self._agent, self._workspace.folder
        skills = [await asyncio.to_thread(each.text, folder) for each in self._skills]
        written = "\n\n".join(filter(None, [agent.persona or agent.description, *skills]))
        facts = await facts_for(step, agent.variables, [written])
        lines = [(line, written_in(line, facts)) for line in written.split("\n")]
        texts = [tool for tool in tools.values() if tool.kind == TEXT]
        return {
            "instructions": "\n".join(now for _, now in lines),
            "persona": "\n".join(now for line, now in lines if now == line),
            "facts": "\n".join(now for line, now in lines if now != line),
            "texts": [f"{t.name}:\n{(await step.call(t.real_name, {}))['text']}" for t in texts],
            "definitions": await asyncio.to_thread(definitions_for, step, self._message),
        }

    async def _what_it_can_do(self) -> str:
        offers = []
        for scenario in self._agent.scenarios:
            own = flattened(self._workspace, [*self._agent.tools, *scenario.tools])
            if not own or await tools_of(self._context, own, (), are_new=False):
                offers.append(f"- {scenario.description or scenario.name}")
        if (more := len(offers) - MOST_SCENARIOS_NAMED) > 0:
            offers[MOST_SCENARIOS_NAMED:] = [f"- and {more} more"]
        opening = "That is outside what I do." + " I can help with:" * bool(offers)
        return "\n".join([opening, *offers])


def _has_children(tools: Actions) -> bool:
    return any(each.kind == AGENT for each in tools.values())
