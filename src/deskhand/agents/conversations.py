"""Conversations, and what each agent remembers of one."""

import textwrap
import uuid
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.agents.turn import Exchange
from deskhand.core.clock_shift import ClockShift
from deskhand.core.context import Context
from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json
from deskhand.llm.messages import Message
from deskhand.runs.paging import Page
from deskhand.runs.state import State, metadata, timestamp
from deskhand.runs.tables import runs

CHAT, AUTOMATION, TRY = "chat", "automation", "try"
MAX_NAME = 200
_LONGEST_NAME = 60

conversations = sa.Table(
    "deskhand_conversations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("agent", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("started_at", sa.Text, nullable=False),
    sa.Column("used_at", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False, server_default=CHAT),
    sa.Index("deskhand_conversations_by_user", "user_name", "used_at"),
)

exchanges = sa.Table(
    "deskhand_exchanges",
    metadata,
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("agent", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Text, nullable=False),
    sa.Column("messages", sa.JSON),
)


def new_conversation_id() -> str:
    return uuid.uuid4().hex[:16]


class Conversations:
    def __init__(self, state: State) -> None:
        self._state = state

    def start(
        self, conversation: str, user: str, agent: str, first_message: str, type_name: str = CHAT
    ) -> None:
        """Once, since each repeat of a request starts the conversation that the first planned."""
        row = {"id": conversation, "user_name": user, "agent": agent, "type": type_name}
        row |= {
            "name": _name_from(first_message),
            "started_at": timestamp(),
            "used_at": timestamp(),
        }
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(conversations), row)

    def take_over(self, conversation: str, agent: str, said: Sequence[tuple[str, str]]) -> None:
        """Remember messages and their replies, which a client brings from elsewhere."""
        shared = {"conversation": conversation, "run": "", "agent": agent}
        rows = [
            shared
            | {"path": str(position), "ended_at": timestamp(position - len(said))}
            | {"messages": [{"role": "user", "text": asked}, {"role": "assistant", "text": reply}]}
            for position, (asked, reply) in enumerate(said)
        ]
        if rows:
            with self._state.transaction() as connection:
                connection.execute(self._state.insert_once(exchanges), rows)

    def last_run(self, conversation: str, user: str) -> str | None:
        query = sa.select(runs.c.id).filter_by(conversation=conversation, user_name=user)
        with self._state.reading() as connection:
            run: str | None = connection.scalar(query.order_by(runs.c.started_at.desc()).limit(1))
        return run

    def resume(self, conversation: str, user: str) -> str:
        """The agent that it began with. Nobody can carry on another's, not even admin."""
        own = (conversations.c.id == conversation, conversations.c.user_name == user)
        touch = conversations.update().where(*own).values(used_at=timestamp())
        with self._state.transaction() as connection:
            agent = (
                connection.scalar(touch.returning(conversations.c.agent))
                if conversation.isprintable()
                else None
            )
        if agent is None:
            raise _unknown(conversation, user)
        return str(agent)

    def page(self, user: str, page: Page, named: str = "") -> Json:
        """With `named`, only those whose name holds these letters."""
        order = (conversations.c.used_at, conversations.c.id)
        listed = _summaries(user).where(conversations.c.type != TRY)
        listed = listed.where(conversations.c.name.icontains(_printable(named), autoescape=True))
        return page.newest_first(self._state, listed, order)

    def summary(self, conversation: str, user: str) -> Json:
        query = _summaries(user).where(conversations.c.id == conversation)
        with self._state.reading() as connection:
            found = connection.execute(query).first() if conversation.isprintable() else None
        if found is None:
            raise _unknown(conversation, user)
        return found._asdict()

    def rename(self, conversation: str, user: str, name: str) -> Json:
        summary, name = self.summary(conversation, user), " ".join(_printable(name).split())
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"A conversation's name has 1 to {MAX_NAME} characters.")
        with self._state.transaction() as connection:
            connection.execute(conversations.update().filter_by(id=conversation), {"name": name})
        return summary | {"name": name}

    def recall(self, context: Context, agent: str, most: int) -> list[Exchange]:
        """Whole exchanges, so that no result ever comes without its call."""
        if context.conversation is None or most == 0:
            return []
        query = sa.select(exchanges.c.messages).where(
            _before_the_run(context), exchanges.c.agent == agent
        )
        with self._state.reading() as connection:
            stored = list(
                connection.scalars(query.order_by(exchanges.c.ended_at.desc()).limit(most))
            )
        return [
            [Message.model_validate(each) for each in messages] for messages in reversed(stored)
        ]

    def last_answer(self, context: Context) -> tuple[str, Json]:
        """The message before this one, and its answer."""
        earlier = sa.select(exchanges.c.run).where(_before_the_run(context))
        query = sa.select(runs.c.input, runs.c.output).where(runs.c.id.in_(earlier))
        with self._state.transaction() as connection:
            run = connection.execute(query.order_by(runs.c.started_at.desc()).limit(1)).first()
        return (run.input["message"], run.output or {}) if run else ("", {})

    def files(self, context: Context) -> list[Json]:
        """The files of the last earlier message that had any."""
        if context.conversation is None:
            return []
        earlier = sa.select(exchanges.c.run).where(_before_the_run(context))
        query = sa.select(runs.c.input).where(runs.c.id.in_(earlier))
        with self._state.reading() as connection:
            inputs = connection.scalars(query.order_by(runs.c.started_at.desc())).all()
        return next((each["files"] for each in inputs if each.get("files")), [])

    def remember(self, context: Context, agent: str, messages: Sequence[Message]) -> None:
        """An exchange that goes on after a pause is rewritten, and keeps its place."""
        if context.conversation is None:
            return
        key = {"conversation": context.conversation, "run": context.run_id, "path": context.path}
        said = {"messages": [message.model_dump(exclude_defaults=True) for message in messages]}
        with self._state.transaction() as connection:
            context.require_the_claim(connection)
            if not connection.execute(exchanges.update().filter_by(**key).values(said)).rowcount:
                row = {**key, **said, "agent": agent, "ended_at": timestamp()}
                connection.execute(self._state.insert_once(exchanges), row)


def _summaries(user: str) -> sa.Select[Any]:
    columns = conversations.c
    shown = (columns.id.label("conversation"), columns.name, columns.agent, columns.used_at)
    has_ended = sa.exists().where(runs.c.id == columns.id, runs.c.ended_at.is_not(None))
    about: list[Any] = [columns.type, has_ended.label("closed")]
    return sa.select(*shown, *about).where(columns.user_name == user)


def _unknown(conversation: str, user: str) -> InputError:
    return InputError(
        f"{user} has no conversation {shortened(conversation)}. "
        "`deskhand conversations` lists them.",
        code="unknown_conversation",
    )


def _before_the_run(context: Context) -> sa.ColumnElement[bool]:
    """A run that is carried on after a pause must remember what it did at first."""
    began = (context.now - context.services[ClockShift].by).isoformat(timespec="microseconds")
    return sa.and_(exchanges.c.conversation == context.conversation, exchanges.c.ended_at <= began)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _name_from(message: str) -> str:
    printable = _printable(message[:1000])
    name = textwrap.shorten(printable, _LONGEST_NAME, placeholder="…")
    return name if name.strip("…") else printable.strip()[:_LONGEST_NAME]
