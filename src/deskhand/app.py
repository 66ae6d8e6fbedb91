"""The Python API, which every surface calls. It wires the other packages together."""

import threading
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from deskhand.accounts.people import principal_named
from deskhand.accounts.tokens import new_token
from deskhand.agents import front_desk
from deskhand.agents.conversations import Conversations
from deskhand.calls.checks import check_live
from deskhand.calls.dispatch import dispatch, find_action
from deskhand.calls.handing_in import with_uploads
from deskhand.calls.submitting import Submission
from deskhand.core.context import Services, Visitor
from deskhand.core.durations import Duration
from deskhand.core.errors import DeskhandError
from deskhand.core.loader import LiveWorkspace, in_file_order, live_problems, read_workspace
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.problems import Problem
from deskhand.core.settings import as_list
from deskhand.core.types import object_schema
from deskhand.core.values import Json, plain
from deskhand.data.database import Databases
from deskhand.housekeeping.ages import checked_age
from deskhand.housekeeping.automatic import Retention
from deskhand.llm.embedders import Embedders
from deskhand.llm.messages import Client
from deskhand.llm.models import Models
from deskhand.llm.usage.report import USUAL_GROUPS, usage_report
from deskhand.runs.answers import Said
from deskhand.runs.artifacts import Artifacts
from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS
from deskhand.runs.inbox import Inbox
from deskhand.runs.log import RunLog
from deskhand.runs.notifications import Notifications
from deskhand.runs.paging import Page
from deskhand.runs.result import Result, turned_away
from deskhand.runs.runner import Runner
from deskhand.runs.state import State
from deskhand.runs.traces import Traces
from deskhand.runs.watchers import Listener
from deskhand.runs.worker import catch_up, work

if TYPE_CHECKING:
    from deskhand.evals.report import CaseResult, EvalReport


class Deskhand:
    """An open workspace. Its methods block, and may be called from several threads at once."""

    def __init__(self, folder: Path, model: Client | None) -> None:
        self.folder, self._stand_in = folder, model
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
        find_principal = partial(principal_named, self._services)
        self._runner = Runner(self._definitions, self._services, dispatch, find_principal)
        self._services.add(self._runner)

    @classmethod
    def open(cls, folder: str | Path = ".", *, model: Client | None = None) -> Self:
        """Load a workspace, or raise its mistakes. `model` stands in for every model, in tests."""
        return cls(Path(folder).expanduser().resolve(), model)

    @staticmethod
    def check(folder: str | Path = ".") -> list[Problem]:
        """Every mistake in a workspace, and advice, also against the live schemas."""
        workspace, problems = read_workspace(Path(folder).expanduser().resolve())
        services = Services(Databases(workspace.folder))
        try:
            admin = Visitor(workspace, Principal(ADMIN), datetime.now(UTC), services)
            return in_file_order([*problems, *live_problems(admin, check_live)])
        finally:
            services.close()

    def call(
        self,
        action: str,
        input: Mapping[str, Any] | None = None,
        *,
        user: str = ADMIN,
        texts: Mapping[str, str] | None = None,
        expires: Duration | None = None,
        on_event: Listener | None = None,
        idempotency_key: str | None = None,
        check_first: bool = False,
    ) -> Result:
        """Run an action until it ends or waits. A failure is a result too, and is not raised."""
        try:
            submission = self._submission(user, idempotency_key, on_event, False, check_first)
            return submission.call(action, input, texts, expires)
        except DeskhandError as error:
            return self._turned_away(error)

    def start(
        self,
        action: str,
        input: Mapping[str, Any] | None = None,
        *,
        user: str = ADMIN,
        texts: Mapping[str, str] | None = None,
        expires: Duration | None = None,
        idempotency_key: str | None = None,
    ) -> Result:
        """Like `call`, but the run is left for a worker, and this returns at once."""
        try:
            submission = self._submission(user, idempotency_key, None, True)
            return submission.call(action, input, texts, expires)
        except DeskhandError as error:
            return self._turned_away(error)

    def ask(
        self,
        message: str,
        *,
        user: str = ADMIN,
        agent: str | None = None,
        conversation: str | None = None,
        files: Sequence[str | Path | Mapping[str, Any]] = (),
        texts: Mapping[str, str] | None = None,
        expires: Duration | None = None,
        on_event: Listener | None = None,
        idempotency_key: str | None = None,
        check_first: bool = False,
        background: bool = False,
    ) -> Result:
        """Say something to an agent: the conversation's own, or else the Assistant. Where the
        conversation's last run waits with a question, a message that is no new request answers it.
        """
        attached = [each if isinstance(each, Mapping) else Path(each) for each in files]
        given = {"message": message} | ({"files": attached} if attached else {})
        try:
            submission = self._submission(
                user, idempotency_key, on_event, background, check_first or background
            )
            return front_desk.ask(submission, given, agent, conversation, texts, expires)
        except DeskhandError as error:
            return self._turned_away(error)

    def answer(
        self,
        run: str,
        *,
        choose: Any = None,
        approve: bool | None = None,
        text: str | None = None,
        values: Mapping[str, Any] | None = None,
        pause: str | None = None,
        user: str = ADMIN,
        on_event: Listener | None = None,
        idempotency_key: str | None = None,
        background: bool = False,
    ) -> Result:
        """Answer a waiting run, and carry it on. With `pause`, only where it waits for that id."""
        try:
            submission = self._submission(user, idempotency_key, on_event, background)
            return submission.answer(run, pause, Said(choose, approve, text, values))
        except DeskhandError as error:
            return self._turned_away(error)

    def retry(
        self,
        run: str,
        *,
        user: str = ADMIN,
        on_event: Listener | None = None,
        background: bool = False,
    ) -> Result:
        """Take a failed run up again at the step that failed. No write is repeated."""
        try:
            return self._submission(user, None, on_event, background).retry(run)
        except DeskhandError as error:
            return self._turned_away(error)

    def waiting(self, *, user: str = ADMIN) -> list[Json]:
        """The waiting runs that a user began or may answer, or all for admin. Oldest first."""
        return self._inbox(user).waiting()

    def cancel(self, run: str, *, user: str = ADMIN) -> Result:
        """End a run that waits, is queued or is under way. What it has written stays."""
        try:
            return self._inbox(user).cancel(run)
        except DeskhandError as error:
            return self._turned_away(error)

    def import_file(
        self,
        file: str | Path,
        *,
        source: str,
        table: str,
        replace: bool = False,
        user: str = ADMIN,
        **options: Any,
    ) -> Result:
        """Load a file into a table, whole or not at all. `options` say how to read it."""
        from deskhand.data.loading.importing import import_file

        try:
            admin, path = self._visitor(user), Path(file).expanduser()
            loaded = import_file(admin, path, source, table, options, replace=replace)
        except DeskhandError as error:
            return self._turned_away(error)
        return Result(run=None, status="done", output=loaded)

    def upload(self, file: str | Path, *, user: str = ADMIN) -> Json:
        """Keep a file for this user, and return the value that stands for it in an input."""
        return dict(with_uploads(self._visitor(user), Path(file)))

    def work(self, until: threading.Event) -> None:
        """Be a worker until the event is set: do queued runs and chores, and finish dead ones."""
        work_for(self, until, lambda: None)

    def catch_up(self) -> None:
        """Be a worker until nothing is due, queued or under way."""
        admin, retention = partial(self._visitor, ADMIN), Retention.from_the_environment()
        catch_up(self._runner, admin)
        retention.apply(admin)

    def token(self, user: str, *, name: str = "", expires: Duration | None = None) -> str:
        """A new API token for a user. Only its hash is kept."""
        return new_token(self._visitor(user), name, expires)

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

    def agents(self, *, user: str = ADMIN) -> list[Json]:
        """The agents that a user may talk to, as people see them."""
        return front_desk.agents_for(self._visitor(user))

    def route(self, agent: str, messages: Sequence[str], *, user: str = ADMIN) -> list[Json]:
        """The scenario that the embeddings pick for each message. It starts no run."""
        return front_desk.routes(self._visitor(user), agent, messages)

    def artifact(self, id: str, *, user: str = ADMIN) -> Json:
        """An artifact that one of the user's runs made, with its `content`."""
        return self._services[Artifacts].fetch(id, self._visitor(user).principal.name)

    def image(self, id: str, *, user: str = ADMIN) -> bytes:
        """The bytes of an image that one of the user's runs made."""
        return self._services[Artifacts].file(id, self._visitor(user).principal.name).content

    def input_schema(self, action: str, *, user: str = ADMIN) -> Json:
        """The JSON Schema of one action's input. It is empty for a user who may not call it."""
        visitor = self._visitor(user)
        found = find_action(visitor, action)
        is_granted = found.granted_to(visitor.principal)
        return object_schema(found.described_for(visitor).inputs) if is_granted else {}

    def runs(self, *, user: str = ADMIN, limit: int = 20) -> list[Json]:
        """The newest runs first: the user's own, or everyone's for a reader of traces."""
        return list(self._traces(user).page(Page(limit))["items"])

    def result(self, run: str, *, user: str = ADMIN) -> Result:
        return self._inbox(user).result(run)

    def trace(self, run: str, *, user: str = ADMIN) -> Json:
        """A run with its `steps`, in order and nested."""
        return self._traces(user).trace(run)

    def conversations(self, *, user: str = ADMIN, limit: int = 20) -> list[Json]:
        """The user's own conversations, the last used first."""
        name = self._visitor(user).principal.name
        return list(self._services[Conversations].page(name, Page(limit))["items"])

    def notifications(
        self, *, user: str = ADMIN, limit: int = 20, unread: bool = False
    ) -> list[Json]:
        """What a user has been told, the newest first."""
        theirs = Notifications(self._services[State], self._visitor(user).principal)
        return list(theirs.page(Page(limit), unread=unread)["items"])

    def usage(
        self,
        *,
        by: str | Sequence[str] = USUAL_GROUPS,
        since: date | str | None = None,
        until: date | str | None = None,
        user: str = ADMIN,
    ) -> Json:
        """Tokens and cost: the user's own, or everyone's with the right `monitor`."""
        return usage_report(self._visitor(user), by, since, until)

    def evaluate(
        self,
        *paths: str | Path,
        only: str | Sequence[str] = (),
        models: str | Sequence[str] = (),
        repeat: int = 1,
        replay: bool = False,
        on_case: "Callable[[CaseResult], None] | None" = None,
    ) -> "EvalReport":
        """Play the cases in `evals/`, or in these files, on scratch copies. Mistakes are raised."""
        from deskhand.evals.evaluating import Evaluation

        chosen = self._stand_in, as_list(models), repeat, replay, on_case
        return Evaluation(self._definitions, *chosen).run(paths, as_list(only))

    def to_case(
        self, run: str, *, name: str | None = None, alone: bool = False, user: str = ADMIN
    ) -> Json:
        """Save a run as a case in `evals/`. It gives the `file`, its `text`, and `notes`."""
        from deskhand.evals.recording.saving import save_case

        return save_case(self._visitor(user), run, name, alone=alone)

    def to_example(
        self, run: str, *, ask: str | None = None, action: str | None = None, user: str = ADMIN
    ) -> Json:
        """Add a run to the examples of the action that it called, in that action's file."""
        from deskhand.evals.recording.example import save_example

        return save_example(self._visitor(user), run, ask, action)

    def recover(self, *, silent_for: float = DEAD_AFTER_SECONDS) -> list[Result]:
        """Finish the runs of processes that have been silent for so many seconds."""
        return self._runner.recover(silent_for)

    @staticmethod
    def backup(folder: str | Path, file: str | Path) -> Json:
        """Save a workspace's state to a new file, also while it is in use."""
        from deskhand.housekeeping.copying import back_up

        return back_up(_absolute(folder), _absolute(file))

    @staticmethod
    def restore(folder: str | Path, file: str | Path, *, replace: bool = False) -> Json:
        """Load a backup into a state that nothing uses, whole or not at all."""
        from deskhand.housekeeping.copying import restore

        return restore(_absolute(folder), _absolute(file), replace=replace)

    @staticmethod
    def move_state(folder: str | Path, *, replace: bool = False) -> Json:
        """Move the embedded state to the PostgreSQL database in DESKHAND_STATE_URL."""
        from deskhand.housekeeping.copying import move_to_postgres

        return move_to_postgres(_absolute(folder), replace=replace)

    def prune(self, older_than: Duration, *, failed_older_than: Duration | None = None) -> Json:
        """Remove what is older and no longer needed. Failed runs stay unless they get an age."""
        from deskhand.housekeeping.retention import prune

        age, failed_age = checked_age(older_than, "older_than"), None
        if failed_older_than is not None:
            failed_age = checked_age(failed_older_than, "failed_older_than")
        return prune(self._visitor(ADMIN), age, failed_age)

    def erase(self, user: str) -> Json:
        """Erase a user's conversations, but for those whose runs are `unfinished`."""
        from deskhand.housekeeping.erasure import erase

        return erase(self._visitor(ADMIN), user)

    def close(self) -> None:
        self._runner.close()
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _visitor(self, user: str) -> Visitor:
        return self._runner.caller(user)

    def _inbox(self, user: str) -> Inbox:
        return Inbox(self._services[State], self._visitor(user).principal)

    def _traces(self, user: str) -> Traces:
        return Traces(self._services[State], self._visitor(user).principal)

    def _submission(
        self,
        user: str,
        key: str | None,
        listener: Listener | None,
        background: bool,
        check_first: bool = True,
    ) -> Submission:
        return Submission(self._visitor(user), self._runner, key, listener, background, check_first)

    def _turned_away(self, error: DeskhandError) -> Result:
        message = self._definitions.current().secrets().mask_message(error.message)
        return turned_away(DeskhandError(message, code=error.code))


def visitor_of(desk: Deskhand, user: str) -> Visitor:
    """For Deskhand's own surfaces, which need more than programs are promised."""
    return desk._visitor(user)


def work_for(desk: Deskhand, until: threading.Event, on_start: Callable[[], None]) -> None:
    admin = partial(desk._visitor, ADMIN)
    with Retention.from_the_environment().applied_meanwhile(admin):
        work(desk._runner, admin, until, on_start)


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()
