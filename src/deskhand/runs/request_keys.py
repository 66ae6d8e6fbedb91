"""Idempotency keys: a request that is made again leads to the run of the first."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.core.values import Json, plain
from deskhand.runs.state import State, metadata, timestamp

MAX_KEY_CHARACTERS = 255
SPENT = ""
"""The fingerprint of a key that outlives its request, so that a late repeat starts nothing."""

request_keys = sa.Table(
    "deskhand_request_keys",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("plan", sa.JSON),
)


def first_plan(state: State, user: str, key: str, asked: Any, make: Callable[[], Json]) -> Json:
    """The plan that was made for this key first. It names a run, which need not have begun: every
    holder of the plan tries to begin it, and the log lets one through."""
    if not isinstance(key, str) or not 0 < len(key) <= MAX_KEY_CHARACTERS:
        raise InputError(f"An idempotency key is text of 1 to {MAX_KEY_CHARACTERS} characters.")
    row = {"id": digest([user, key]), "user_name": user, "fingerprint": digest(asked)}
    kept = _kept(user, key)
    with state.reading() as connection:
        first = connection.execute(kept).first()
    if first is None:
        planned = row | {"plan": make(), "made_at": timestamp()}
        with state.transaction() as connection:
            connection.execute(state.insert_once(request_keys), planned)
            first = connection.execute(kept).one()
    if first.fingerprint == SPENT:
        cause = "This idempotency key was used for a request whose record has been removed."
        raise InputError(cause, code="key_reused")
    if first.fingerprint != row["fingerprint"]:
        cause = "This idempotency key was used for another request. Give each request its own."
        raise InputError(cause, code="key_reused")
    return dict(first.plan)


def is_known(state: State, user: str, key: str | None) -> bool:
    with state.reading() as connection:
        return connection.execute(_kept(user, key)).first() is not None


def _kept(user: str, key: str | None) -> sa.Select[Any]:
    return request_keys.select().where(request_keys.c.id == digest([user, key]))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()
