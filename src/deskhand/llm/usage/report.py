"""Totals by user, action, agent, model and period, as one user may read them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from typing import Any, Literal, get_args

import sqlalchemy as sa

from deskhand.core.context import Caller
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json, plain
from deskhand.llm.usage.tallies import SUMS, Used, tallies, used
from deskhand.runs.state import State
from deskhand.runs.tables import runs

MOST_ROWS = 10_000

Grouping = Literal["user", "action", "agent", "model", "day", "month"]
USUAL_GROUPS: tuple[Grouping, ...] = ("user", "agent", "model")

_COLUMNS: dict[str, sa.ColumnElement[Any]] = {
    "user": tallies.c.user_name,
    "action": runs.c.action,
    "agent": tallies.c.agent,
    "model": tallies.c.model,
    "day": tallies.c.period,
    "month": sa.func.substr(tallies.c.period, sa.literal_column("1"), sa.literal_column("7")),
}


def usage_report(
    reader: Caller,
    by: str | Sequence[str],
    since: date | str | None,
    until: date | str | None,
    *,
    only_own: bool = False,
) -> Json:
    """The newest periods come first, and within one the most tokens."""
    groups, state = _groups(by), reader.services[State]
    tests = _within(_day(since, "since"), _day(until, "until"), groups)
    if only_own or not reader.principal.may("monitor"):
        tests.append(tallies.c.user_name == reader.principal.name)
    rows = grouped(state, groups, *tests)
    return {
        "rows": [names | _shown(each) for names, each in rows[:MOST_ROWS]],
        "truncated": len(rows) > MOST_ROWS,
        "total": _shown(used(state, *tests)),
    }


def grouped(
    state: State, groups: Sequence[str], *tests: sa.ColumnElement[bool]
) -> list[tuple[Json, Used]]:
    keys = {name: _COLUMNS[name].label(f"of_{name}") for name in groups}
    newest = [key.desc() for name, key in keys.items() if name in ("day", "month")]
    most = sa.func.sum(tallies.c.input_tokens + tallies.c.output_tokens).desc()
    query = sa.select(*keys.values(), *SUMS).where(*tests).group_by(*keys.values())
    query = query.order_by(*newest, most, *keys.values()).limit(MOST_ROWS + 1)
    with state.transaction() as connection:
        found = connection.execute(query).all()
    return [(dict(zip(keys, row, strict=False)), Used.of(row)) for row in found]


def _groups(by: str | Sequence[str]) -> list[str]:
    known = get_args(Grouping)
    listed = [by] if isinstance(by, str) else by
    groups = [name.strip() for each in listed for name in each.split(",")]
    for name in groups:
        if name not in known:
            raise InputError(f"`by` cannot be {shortened(name)}.{suggestion(name, known)}")
    if "action" in groups and not {"day", "month"}.isdisjoint(groups):
        raise InputError("`by` cannot have both action and a period. Use `since` and `until`.")
    return groups


def _day(given: date | str | None, name: str) -> str | None:
    if given is None:
        return None
    with suppress(ValueError):
        return date.fromisoformat(str(given)).isoformat()
    raise InputError(f"`{name}` must be a day, such as 2026-03-31, not {shortened(given)}.")


def _within(
    since: str | None, until: str | None, groups: Sequence[str]
) -> list[sa.ColumnElement[bool]]:
    if since and until and since > until:
        raise InputError(f"`since`, {since}, is after `until`, {until}.")
    days = since or date.min.isoformat(), until or date.max.isoformat()
    if "action" in groups:
        # Only the rows of runs lead to an action, so a run counts on the day that it began.
        began = sa.func.substr(runs.c.started_at, 1, len(days[0])).between(*days)
        return [tallies.c.per == "run", tallies.c.period == runs.c.id, began]
    if not (since or until or "day" in groups):
        return [tallies.c.per == "month"]
    return [tallies.c.per == "day", tallies.c.period.between(*days)]


def _shown(each: Used) -> Json:
    cost = None if each.unpriced_calls else each.known_cost
    return {name: plain(value) for name, value in (asdict(each) | {"cost": cost}).items()}
