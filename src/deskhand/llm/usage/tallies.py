"""Running totals. A call adds to three rows, so no question about usage reads single calls."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from deskhand.core.values import to_text
from deskhand.llm.messages import ModelReply
from deskhand.runs.state import State, metadata

Per = Literal["run", "day", "month"]

# SQLite adds only integers exactly, and one integer of trillionths would end at nine million.
_COUNTS = (
    "model_calls",
    "input_tokens",
    "cached_tokens",
    "output_tokens",
    "unpriced_calls",
    "cost_millionths",
    "cost_trillionths",
)

tallies = sa.Table(
    "deskhand_usage",
    metadata,
    sa.Column("per", sa.Text, primary_key=True),
    sa.Column("period", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, primary_key=True),
    # Of the next four, which together may be too long for an index.
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("model", sa.Text, nullable=False),
    sa.Column("agent", sa.Text),
    sa.Column("agents", sa.Text, nullable=False),
    sa.Column("roles", sa.Text, nullable=False),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in _COUNTS),
    sqlite_with_rowid=False,
)

SUMS = [sa.func.coalesce(sa.func.sum(tallies.c[name]), 0).label(name) for name in _COUNTS]


@dataclass(frozen=True)
class ModelCall:
    run: str
    day: date
    user: str
    roles: tuple[str, ...]
    agents: tuple[str, ...]
    """The agent that makes the call, last, and those that it works for."""
    model: str

    @property
    def periods(self) -> dict[Per, str]:
        return {"run": self.run, "day": self.day.isoformat(), "month": self.day.isoformat()[:7]}


@dataclass(frozen=True)
class Used:
    model_calls: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    unpriced_calls: int
    known_cost: Decimal

    @classmethod
    def of(cls, row: Any) -> "Used":
        """From a row that holds the SUMS."""
        *counts, millionths, trillionths = (int(getattr(row, name)) for name in _COUNTS)
        cost = Decimal(millionths * 10**6 + trillionths).scaleb(-12).normalize()
        calls, read, cached, written, unpriced = counts
        return cls(calls, read, cached, written, unpriced, cost)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def add(state: State, call: ModelCall, reply: ModelReply, cost: Decimal | None) -> None:
    tokens = (reply.input_tokens, reply.cached_tokens, reply.output_tokens)
    money = divmod(int((cost or Decimal()).scaleb(12)), 10**6)
    counts = dict(zip(_COUNTS, (1, *tokens, int(cost is None), *money), strict=True))
    shared = {**_who(call), **counts}
    rows = [{"per": per, "period": at, **shared} for per, at in call.periods.items()]
    with state.transaction() as connection:
        connection.execute(_adding(state.url.get_backend_name()), rows)


@cache
def _adding(backend: str) -> Any:
    insert = (sqlite if backend == "sqlite" else postgresql).insert(tallies)
    more = {name: tallies.c[name] + insert.excluded[name] for name in _COUNTS}
    return insert.on_conflict_do_update(tallies.primary_key, set_=more)


def used(state: State, *tests: sa.ColumnElement[bool]) -> Used:
    with state.transaction() as connection:
        return Used.of(connection.execute(sa.select(*SUMS).where(*tests)).one())


def lists_any(column: sa.ColumnElement[str], names: Iterable[str]) -> sa.ColumnElement[bool]:
    """For `agents` and `roles`. LIKE would not do, since it ignores case on SQLite."""
    found = (sa.func.replace(column, _listed([name]), "") != column for name in names)
    return sa.or_(sa.false(), *found)


def _who(call: ModelCall) -> dict[str, str | None]:
    rest = {
        "model": call.model,
        "agent": call.agents[-1] if call.agents else None,
        "agents": _listed(call.agents),
        "roles": _listed(sorted(call.roles)),
    }
    digest = hashlib.sha256(to_text(rest).encode()).hexdigest()[:16]
    return {"user_name": call.user, "digest": digest, **rest}


def _listed(names: Iterable[str]) -> str:
    return "\n".join(["", *names, ""])
