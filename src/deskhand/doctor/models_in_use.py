"""The models that a workspace's definitions may ask, each with its job."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from deskhand.agents.agent import Agent
from deskhand.agents.external import ExternalAgent
from deskhand.agents.member import Member
from deskhand.core.definition import Definition
from deskhand.core.workspace import Workspace
from deskhand.flows.finder import WorkflowFinder
from deskhand.llm.alias import EMBEDDED
from deskhand.llm.model import Model
from deskhand.llm.sending import Job, Sender
from deskhand.search.documents.documents import Documents


@dataclass(frozen=True)
class Use:
    job: Job | Literal["agent", "quoting"]
    """`agent` is an external one. `quoting` is for the models that pick a document's answer."""
    model: Model

    @property
    def name(self) -> str:
        name = self.model.name if self.job == "agent" else self.model.label
        return name if self.job == "language" else f"{name} ({self.job})"


Fallbacks = tuple[Use, ...]
"""In the order in which they are tried."""


def callable_definitions(workspace: Workspace) -> list[Definition]:
    """The built-in Assistant counts only where there is an agent for it to lead to."""
    written = [each for each, _ in workspace.written()]
    return list(workspace) if any(isinstance(each, Member) for each in written) else written


def used_by(definition: Definition, workspace: Workspace) -> Iterator[Fallbacks]:
    routes = isinstance(definition, Agent) and definition.scenarios
    if routes or isinstance(definition, WorkflowFinder):
        yield (Use("embedding", EMBEDDED),)
    if not isinstance(definition, Sender):
        return
    for action in workspace.actions_by_owner.get(definition.name, ()):
        for sending in definition.sendings(workspace, action):
            is_external = isinstance(definition, ExternalAgent)
            yield tuple(Use("agent" if is_external else sending.job, e) for e in sending.models)
            is_small = any(each.effective_decoding == "constrained" for each in sending.models)
            if isinstance(definition, Documents) and sending.job == "language" and is_small:
                yield (Use("quoting", EMBEDDED),)
