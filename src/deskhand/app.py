"""The Python API, which every surface calls. It wires the other packages together."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from deskhand.agents.agent import ASSISTANT, Agent
from deskhand.agents.conversations import Conversations
from deskhand.calls.dispatch import dispatch, find_action
from deskhand.core.context import Event, Services, Visitor
from deskhand.core.errors import DeskhandError, InputError, shortened, suggestion
from deskhand.core.loader import LiveWorkspace, in_file_order, live_problems, read_workspace
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.problems import Problem
from deskhand.core.types import object_schema
from deskhand.core.values import Json, plain, refuse_deep
from deskhand.data.database import Databases
from deskhand.data.user import find_principal
from deskhand.llm.embedders import Embedders
from deskhand.llm.messages import Client
from deskhand.llm.models import Models
from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS
from deskhand.runs.log import RunLog
from deskhand.runs.result import Result
from deskhand.runs.runner import Runner
from deskhand.runs.state import State

Listener = Callable[[Event], None]


class Deskhand:
    """An open workspace. Its methods block, and may be called from several threads at once."""

    def __init__(self, folder: Path, model: Client | None) -> None:
        self.folder = folder
        self._definitions = LiveWorkspace(folder)
        state = State(folder)
        self._services = Services(
            state,
            RunLog(state),
            Conversations(state),
            Databases(folder),
            Models(model),
            Embedders(),
        )
        self._runner = Runner(self._definitions, self._services, dispatch, find_principal)

    @classmethod
    def open(cls, folder: str | Path = ".", *, model: Client | None = None) -> Self:
        """Load a workspace, or raise its mistakes. `model` stands in for every model, in tests."""
        return cls(Path(folder).expanduser().resolve(), model)

    @staticmethod
    def check(folder: str | Path = ".") -> list[Problem]:
        """Every mistake in a workspace, and advice, also against the live schemas."""
        workspace, problems = read_workspace(Path(folder).expanduser().resolve())
        databases = Databases(workspace.folder)
        try:
            admin = Visitor(workspace, Principal(ADMIN), datetime.now(UTC), Services(databases))
            return in_file_order([*problems, *live_problems(admin)])
        finally:
            databases.close()

    def call(
        self,
        action: str,
        input: Mapping[str, Any] | None = None,
        *,
        user: str = ADMIN,
        on_event: Listener | None = None,
    ) -> Result:
        """Run an action to its end. A failure is a result too, and is not raised."""
        try:
            find_action(self._visitor(user), action)
            refuse_deep(input, "The input")
            return self._runner.run(action, {} if input is None else input, user, None, on_event)
        except DeskhandError as error:
            return self._turned_away(error)

    def ask(
        self,
        message: str,
        *,
        user: str = ADMIN,
        agent: str | None = None,
        conversation: str | None = None,
        on_event: Listener | None = None,
    ) -> Result:
        """Say something to an agent: the conversation's own, or else the Assistant."""
        try:
            agent, conversation = self._addressed(message, user, agent, conversation)
            return self._runner.run(agent, {"message": message}, user, conversation, on_event)
        except DeskhandError as error:
            return self._turned_away(error)

    def actions(self, *, user: str = ADMIN) -> list[Json]:
        """What a user may call, each with the JSON Schema of its input."""
        visitor = self._visitor(user)
        offered = (action.offered_to(visitor) for action in visitor.workspace.actions.values())
        return [
            {
                "name": action.name,
                "kind": action.kind,
                "description": action.description,
                "writes": action.writes,
                "input": object_schema(action.inputs),
                "examples": plain(action.examples),
            }
            for action in offered
            if action
        ]

    def runs(self, *, user: str = ADMIN, limit: int = 20) -> list[Json]:
        """The newest runs first: the user's own, or everyone's for admin."""
        return self._services[RunLog].recent(self._visitor(user).principal.name, limit)

    def result(self, run: str, *, user: str = ADMIN) -> Result:
        return self._services[RunLog].result(run, self._visitor(user).principal.name)

    def trace(self, run: str, *, user: str = ADMIN) -> Json:
        """A run with its `steps`, in order and nested."""
        return self._services[RunLog].trace(run, self._visitor(user).principal.name)

    def conversations(self, *, user: str = ADMIN, limit: int = 20) -> list[Json]:
        """The user's own conversations, the last used first."""
        return self._services[Conversations].recent(self._visitor(user).principal.name, limit)

    def recover(self, *, silent_for: float = DEAD_AFTER_SECONDS) -> list[Result]:
        """Finish the runs of processes that have been silent for so many seconds."""
        return self._runner.recover(silent_for)

    def close(self) -> None:
        self._runner.close()
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _visitor(self, user: str) -> Visitor:
        workspace = self._definitions.current()
        return Visitor(
            workspace, find_principal(workspace, user), datetime.now(UTC), self._services
        )

    def _addressed(
        self, message: str, user: str, agent: str | None, conversation: str | None
    ) -> tuple[str, str]:
        visitor, conversations = self._visitor(user), self._services[Conversations]
        agents = {
            each.name: visitor.workspace.actions[each.name] for each in visitor.workspace.all(Agent)
        }
        if agent is not None and agent not in agents:
            granted = [name for name, each in agents.items() if each.granted_to(visitor.principal)]
            unknown = f"There is no agent {shortened(agent)}.{suggestion(agent, granted)}"
            raise InputError(unknown, code="unknown_action")
        if conversation is not None:
            first_agent = conversations.resume(conversation, user)
            return agent or first_agent, conversation
        opening = visitor.workspace.secrets().mask_message(message)
        return agent or ASSISTANT, conversations.start(user, agent or ASSISTANT, opening)

    def _turned_away(self, error: DeskhandError) -> Result:
        message = self._definitions.current().secrets().mask_message(error.message)
        return Result.turned_away(DeskhandError(message, code=error.code))
