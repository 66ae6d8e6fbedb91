"""The mistakes in an agent's definition that show without a database."""

from collections import Counter
from typing import TYPE_CHECKING

from deskhand.agents.agent_tool import AgentTool
from deskhand.agents.outputs.chart import DRAW
from deskhand.agents.outputs.declared import check_outputs
from deskhand.agents.reasoning.plan_steps import RUN_PLAN
from deskhand.agents.skill import Skill
from deskhand.agents.toolset import Tool, check_names, check_tools, named_in
from deskhand.agents.variables import check_placeholders
from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, is_attribute
from deskhand.core.workspace import Workspace

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent


def check_agent(agent: "Agent", workspace: Workspace, report: Report) -> None:
    _check_tools(agent, workspace, report)
    if agent.reasoning == "directed":
        _check_order(agent, workspace, report)
    for position, name in enumerate(agent.skills):
        workspace.expect(Skill.namespace, name, report.at("skills", position))
    check_placeholders(agent.persona, agent.variables, report.at("persona"))
    for name, variable in agent.variables.items():
        if name in CLOCK_NAMES or is_attribute(name):
            report.at("variables", name).error(f"'{name}' is built in. Choose another name.")
        variable.check(workspace, report.at("variables", name))
    check_outputs(agent.outputs, report.at("outputs"))


def _check_tools(agent: "Agent", workspace: Workspace, report: Report) -> None:
    children, every = agent.children(workspace), agent.every_tool(workspace)
    check_tools(workspace, agent.tools, report.at("tools"), children)
    check_names(workspace, [*every, *(Tool(action=name) for name in children)], report.at("tools"))
    for taken in sorted({DRAW, RUN_PLAN} & {tool.name or tool.action for tool in every}):
        report.at("tools").error(f"{taken} is a tool of the runtime. Give yours another `name`.")
    for position, scenario in enumerate(agent.scenarios):
        at = report.at("scenarios", position)
        check_tools(workspace, scenario.tools, at.at("tools"), children)
        if scenario.name in (each.name for each in agent.scenarios[:position]):
            at.at("name").error(f"An earlier scenario has the name '{scenario.name}'.")


def _check_order(agent: "Agent", workspace: Workspace, report: Report) -> None:
    if not agent.every_tool(workspace) and not agent.children(workspace):
        report.at("reasoning").error("A directed agent needs `tools` to run.")
    shown = {each.name for each in workspace.all(AgentTool) if each.mode == "show"}
    for own in [each.tools for each in agent.scenarios] or [()]:
        steps, at = named_in(workspace, [*agent.tools, *own]), report.at("tools")
        for name, count in Counter(tool.name or tool.action for tool in steps).items():
            if count > 1:
                at.error(f"{name} is a step twice. To run it again, give the second a `name`.")
        for tool in (each for each in steps[:-1] if each.action in shown):
            at.error(f"{tool.action} has `mode: show`, so no step after it would run.")
