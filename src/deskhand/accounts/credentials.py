"""Random secrets that stand for a user: API tokens, sessions and one-time links."""

import hashlib
import logging
import secrets
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import sqlalchemy as sa

from deskhand.accounts.tables import credentials
from deskhand.core.context import Services
from deskhand.core.durations import Duration, seconds_in
from deskhand.core.errors import InputError, Refused
from deskhand.core.values import Json
from deskhand.runs.paging import Page
from deskhand.runs.state import State, timestamp

Kind = Literal["token", "session", "link", "jwt"]

TOKEN_PREFIX = "dh_"
"""Tells a token from a JWT, and lets a scanner of repositories find one."""
SESSION_HOURS = 12
FRESH_MINUTES = 15

logger = logging.getLogger("deskhand")


@dataclass(frozen=True)
class Credential:
    """What is known of one, without its secret. A JWT is never stored."""

    kind: Kind
    user_name: str
    expires_at: str
    made_with: str = "workspace"
    """What its maker showed: a password, a provider's word, another credential, or the folder."""
    name: str = ""
    provider: str | None = None
    """The identity provider on whose word it rests."""
    listed_as: str | None = None
    """The name in that provider's `users` under which it was given."""
    parent: str | None = None
    """The token that made it, and with which it ends."""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    made_at: str = field(default_factory=timestamp)

    def to_json(self) -> Json:
        shown = ("name", "made_at", "expires_at", "made_with", "parent")
        return {"id": self.id, "user": self.user_name} | {key: getattr(self, key) for key in shown}


_COLUMNS = [credentials.c[each.name] for each in fields(Credential)]


class Credentials:
    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    def for_services(cls, services: Services) -> "Credentials":
        return cls(services[State])

    def issue(self, made: Credential) -> str:
        """Its secret, which cannot be had again."""
        secret = (TOKEN_PREFIX if made.kind == "token" else "") + secrets.token_urlsafe(32)
        with self._state.transaction() as connection:
            connection.execute(credentials.delete().where(credentials.c.expires_at < made.made_at))
            connection.execute(credentials.insert().values(**vars(made), hash=_hash(secret)))
        logger.info(
            "Made the %(kind)s %(id)s for %(user_name)s (%(made_with)s), until %(expires_at)s.",
            vars(made),
        )
        return secret

    def find(self, kind: Kind, secret: str) -> Credential | None:
        with self._state.reading() as connection:
            query = _live(kind).where(credentials.c.hash == _hash(secret))
            row = connection.execute(query).first()
        return Credential(**row._asdict()) if row else None

    def count(self, kind: Kind, user: str) -> int:
        query = sa.select(sa.func.count()).select_from(_live(kind, user).subquery())
        with self._state.transaction() as connection:
            return connection.execute(query).scalar_one()

    def page(self, kind: Kind, user: str | None, page: Page) -> Json:
        """Of one user, or with None of everyone."""
        return page.newest_first(
            self._state,
            _live(kind, user),
            (credentials.c.made_at, credentials.c.id),
            lambda row: Credential(*row[: len(_COLUMNS)]).to_json(),
        )

    def revoke(self, kind: Kind, **matching: str) -> bool:
        """Whether there was any with these values in its fields."""
        with self._state.transaction() as connection:
            ending = credentials.delete().filter_by(kind=kind, **matching)
            ended = connection.execute(ending.returning(*_COLUMNS)).all()
        for each in ended:
            logger.info("Ended the %(kind)s %(id)s of %(user_name)s.", each._asdict())
        return bool(ended)


def new_session(user: str, made_with: str) -> Credential:
    return Credential("session", user, end_of_a_session(), made_with)


def refuse_an_old_session(proof: Credential, wanted: str) -> None:
    """Whoever finds a browser left open must not get a way in that outlasts its session."""
    if proof.kind == "session" and proof.made_at < timestamp(-FRESH_MINUTES * 60):
        cause = f"Sign in again, and make the {wanted} within {FRESH_MINUTES} minutes."
        raise Refused(cause, code="sign_in_again")


def end_of_a_session() -> str:
    return timestamp(SESSION_HOURS * 3600)


def end_after(expires: Duration) -> str:
    try:
        return timestamp(seconds_in(expires))
    except ValueError as error:
        raise InputError(str(error)) from None


def _live(kind: Kind, user: str | None = None) -> sa.Select[Any]:
    own = sa.true() if user is None else credentials.c.user_name == user
    is_live = credentials.c.expires_at > timestamp()
    return sa.select(*_COLUMNS).where(credentials.c.kind == kind, is_live, own)


def _hash(secret: str) -> str:
    """256 random bits cannot be guessed, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
