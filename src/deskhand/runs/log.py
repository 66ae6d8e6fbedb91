"""The list of runs: how each began and ended."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.runs import waiting_list
from deskhand.runs.claim import Claim
from deskhand.runs.journal import Journal
from deskhand.runs.lanes import ATTENDED, JOBS, is_in_a_chat
from deskhand.runs.notifications import notices, notifications
from deskhand.runs.pauses import Answer, Pauses
from deskhand.runs.reopening import Reopening
from deskhand.runs.result import Result, Status, public_error
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import runs, snapshots

EXPIRED = DeskhandError("No answer came in time, so the run was cancelled.", code="expired")

_IS_RUNNING = runs.c.status == "running"


@dataclass(frozen=True)
class RunRequest:
    id: str
    action: str
    input: Any
    user_name: str
    conversation: str | None
    snapshot: str
    started_at: str
    texts: dict[str, str] | None = None
    expires: float | None = None
    """The most seconds that it may wait for any one answer."""
    origin: Json | None = None


@dataclass(frozen=True)
class Segment:
    """A stretch of a run: from its start, or from an answer, to its end or its next pause."""

    id: str
    request: RunRequest
    answer: Answer | None = None
    in_background: bool = False
    """Nobody waits for it, so its user is notified of its end."""
    follows: str | None = None
    """The segment after which the run is woken, or tried again, without any answer."""

    @property
    def lane(self) -> str:
        request, origin = self.request, self.request.origin or {}
        is_a_try = origin.get("trial") and not origin.get("run")
        is_attended = self.answer or is_a_try or is_in_a_chat(request.id, request.conversation)
        return ATTENDED if is_attended else JOBS

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Json) -> "Segment":
        request = RunRequest(**stored["request"])
        answer = stored["answer"] and Answer(**stored["answer"])
        return cls(
            stored["id"], request, answer, stored.get("in_background", False), stored.get("follows")
        )


class RunLog:
    def __init__(self, state: State) -> None:
        self._state = state

    def keep_snapshot(self, workspace: Workspace) -> None:
        """Asks every time, so that a database that is down fails here: DBOS would wait for it."""
        kept = sa.select(snapshots.c.hash).where(snapshots.c.hash == workspace.hash)
        with self._state.transaction() as connection:
            if connection.scalar(kept) is None:
                row = {"hash": workspace.hash, "documents": workspace.snapshot}
                connection.execute(self._state.insert_once(snapshots), row)

    def snapshot(self, snapshot_hash: str) -> list[Json]:
        query = sa.select(snapshots.c.documents).where(snapshots.c.hash == snapshot_hash)
        with self._state.reading() as connection:
            return list(connection.execute(query).scalar_one())

    def begin(self, segment: Segment, claim: Claim | None = None) -> bool:
        """Record a segment's start, once. False where it has ended, or another has its place."""
        run_id, own = segment.request.id, {"status": "running", "segment": segment.id}
        with self._state.transaction() as connection:
            if segment.follows is not None:
                _take_up(connection, segment, own)
            elif segment.answer is None:
                connection.execute(self._state.insert_once(runs), vars(segment.request) | own)
            else:
                waiting = runs.update().where(runs.c.id == run_id, _may_be_answered())
                is_woken = connection.execute(waiting, own).rowcount
                pauses = Pauses(self._state, run_id)
                if is_woken and not pauses.record(connection, segment.answer, segment.id):
                    connection.rollback()
                    return False
            claimed = runs.update().where(_running(segment))
            claimed = claimed.values(claim=claim.id if claim else runs.c.claim)
            has_begun = bool(connection.execute(claimed).rowcount)
            if has_begun and (segment.follows or segment.answer):
                waiting_list.leave(connection, run_id)
            return has_begun

    def end(
        self, segment: Segment, status: Status, claim: Claim | None = None, **outcome: Json
    ) -> None:
        ending = {"status": status, "ended_at": None if status == "waiting" else timestamp()}
        run_id, owner = segment.request.id, segment.request.user_name
        pauses = Pauses(self._state, run_id)
        with self._state.transaction() as connection:
            asked = pauses.open_within(connection) if status == "waiting" else []
            expiries = filter(None, (each.waiting.get("expires_at") for each in asked))
            ending["expires_at"] = min(expiries, default=None)
            change = runs.update().where(_running(segment)).returning(runs.c.claim)
            if (ended := connection.execute(change, ending | outcome).first()) is None:
                return
            if claim:
                claim.require(ended.claim)
            pauses.wake_only_for(connection, asked)
            waiting_list.enter(connection, run_id, owner, asked, ending["expires_at"])
            if news := notices(segment, status, asked):
                connection.execute(self._state.insert_once(notifications), news)

    def cancel(self, run_id: str, why: DeskhandError) -> bool:
        """False where the run has ended, or is in the middle of a write."""
        return self._cancel(run_id, _may_be_answered() | _IS_RUNNING, why, timestamp())

    def status(self, run_id: str) -> Status:
        with self._state.reading() as connection:
            status: Status = connection.scalar(sa.select(runs.c.status).filter_by(id=run_id))
        return status

    def unfinished(self) -> int:
        """How many runs are under way or queued."""
        with self._state.reading() as connection:
            return connection.execute(sa.select(sa.func.count()).where(_IS_RUNNING)).scalar_one()

    def backlog(self, user: str, lane: str) -> tuple[int, int]:
        """Of those: how many are a user's, and how many are chats' messages, or else jobs."""
        is_in_a_chat = sa.func.coalesce(runs.c.conversation, runs.c.id) != runs.c.id
        is_in_the_lane = is_in_a_chat if lane == ATTENDED else ~is_in_a_chat
        count = sa.func.count()
        query = sa.select(count.filter(runs.c.user_name == user), count.filter(is_in_the_lane))
        with self._state.reading() as connection:
            of_the_user, in_the_lane = connection.execute(query.where(_IS_RUNNING)).one()
        return of_the_user, in_the_lane

    def progress(self) -> tuple[int, int]:
        """Figures that change whenever a run begins, or takes a step."""
        query = sa.select(sa.func.count(), sa.func.coalesce(sa.func.sum(runs.c.events), 0))
        with self._state.reading() as connection:
            begun, steps_taken = connection.execute(query).one()
        return begun, steps_taken

    def expire(self) -> None:
        """Whoever reads runs does this first, so an expiry needs no worker."""
        with self._state.reading() as connection:
            overdue = connection.scalars(sa.select(runs.c.id).where(_is_overdue())).all()
        for run_id in overdue:
            self._cancel(run_id, _is_overdue(), EXPIRED, runs.c.expires_at)

    def request(self, run_id: str, viewer: str) -> RunRequest:
        return _request_of(self.find(run_id, viewer))

    def result(self, run_id: str, viewer: str = ADMIN) -> Result:
        run = self.find(run_id, viewer)
        journal = Journal(self._state, run.id)
        return Result(
            run=run.id,
            status=run.status,
            conversation=run.conversation,
            output=run.output or {},
            waiting=self.waiting(run),
            error=public_error(run.error),
            usage=journal.usage(),
            receipts=journal.receipts(),
        )

    def waiting(self, run: Any) -> Json | None:
        open_now = Pauses(self._state, run.id).open() if run.status == "waiting" else []
        return open_now[0].waiting if open_now else None

    def _cancel(
        self, run_id: str, test: sa.ColumnElement[bool], why: DeskhandError, ended_at: Any
    ) -> bool:
        change = runs.update().where(runs.c.id == run_id, test)
        change = change.values(status="cancelled", error=why.to_json(), ended_at=ended_at)
        journal = Journal(self._state, run_id)
        with self._state.transaction() as connection:
            if not connection.execute(change).rowcount or journal.is_committing(connection):
                connection.rollback()
                return False
            journal.cancel_open(connection, why.to_json())
            Pauses(self._state, run_id).wake_only_for(connection, [])
            waiting_list.leave(connection, run_id)
            if why is EXPIRED:
                run = connection.execute(runs.select().filter_by(id=run_id)).one()
                news = notices(Segment(run.segment, _request_of(run), None, True), why.code, [])
                connection.execute(self._state.insert_once(notifications), news)
        return True

    def find(self, run_id: str, viewer: str) -> Any:
        overdue = _is_overdue().label("is_overdue")
        query = sa.select(runs, overdue).where(runs.c.id == run_id, _visible_to(viewer))
        with self._state.reading() as connection:
            run = connection.execute(query).first() if run_id.isprintable() else None
        if run is None:
            raise unknown_run(run_id)
        if run.is_overdue:
            self._cancel(run_id, _is_overdue(), EXPIRED, runs.c.expires_at)
            return self.find(run_id, viewer)
        return run


def _request_of(run: Any) -> RunRequest:
    return RunRequest(**{each.name: getattr(run, each.name) for each in fields(RunRequest)})


def _take_up(connection: sa.Connection, segment: Segment, own: Json) -> None:
    run = runs.update().where(runs.c.id == segment.request.id, runs.c.segment == segment.follows)
    connection.execute(run.where(_may_be_answered()), own)
    failed = run.where(runs.c.status == "failed")
    if connection.execute(failed, own | {"error": None, "ended_at": None}).rowcount:
        Reopening(connection, segment.request.id).reopen("1")


def unknown_run(run_id: str) -> InputError:
    message = f"There is no run {shortened(run_id)}. `deskhand runs` lists them."
    return InputError(message, code="unknown_run")


def _may_be_answered() -> sa.ColumnElement[bool]:
    in_time = sa.or_(runs.c.expires_at.is_(None), runs.c.expires_at > timestamp())
    return sa.and_(runs.c.status == "waiting", in_time)


def _is_overdue() -> sa.ColumnElement[bool]:
    return sa.and_(runs.c.status == "waiting", runs.c.expires_at <= timestamp())


def _running(segment: Segment) -> sa.ColumnElement[bool]:
    is_current = sa.and_(runs.c.id == segment.request.id, runs.c.segment == segment.id)
    return sa.and_(is_current, _IS_RUNNING)


def _visible_to(viewer: str) -> sa.ColumnElement[bool]:
    return sa.true() if viewer == ADMIN else runs.c.user_name == viewer
