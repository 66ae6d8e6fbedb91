"""The `agent_tool` kind."""

from collections.abc import Iterable
from typing import Literal

from deskhand.agents.member import Member
from deskhand.agents.variables import check_placeholders
from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import ACTION, WithInputs
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.scope import Scope
from deskhand.core.templates import fill, placeholders
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.clock import local_now


class AgentTool(WithInputs):
    """An agent as an action with typed inputs. Its output is the agent's answer."""

    agent: str
    """The agent to ask. The user needs the right to use it too."""
    prompt: str
    """The message that the agent gets, with `${input}` for each input."""
    mode: Literal["return", "show"] = "return"
    """With `return`, the calling agent goes on with the answer. With `show`, the answer goes
    straight to the user, and ends the turn."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(
            workspace,
            self._run,
            writes=True,
            may_answer=True,
            uses=(self.agent,),
            tailor=self._tailor,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        at = report.at("agent")
        if workspace.expect(ACTION, self.agent, at) and not isinstance(
            workspace.named(ACTION, self.agent), Member
        ):
            at.error(f"{self.agent} is not an agent.")
        roots = [f"${{{path.partition('.')[0]}}}" for path in placeholders(self.prompt)]
        check_placeholders(roots, self.inputs, report.at("prompt"))
        for name, declared in self.inputs.items():
            if declared.base_type == FILE:
                report.at("inputs", name).error("A prompt is text, so it cannot take a file.")

    async def _run(self, context: Context, given: Json) -> Json:
        inputs = expanded(self.inputs, context.workspace)
        values = dict.fromkeys(inputs) | given
        scope = Scope.of(context.principal, local_now(context)).plus(values, inputs)
        # The space keeps a prompt that is one placeholder from taking that input's type.
        message = fill(f" {self.prompt}", scope)
        return await context.call(self.agent, {"message": str(message).strip()})

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        return action if caller.workspace.actions[self.agent].offered_to(caller) else None
