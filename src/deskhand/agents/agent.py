"""The `agent` kind."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from deskhand.agents.agent_checks import check_agent
from deskhand.agents.agent_tool import AgentTool
from deskhand.agents.budget import budget_of
from deskhand.agents.loop import converse
from deskhand.agents.member import ASSISTANT, MESSAGE, Member, levels_beneath
from deskhand.agents.outputs.declared import CHART, Output
from deskhand.agents.preparing import Preparing
from deskhand.agents.reasoning.chain import Chain
from deskhand.agents.reasoning.directed import Directed
from deskhand.agents.reasoning.plan import Plan
from deskhand.agents.reasoning.single import Single
from deskhand.agents.routing.scenario import Scenario
from deskhand.agents.tools import AGENT
from deskhand.agents.toolset import Tool, flattened
from deskhand.agents.variables import Variable
from deskhand.core.action import Action, Example
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import Definition
from deskhand.core.errors import InputError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import check_model_name, models_for
from deskhand.llm.sending import Sending

STEPS_A_LEVEL = 8
_SCENARIOS_TOLD_TO_A_PARENT = 10

_INPUTS = MESSAGE | {
    "files": Input(type="file[]", description="What the user attaches.", required=False)
}
_REASONING = {"chain": Chain, "single": Single, "directed": Directed, "plan": Plan}


class Agent(Member):
    """Answers a message by calling actions. The agent named `Assistant` is the front door; unless
    you define it, it leads to the agents that name it in `parents`."""

    persona: str = ""
    """Who the agent is, and how it should behave. It opens the system prompt, and may use
    `${today}`, `${now}`, `${user_name}`, the user's attributes and its `variables`."""
    model: str = "standard"
    """A model or an alias. `NAME@preview` picks an alias's preview channel."""
    tools: Many[Tool] = ()
    """The actions and toolsets that it may call. Each user's agent is offered only those that
    they may use."""
    skills: Many[str] = ()
    """The skills whose instructions follow its persona."""
    variables: dict[str, Variable] = {}
    """Live facts, which its persona and its skills name as `${NAME}`."""
    scenarios: Many[Scenario] = ()
    """The sorts of request that it takes, each with its tools. It declines any other."""
    reasoning: Literal["chain", "single", "directed", "plan"] = "chain"
    """`chain` decides on one step at a time, `single` takes one action, `directed` runs its tools
    in their order, and `plan` writes and checks all its steps first."""
    outputs: dict[str, Output] = {}  # type: ignore[assignment]
    """Named results that it gives beside its answer. `":plotly:": {}` lets it draw charts."""
    max_steps: int | None = Field(None, ge=1, le=1000)
    """The most steps that it and all the agents beneath it may take over one message. By default,
    8 more than any one of those may take, or for `directed` than it has tools."""
    temperature: float | None = Field(None, ge=0, le=2)
    """How freely the model chooses its words. The embedded model uses 0 by default."""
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

    @property
    def is_front_door(self) -> bool:
        return isinstance(self, _FrontDoor)

    @property
    def takes_one_action(self) -> bool:
        return self.reasoning == "single"

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return _INPUTS

    def every_tool(self, workspace: Workspace) -> list[Tool]:
        """Its own and those of all its scenarios, with the toolsets opened."""
        return flattened(workspace, [*self.tools, *(t for s in self.scenarios for t in s.tools)])

    def children_for_any_request(self, workspace: Workspace) -> list[str]:
        """A child that is named among the tools is offered only there."""
        named = {tool.action for tool in self.every_tool(workspace)}
        return [name for name in self.children(workspace) if name not in named]

    def agents_called(self, workspace: Workspace) -> Iterable[str]:
        named = {tool.action for tool in self.every_tool(workspace)}
        behind = [each.agent for each in workspace.all(AgentTool) if each.name in named]
        return [*self.children(workspace), *behind]

    def expanded_outputs(self, workspace: Workspace) -> dict[str, Output]:
        whole = expanded(self.outputs, workspace)
        return {name: each for name, each in whole.items() if isinstance(each, Output)}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        in_turn = zip_longest(*(each.examples[:2] for each in self.scenarios))
        asked = (Example(ask=ask) for each in in_turn for ask in each if ask)
        topics = [each.description for each in self.scenarios[:_SCENARIOS_TOLD_TO_A_PARENT]]
        named = self.expanded_outputs(workspace).items()
        yield self.build_action(
            workspace,
            self._run,
            description=" ".join(filter(None, [self.description, *topics])),
            writes=True,
            uses=(*(tool.action for tool in self.every_tool(workspace)), *self.children(workspace)),
            open_conversation=self.open_conversation,
            for_everyone=self.is_front_door,
            examples=(*self.examples, *asked),
            outputs={
                name: each.model_copy(update={"type": "object"}) if each.schema_ else each
                for name, each in named
                if name != CHART and not each.artifact
            },
        )

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        facts = [each.action for each in self.variables.values() if each.action]
        data = ["Your message, and the files that you attach"]
        data += ["Earlier messages of the conversation"] * bool(self.memory)
        data += ["The results of the actions that it uses"] * bool(action.uses or facts)
        data += ["Stored values of the fields that it filters by"] * bool(action.uses)
        data += ["Your name and profile, where its instructions use them"]
        data += ["The names of tables and fields"] * any(v.columns for v in self.variables.values())
        yield Sending("language", models_for(workspace, self.model), data, uses=facts)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        with report.at("model").catching():
            check_model_name(workspace, self.model)
        check_agent(self, workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        super().check_live(caller, report)
        for name, variable in self.variables.items():
            variable.check_live(caller, report.at("variables", name))

    def _step_budget(self, workspace: Workspace) -> int:
        if self.max_steps:
            return self.max_steps
        agents = {each.name: each for each in workspace.all(Agent)}
        levels = [[self.name], *levels_beneath(workspace, self.name)]
        own = ([agents[n]._own_steps(workspace) for n in each if n in agents] for each in levels)
        return sum(max(each, default=0) for each in own)

    def _own_steps(self, workspace: Workspace) -> int:
        fixed = len(self.every_tool(workspace)) if self.reasoning == "directed" else 0
        return self.max_steps or STEPS_A_LEVEL + fixed

    async def _run(self, context: Context, given: Json) -> Json:
        if not given["message"].strip():
            raise InputError("The message is empty.")
        with budget_of(self.name, self._step_budget(context.workspace)):
            setup, turn = await Preparing(context, self, given).setup_and_turn()
            return await converse(context, setup, _REASONING[self.reasoning](context, setup), turn)


class _FrontDoor(Agent):
    """The built-in Assistant. Anyone may ask it: it leads only to agents that they may use."""
