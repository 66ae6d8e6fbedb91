"""What every agent of the network has: its parents, and how it is presented."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pydantic import field_validator

from deskhand.core.context import Caller
from deskhand.core.definition import ACTION, ActionDefinition
from deskhand.core.problems import Report
from deskhand.core.settings import Many, as_list
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace

ASSISTANT = "Assistant"
MAX_MESSAGE = 100_000
MAX_AGENT_DEPTH = 30

MESSAGE = {"message": Input(description="What the user says.", min=1, max=MAX_MESSAGE)}


class Member(ActionDefinition):
    parents: Many[str] = ()
    """The agents that may hand a request to this one."""
    display_name: str | None = None
    """The name that people see, where it is not `name`."""
    icon: str | None = None
    """An emoji, or a few letters, to show beside the name."""
    suggestions: Many[str] = ()
    """Requests that a new conversation suggests."""

    @field_validator("examples", mode="before")
    @classmethod
    def _the_request_is_the_input(cls, raw: Any) -> Any:
        written = [{"ask": each} if isinstance(each, str) else each for each in as_list(raw)]
        return [
            {"input": {"message": each.get("ask")}} | each if isinstance(each, dict) else each
            for each in written
        ]

    @property
    def takes_one_action(self) -> bool:
        return False

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return MESSAGE

    def open_conversation(self, caller: Caller, conversation: str, given: Json) -> None:
        from deskhand.agents.conversations import AUTOMATION, TRY, Conversations  # It imports this.

        start, user = caller.services[Conversations].start, caller.principal
        type_name = TRY if user.tried_by else AUTOMATION
        start(conversation, user.owner, self.name, given["message"], type_name)

    def children(self, workspace: Workspace) -> list[str]:
        return [each.name for each in workspace.all(Member) if self.name in each.parents]

    def agents_called(self, workspace: Workspace) -> Iterable[str]:
        """Its children, and the agents behind its tools."""
        return ()

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        for position, name in enumerate(self.parents):
            at = report.at("parents", position)
            if workspace.expect(ACTION, name, at) and workspace.named(ACTION, name).kind != "agent":
                at.error(f"{name} is not of the kind `agent`, so it cannot be a parent.")
        levels = levels_beneath(workspace, self.name)
        if any(self.name in level for level in levels):
            at = report.at("parents" if self.parents else "tools")
            at.error(f"The agents that {self.name} calls lead back to it: {_circle(levels, self)}.")
        elif len(levels) >= MAX_AGENT_DEPTH:
            report.error(f"Agents may be {MAX_AGENT_DEPTH} levels deep, and these are deeper.")

    def check_live(self, caller: Caller, report: Report) -> None:
        from deskhand.agents.advice.network import advise_on  # It imports this module.

        advise_on(self, caller, report)


def levels_beneath(workspace: Workspace, agent: str) -> list[dict[str, str]]:
    """The agents that it can reach, the nearest first, each with the one that calls it."""
    calls = _calls(workspace)
    levels: list[dict[str, str]] = []
    callers, seen = [agent], set[str]()
    while level := {
        called: caller
        for caller in callers
        for called in calls[caller]
        if called in calls and called not in seen
    }:
        levels.append(level)
        callers, seen = list(level), seen | level.keys()
    return levels


@lru_cache(maxsize=4)
def _calls(workspace: Workspace) -> dict[str, list[str]]:
    return {each.name: list(each.agents_called(workspace)) for each in workspace.all(Member)}


def _circle(levels: list[dict[str, str]], agent: Member) -> str:
    callers = {called: caller for level in levels for called, caller in level.items()}
    path = [callers[agent.name], agent.name]
    while path[0] != agent.name:
        path.insert(0, callers[path[0]])
    return " > ".join(path)
