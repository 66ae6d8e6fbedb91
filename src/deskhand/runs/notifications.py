"""Tells people of what happened while they were not looking.

Unless a definition words it, a notification holds no value from its run. One for a role reaches
whoever holds the role today.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.core.errors import InputError, shortened
from deskhand.core.origin import Origin
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.values import Json
from deskhand.runs.paging import Page
from deskhand.runs.pauses import Pause
from deskhand.runs.request_keys import digest
from deskhand.runs.state import State, metadata, timestamp

if TYPE_CHECKING:
    from deskhand.runs.log import Segment

notifications = sa.Table(
    "deskhand_notifications",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("recipient", sa.Text, primary_key=True),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text),
    sa.Column("not_for", sa.Text),
    sa.Index("deskhand_notifications_by_recipient", "recipient", "made_at"),
    sa.Index("deskhand_notifications_by_run", "run"),
    sa.Index("deskhand_notifications_by_time", "made_at"),
    sa.Index("deskhand_notifications_by_type", "recipient", "type"),
)

reads = sa.Table(
    "deskhand_notifications_read",
    metadata,
    sa.Column("notification", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, primary_key=True),
)

LINK = sa.case(
    (notifications.c.run == "", sa.literal_column("'/inbox/notifications'", sa.Text)),
    else_=sa.literal_column("'/runs/'", sa.Text) + notifications.c.run,
).label("link")

SECONDS_A_CHAT_IS_WATCHED = 60

_SHOWN = ("id", "type", "text", "run", "conversation", "made_at")
_ENDINGS = {
    "done": "is done",
    "failed": "has failed",
    "rejected": "was rejected",
    "expired": "was cancelled, since no answer came in time",
}


def notices(segment: "Segment", status: str, open_pauses: Sequence[Pause]) -> list[Json]:
    """The rows that the end of a segment adds."""
    asked = [each for each in open_pauses if each.is_for_a_person]
    made = [row for pause in asked for row in _for_those_asked(segment, pause)]
    rows = (*made, *_for_the_requester(segment, status, asked))
    return [_blank(segment.request.id) | row for row in rows]


def post(
    state: State, key: str, run: str, text: str, users: Sequence[str], roles: Sequence[str]
) -> None:
    """A message that a definition words, once for each key."""
    message = _blank(run) | {"id": key, "type": "message", "text": text}
    rows = [message | {"recipient": each} for each in recipients(users, roles)]
    with state.transaction() as connection:
        connection.execute(state.insert_once(notifications), rows)


def _blank(run: str) -> Json:
    return {"run": run, "made_at": timestamp(), "conversation": None, "not_for": None}


def recipients(users: Sequence[str], roles: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*map(_user, users), *map(_role, roles)]))


def _for_those_asked(segment: "Segment", pause: Pause) -> Iterator[Json]:
    user, approvers, asked = segment.request.user_name, pause.approvers, pause.waiting
    if approvers is None:
        return
    named = recipients(approvers.users, approvers.roles)
    text = f"{user} asks for approval of {asked['action']}."
    if asked["type"] == "task":
        text = f"{asked['action']} has a task for you."
    for recipient in named or ([] if approvers.requester_may else [_user(ADMIN)]):
        row = {"id": pause.id, "recipient": recipient, "type": asked["type"], "text": text}
        yield row | {"not_for": None if asked["type"] == "task" else user}


def _for_the_requester(segment: "Segment", status: str, asked: Sequence[Pause]) -> Iterator[Json]:
    """Whoever started the work is told. So is the user whom it runs as, who alone can answer a
    question or see why it failed."""
    request, origin = segment.request, Origin(**segment.request.origin or {})
    is_news = {"cancelled": False, "waiting": bool(asked), "done": not origin.quiet}
    is_a_try = (request.origin or {}).get("trial")
    if is_a_try or not _is_away(segment, status) or not is_news.get(status, True):
        return
    told = [origin.started_by or request.user_name, *[request.user_name] * (status != "done")]
    for user in dict.fromkeys(told):
        yield {
            "id": digest(asked[-1].id if asked else segment.id)[:16],
            "recipient": _user(user),
            "type": status,
            "text": f"{request.action} {_ENDINGS.get(status, 'waits for an answer')}.",
            "conversation": request.conversation if user == request.user_name else None,
        }


def _is_away(segment: "Segment", status: str) -> bool:
    """A chat runs in the background too, but its user reads a prompt reply where they asked."""
    request, answer = segment.request, segment.answer
    if answer is not None and answer.by != request.user_name:
        return True
    is_a_chat = request.conversation not in (None, request.id) and not request.origin
    is_prompt = answer is not None or request.started_at > timestamp(-SECONDS_A_CHAT_IS_WATCHED)
    return segment.in_background and not (is_a_chat and is_prompt and status in ("done", "waiting"))


class Notifications:
    def __init__(self, state: State, user: Principal) -> None:
        self._state, self._user = state, user.name
        self._own = sa.and_(
            notifications.c.recipient.in_(recipients([user.name], user.roles)),
            notifications.c.not_for.is_distinct_from(user.name),
        )
        self._is_read = sa.exists().where(
            reads.c.notification == notifications.c.id, reads.c.user_name == user.name
        )

    def page(self, page: Page, *, unread: bool = False) -> Json:
        query = self._query().where(~self._is_read if unread else sa.true())
        order = (notifications.c.made_at, notifications.c.id)
        return page.newest_first(self._state, query, order)

    def unread_news(self) -> int:
        """Without those that call for an answer, since the waiting list has them."""
        is_news = notifications.c.type.in_(["message", *_ENDINGS])
        counted = sa.select(sa.func.count(notifications.c.id.distinct()))
        with self._state.reading() as connection:
            return connection.scalar(counted.where(self._own, is_news, ~self._is_read)) or 0

    def mark_all_read(self, run: str | None, up_to: str | None) -> None:
        """Those of one run, or of all, that were made by a time."""
        query = sa.select(notifications.c.id).where(self._own, ~self._is_read).distinct()
        if run is not None:
            query = query.where(notifications.c.run == run if run.isprintable() else sa.false())
        query = query.where(notifications.c.made_at <= up_to) if up_to else query
        with self._state.transaction() as connection:
            keys = connection.scalars(query).all()
        if rows := [{"notification": key, "user_name": self._user} for key in keys]:
            with self._state.transaction() as connection:
                connection.execute(self._state.insert_once(reads), rows)

    def has_a_message_from(self, run: str) -> bool:
        return bool(self.messages_from(run))

    def messages_from(self, run: str) -> list[Json]:
        query = self._query().where(notifications.c.run == run, notifications.c.type == "message")
        with self._state.transaction() as connection:
            rows = connection.execute(query.order_by(notifications.c.made_at))
            return [row._asdict() for row in rows]

    def mark_read(self, key: str) -> Json:
        query = self._query().where(notifications.c.id == key)
        with self._state.transaction() as connection:
            found = connection.execute(query).first() if key.isprintable() else None
        if found is None:
            raise InputError(f"There is no notification {shortened(key)}.", code="not_found")
        with self._state.transaction() as connection:
            row = {"notification": key, "user_name": self._user}
            connection.execute(self._state.insert_once(reads), row)
        return found._asdict() | {"read": True}

    def _query(self) -> sa.Select[Any]:
        """Distinct, since a user may hold two of the roles that were asked."""
        shown = [notifications.c[name] for name in _SHOWN]
        return sa.select(*shown, LINK, self._is_read.label("read")).where(self._own).distinct()


def _user(name: str) -> str:
    return f"user {name}"


def _role(name: str) -> str:
    return f"role {name}"
