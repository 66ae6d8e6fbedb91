"""A definition in an editor, and the actions through which it is tried."""

from collections.abc import Mapping

from deskhand.agents.agent import Agent
from deskhand.calls.trying import Bench
from deskhand.core.action import Action
from deskhand.core.context import Visitor
from deskhand.core.definition import Definition
from deskhand.core.editing import DefinitionFiles
from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.search.drafts import DraftEmbeddings
from deskhand.search.embedding import Embedding


class Tried:
    def __init__(
        self, builder: Visitor, kind: str, name: str, files: Mapping[str, str], user: str | None
    ) -> None:
        builder.principal.insist_on("edit_definitions")
        self._builder, saved = builder, builder.workspace
        self._drafted = DefinitionFiles(saved).with_unsaved(files) if files else saved
        self._definition = _definition_in(self._drafted, kind, name)
        self._embeddings = DraftEmbeddings(saved, self._drafted, self._definition)
        lent = [each["name"] for each in self._embeddings.added_searches()]
        self.bench = Bench(builder, self._embeddings.snapshot(), user, lent)

    def offer(self) -> Json:
        saved = self._builder.workspace.actions
        actions = [self.bench.described(e) | {"is_saved": e.name in saved} for e in self._actions()]
        return {"actions": actions, "sync": self._sync(), "left_out": self._left_out()}

    def _actions(self) -> list[Action]:
        """Administrative ones keep things under the definition's name, so they wait for a save."""
        workspace, tried = self.bench.workspace, self._definition
        if isinstance(tried, Embedding):
            owners = self._embeddings.searches()
        elif tried.kind in ("skill", "toolset"):
            owners = [each.name for each in workspace.all(Agent) if _names(each, tried)]
        else:
            owners = [tried.name] if tried.namespace == "action" else []
        owned = (each for owner in owners for each in workspace.actions_by_owner.get(owner, ()))
        return [each for each in owned if not each.administrative]

    def _sync(self) -> str | None:
        """The builder syncs as themselves, whoever they try as."""
        name = self._embeddings.sync() or f"{self._definition.name}.sync"
        action = self.bench.workspace.actions.get(name)
        if action is None or not action.administrative:
            return None
        is_a_copy = name not in self._builder.workspace.actions
        return name if is_a_copy or action.granted_to(self._builder.principal) else None

    def _left_out(self) -> list[str]:
        saved = [each for each in self._builder.workspace if each.read_afresh]
        afresh = (each for each, _ in self._drafted.written() if each.read_afresh)
        return [e.name for e in afresh if not isinstance(e, Embedding) and e not in saved]


def _names(agent: Agent, part: Definition) -> bool:
    tools = [*agent.tools, *(tool for each in agent.scenarios for tool in each.tools)]
    return part.name in (agent.skills if part.kind == "skill" else [t.action for t in tools])


def _definition_in(workspace: Workspace, kind: str, name: str) -> Definition:
    for each in workspace:
        if (each.kind, each.name) == (kind, name):
            return each
    raise InputError(f"No {shortened(kind)} is named {shortened(name)}.", code="not_found")
