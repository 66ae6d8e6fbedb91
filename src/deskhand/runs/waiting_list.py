"""Who has which waiting run on their list, so that nobody's list costs a look at everyone's runs.

A run has rows here only while it waits: for each open pause, one for each user and role concerned.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.core.principal import ADMIN, Principal
from deskhand.core.values import Json
from deskhand.runs.notifications import recipients
from deskhand.runs.paging import Place
from deskhand.runs.pauses import Pause
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import waiting_list

_NEVER = "9999"
_RUNS_AT_ONCE = 100
_ROW = waiting_list.c


def enter(
    connection: sa.Connection, run: str, owner: str, pauses: Sequence[Pause], expires_at: str | None
) -> None:
    shared = {"run": run, "since": min((each.asked_at for each in pauses), default=None)}
    if rows := [shared | row for each in pauses for row in _rows_for(each, owner, expires_at)]:
        connection.execute(waiting_list.insert(), rows)


def leave(connection: sa.Connection, run: str) -> None:
    connection.execute(waiting_list.delete().filter_by(run=run))


def _rows_for(pause: Pause, owner: str, expires_at: str | None) -> Iterator[Json]:
    users, roles = (pause.approvers.users, pause.approvers.roles) if pause.approvers else ((), ())
    row = {"pause": pause.id, "asked_until": None, "not_for": None}
    until = min(filter(None, [pause.waiting.get("wake_at"), expires_at, _NEVER]))
    for user in {owner, ADMIN, *users}:
        asked = {"asked_until": until} if _asks(pause, user, owner) else {}
        yield row | asked | {"recipient": recipients([user], [])[0]}
    but = {} if pause.approvers and pause.approvers.requester_may else {"not_for": owner}
    for role in recipients([], roles):
        yield row | but | {"recipient": role, "asked_until": until}


def _asks(pause: Pause, user: str, owner: str) -> bool:
    """By name. Admin may answer another's question, but is not asked it."""
    if pause.approvers:
        return pause.approvers.include(Principal(user), owner)
    return pause.is_for_a_person and user == owner


class WaitingList:
    def __init__(self, state: State, user: Principal) -> None:
        self._state, self._user = state, user.name
        self._recipients = recipients([user.name], user.roles)

    def count_to_answer(self) -> int:
        asked = sa.select(_ROW.run).where(_ROW.recipient.in_(self._recipients), self._is_asked())
        query = sa.select(sa.func.count()).select_from(asked.distinct().subquery())
        with self._state.reading() as connection:
            return connection.execute(query).scalar_one()

    def batches(self, after: Place, asked: bool | None) -> Iterator[list[Place]]:
        """Since when each run waits, and its id, the oldest first. With `asked`, only those that
        have a pause which the user is asked, or one which they are not."""
        wanted = {None: sa.true(), True: self._is_asked(), False: ~self._is_asked()}[asked]
        while batch := self._first_after(after, wanted):
            yield batch
            after = batch[-1]

    def _first_after(self, after: Place, wanted: sa.ColumnElement[bool]) -> list[Place]:
        """A query for each recipient, since the index has each one's rows in order."""
        place: tuple[Any, ...] = (_ROW.since, _ROW.run)
        query = sa.select(*place).where(sa.tuple_(*place) > after, wanted)
        query = query.distinct().order_by(*place).limit(_RUNS_AT_ONCE)
        with self._state.transaction() as connection:
            found = {
                (since, run)
                for each in self._recipients
                for since, run in connection.execute(query.where(_ROW.recipient == each))
            }
        return [*sorted(found)[:_RUNS_AT_ONCE]]

    def _is_asked(self) -> sa.ColumnElement[bool]:
        is_in_time = _ROW.asked_until.is_not(None) & (_ROW.asked_until > timestamp())
        return is_in_time & _ROW.not_for.is_distinct_from(self._user)
