"""Advice on what a `directed` agent cannot do as its author may expect."""

from typing import TYPE_CHECKING

from deskhand.agents.advice.overview import Overview
from deskhand.agents.skill import Skill
from deskhand.core.problems import Report

if TYPE_CHECKING:
    from deskhand.agents.agent import Agent


def advise(agent: "Agent", overview: Overview, report: Report) -> None:
    if agent.reasoning != "directed":
        return
    skills = overview.workspace.all(Skill)
    instructing = {each.name for each in skills if each.file or (each.instructions or "").strip()}
    for position, name in enumerate(agent.skills):
        if name in instructing:
            report.at("skills", position).advise(
                f"The instructions of {name} cannot change the steps of {agent.name}, which is "
                "directed. Put the steps in `tools`, or use another `reasoning`."
            )
    if overview.is_whole and (unlisted := agent.children_for_any_request(overview.workspace)):
        report.at("tools" if agent.tools else "reasoning").advise(
            f"{agent.name} is directed, so it ends every request by asking {', '.join(unlisted)}. "
            "List each child agent in `tools`, at the step where it belongs."
        )
