"""The waiting runs as one user meets them: what they may read, answer and cancel.

Whoever is asked for an approval or a task is no owner of the run. They get what they were asked and
the status, and no more. Whoever set off another's run, or got a message from it, gets its status.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import DeskhandError, Refused
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.values import Json
from deskhand.runs.answers import Said, checked_answer
from deskhand.runs.log import EXPIRED, RunLog, RunRequest, unknown_run
from deskhand.runs.notifications import Notifications
from deskhand.runs.paging import START, Place
from deskhand.runs.pauses import Answer, Pause, Pauses
from deskhand.runs.result import Result, public_error
from deskhand.runs.state import State
from deskhand.runs.tables import IS_OPEN, pauses, runs
from deskhand.runs.waiting_list import WaitingList

SECONDS_FOR_A_WRITE = 10
SECONDS_FOR_ANOTHER_ANSWER = 30


class Inbox:
    def __init__(self, state: State, user: Principal) -> None:
        self._state, self._log, self._user = state, RunLog(state), user

    def owns(self, requester: str) -> bool:
        return self._user.is_admin or self._user.name == requester

    def request(self, run: str) -> RunRequest:
        """Of a run that the user owns, or set off, or that has asked or told them something."""
        request = self._log.request(run, ADMIN)
        is_starter = (request.origin or {}).get("started_by") == self._user.name
        if not self.owns(request.user_name) and not is_starter:
            asked = Pauses(self._state, run).approvals()
            was_told = Notifications(self._state, self._user).has_a_message_from(run)
            if not was_told and not self.readable(asked, request.user_name):
                raise unknown_run(run)
        return request

    def result(self, run: str) -> Result:
        return self.shown(self._log.result(run), self.request(run))

    def shown(self, result: Result, request: RunRequest) -> Result:
        """As much of a run's result as this user may have."""
        open_now = self._open(request) if result.status == "waiting" else []
        waiting = open_now[0].waiting if open_now else None
        if self.owns(request.user_name):
            return replace(result, waiting=waiting or result.waiting)
        return Result(result.run, result.status, waiting=waiting, error=_bare_error(result))

    def waiting(self) -> list[Json]:
        """One entry for each run, the longest wait first."""
        return [entry for _, entry in self.waiting_after(START)]

    def waiting_after(self, last: Place, asked: bool | None = None) -> Iterator[tuple[Place, Json]]:
        """It reads only as far as it is followed. `asked` narrows as in `WaitingList.batches`."""
        self._log.expire()
        for places in WaitingList(self._state, self._user).batches(last, asked):
            entries = self._entries(runs.c.id.in_([run for _, run in places]))
            yield from ((place, entries[place[1]]) for place in places if place[1] in entries)

    def waiting_in(self, conversation: str) -> list[Json]:
        self._log.expire()
        entries = self._entries(runs.c.conversation == conversation).values()
        return [each for each in entries if each["conversation"] == conversation]

    def awaited(self, request: RunRequest, pause: str | None) -> Pause:
        """The pause that an answer from this user would settle."""
        open_now = self._open_after_other_answers(request, pause)
        meant = [each for each in open_now if pause in (None, each.id)]
        if answerable := [each for each in meant if each.is_for_a_person and not each.is_overdue]:
            return answerable[0]
        if meant and meant[0].is_for_a_person:
            raise Refused("The time for this answer has passed.", code="not_waiting")
        asked = f": {open_now[0].waiting['text']}" if open_now else "."
        raise Refused(
            f"The run {request.id} now waits for something else{asked}", code="not_waiting"
        )

    def answer(self, request: RunRequest, pause: Pause, said: Said) -> Answer:
        """Whoever may read an approval may reject it, so its requester can always withdraw."""
        value = checked_answer(pause.waiting, said)
        is_task = pause.waiting["type"] == "task"
        is_allowed = self.may_answer(pause, request.user_name)
        if pause.approvers and (is_task or value["approve"]) and not is_allowed:
            raise Refused(
                f"{self._user.name} may not {'do this task' if is_task else 'approve this'}. "
                f"It needs {pause.approvers.in_words(request.user_name)}."
            )
        return Answer(pause.id, value, self._user.name)

    def own_request(self, run: str, verb: str) -> RunRequest:
        request = self.request(run)
        if not self.owns(request.user_name):
            raise Refused(f"Only {request.user_name} or admin may {verb} the run {run}.")
        return request

    def cancel(self, run: str) -> Result:
        """It waits for a write that is under way, so the result's receipts are final."""
        self.own_request(run, "cancel")
        why = DeskhandError(f"{self._user.name} cancelled the run.", code="cancelled")
        give_up_at = time.monotonic() + SECONDS_FOR_A_WRITE
        while not self._log.cancel(run, why):
            if (result := self._log.result(run)).status not in ("running", "waiting"):
                raise _not_waiting(result)
            if time.monotonic() > give_up_at:
                cause = f"The run {run} is in the middle of a write. Cancel it when that has ended."
                raise Refused(cause, code="conflict")
            time.sleep(0.02)
        return self._log.result(run)

    def _open_after_other_answers(self, request: RunRequest, pause: str | None) -> list[Pause]:
        """A run with several open pauses carries out one answer at a time."""
        give_up_at = time.monotonic() + SECONDS_FOR_ANOTHER_ANSWER
        while True:
            run, open_now = self._log.find(request.id, ADMIN), self._open(request)
            if run.status == "waiting" and self._log.find(run.id, ADMIN).segment == run.segment:
                return open_now
            is_left = pause in [each.id for each in Pauses(self._state, run.id).unanswered()]
            if run.ended_at or not is_left or time.monotonic() > give_up_at:
                raise _not_waiting(self._log.result(run.id))
            time.sleep(0.05)

    def _open(self, request: RunRequest) -> list[Pause]:
        return self.readable(Pauses(self._state, request.id).open(), request.user_name)

    def readable(self, asked: list[Pause], requester: str) -> list[Pause]:
        """Those that the user may answer come first."""
        readable = (
            each for each in asked if self.owns(requester) or self._is_asked(each, requester)
        )
        return sorted(readable, key=lambda each: not self.may_answer(each, requester))

    def may_answer(self, pause: Pause, requester: str) -> bool:
        if not pause.is_for_a_person or pause.is_overdue:
            return False
        return self._is_asked(pause, requester)

    def _is_asked(self, pause: Pause, requester: str) -> bool:
        if pause.approvers is None:
            return self.owns(requester)
        return pause.approvers.include(self._user, requester)

    def _entries(self, chosen: sa.ColumnElement[bool]) -> dict[str, Json]:
        """By run. Given the status as a condition, SQLite would go through all that wait."""
        about = (runs.c.action, runs.c.user_name, runs.c.conversation, runs.c.status)
        query = sa.select(pauses, *about).where(IS_OPEN, chosen).order_by(pauses.c.asked_at)
        with self._state.transaction() as connection:
            rows = connection.execute(query).all()
        by_run: dict[str, list[Any]] = {}
        for row in (each for each in rows if each.status == "waiting"):
            by_run.setdefault(row.run, []).append(row)
        return {run: entry for run, its_own in by_run.items() if (entry := self._entry(its_own))}

    def _entry(self, rows: list[Any]) -> Json | None:
        run, is_owner = rows[0], self.owns(rows[0].user_name)
        if not (readable := self.readable([*map(Pause.of, rows)], run.user_name)):
            return None
        pause = readable[0]
        return {
            "run": run.run,
            "user": run.user_name,
            "action": run.action if is_owner else pause.waiting["action"],
            "conversation": run.conversation if is_owner else None,
            "status": "waiting",
            "asked_at": pause.asked_at,
            "may_answer": self.may_answer(pause, run.user_name),
            "waiting": pause.waiting,
        }


def _has_expired(result: Result) -> bool:
    return result.status == "cancelled" and result.error == public_error(EXPIRED.to_json())


def _not_waiting(result: Result) -> Refused:
    if _has_expired(result):
        return Refused(EXPIRED.message, code=EXPIRED.code)
    cause = f"The run {result.run} waits for no answer: it is {result.status}."
    return Refused(cause, code="not_waiting")


def _bare_error(result: Result) -> Json | None:
    """A message may quote the requester's data."""
    if result.error is None or _has_expired(result):
        return result.error
    more = "" if result.status == "rejected" else " The user who began it can see more."
    message = f"The run ended as {result.status}.{more}"
    return {"code": result.status, "message": message}
