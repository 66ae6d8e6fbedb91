"""The rows that Deskhand's own writes took into a condition, or out of it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deskhand.core.errors import QueryError
from deskhand.core.values import Json
from deskhand.data.change_feed import changes, latest
from deskhand.data.past_rows import key_text, seen_then
from deskhand.data.scan import Scan
from deskhand.runs.state import State

_CHANGES_A_LOOK = 2_000

logger = logging.getLogger("deskhand")


@dataclass(frozen=True)
class Crossing:
    change: int
    run: str
    is_inward: bool
    row: Json
    """As it was while it met the condition."""


@dataclass(frozen=True)
class Stretch:
    """A part of the change feed."""

    crossings: dict[str, list[Crossing]]
    """By the row's key."""
    end: int
    is_the_last: bool


def stretch_after(state: State, cursor: int, scan: Scan, condition: str) -> Stretch:
    end = latest(state)
    query = changes.select().where(changes.c.id > cursor, changes.c.id <= end)
    query = query.filter_by(table_name=scan.view.name).order_by(changes.c.id)
    with state.transaction() as connection:
        made = connection.execute(query.limit(_CHANGES_A_LOOK)).all()
    crossings: dict[str, list[Crossing]] = {}
    try:
        for each in _crossings(scan, condition, made):
            crossings.setdefault(key_text(scan, each.row), []).append(each)
    except QueryError as error:
        # An old row may no longer fit the table. The polling still finds what meets the condition.
        logger.warning("Some changes to %s could not be judged (%s).", scan.view.name, error.code)
    is_the_last = len(made) < _CHANGES_A_LOOK
    return Stretch(crossings, end if is_the_last else made[-1].id, is_the_last)


def _crossings(scan: Scan, condition: str, made: Sequence[Any]) -> Iterator[Crossing]:
    rows = [row for change in made for row in (change.before, change.after) if row]
    seen = iter(seen_then(scan, condition, rows))
    for change in made:
        before, after = (next(seen) if row else None for row in (change.before, change.after))
        if before and after and key_text(scan, before) == key_text(scan, after):
            continue
        if before:
            yield Crossing(change.id, change.run, False, before)
        if after:
            yield Crossing(change.id, change.run, True, after)
