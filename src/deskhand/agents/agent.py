"""The `agent` kind."""

import asyncio
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from deskhand.agents.chain import Chain
from deskhand.agents.conversations import Conversations
from deskhand.agents.loop import converse
from deskhand.agents.setup import AgentSetup
from deskhand.agents.tools import AGENT, texts_of, tools_of
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.definition import ACTION, ActionDefinition, Definition
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import check_model_name

ASSISTANT = "Assistant"
MAX_MESSAGE = 100_000

_MESSAGE = {
    "message": Input(description="What the user says.", min=1, max=MAX_MESSAGE),
    "files": Input(type="file[]", description="What the user attaches.", required=False),
}
_REASONING = {"chain": Chain}


class Agent(ActionDefinition):
    """Answers a message by calling actions. The agent named `Assistant` is the front door; unless
    you define it, it leads to the agents that name it in `parents`."""

    persona: str = ""
    """Who the agent is, and how it should behave. It opens the system prompt."""
    model: str = "standard"
    """A model or an alias. `NAME@preview` picks an alias's preview channel."""
    tools: Many[str] = ()
    """The actions that it may call. Each user's agent is offered only those that they may use."""
    parents: Many[str] = ()
    """The agents that may hand a request to this one."""
    reasoning: Literal["chain"] = "chain"
    """`chain` decides on one step at a time, from the results so far."""
    max_steps: int = Field(8, ge=1, le=100)
    """The most decisions that it may take over one message."""
    temperature: float | None = Field(None, ge=0, le=2)
    """How freely the model chooses its words. The embedded model uses 0 unless said."""
    memory: int = Field(10, ge=0, le=1000)
    """How many earlier exchanges of the conversation it is reminded of."""

    @classmethod
    def built_in(cls) -> Iterable[Definition]:
        yield _FrontDoor(
            kind=AGENT,
            name=ASSISTANT,
            description="Hands each request to the agent that can answer it.",
            persona="You hand each request to the one colleague who can answer it.",
        )

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return _MESSAGE

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace,
            self._run,
            writes=True,
            uses=self.tools,
            for_everyone=isinstance(self, _FrontDoor),
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        with report.at("model").catching():
            check_model_name(workspace, self.model)
        agents = {each.name: each for each in workspace.all(Agent)}
        for position, name in enumerate(self.tools):
            if workspace.expect_action(name, report.at("tools", position)) and name in agents:
                message = f"{name} is an agent. Give it `parents: [{self.name}]` instead."
                report.at("tools", position).error(message)
        for position, name in enumerate(self.parents):
            at = report.at("parents", position)
            if workspace.expect(ACTION, name, at) and name not in agents:
                at.error(f"{name} is not an agent, so it cannot be a parent.")
        if self.name in _ancestors(self, agents):
            report.at("parents").error(f"The parents of {self.name} lead back to it.")

    async def _run(self, context: Context, given: Json) -> Json:
        children = [each.name for each in context.workspace.all(Agent) if self.name in each.parents]
        attached = plain(given.get("files") or [])
        files = attached or await asyncio.to_thread(context.services[Conversations].files, context)
        tools = await tools_of(context, [*self.tools, *children], files, are_new=bool(attached))
        setup = AgentSetup(
            name=self.name,
            persona=self.persona or self.description,
            model=self.model,
            tools=tools,
            max_steps=self.max_steps,
            temperature=self.temperature,
            memory=self.memory,
            only_leads=not self.tools and (bool(children) or isinstance(self, _FrontDoor)),
            texts=await texts_of(context, self.tools, tools),
            files=files,
            files_are_new=bool(attached),
        )
        strategy = _REASONING[self.reasoning](context, setup)
        return await converse(context, setup, strategy, given["message"])


class _FrontDoor(Agent):
    """The built-in Assistant. Anyone may ask it: it leads only to agents that they may use."""


def _ancestors(agent: Agent, agents: dict[str, Agent]) -> set[str]:
    found: set[str] = set()
    waiting = list(agent.parents)
    while waiting:
        if (name := waiting.pop()) in agents and name not in found:
            found.add(name)
            waiting += agents[name].parents
    return found
