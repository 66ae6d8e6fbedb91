"""The changes that Deskhand made to one record, as far as today's rules show them to a user."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.core.values import Json, plain
from deskhand.data.change_feed import changes
from deskhand.data.past_rows import seen_then
from deskhand.records.browsing.records import Records
from deskhand.runs.paging import Page
from deskhand.runs.state import State
from deskhand.runs.tables import runs, steps

_LONGEST_CURSOR = 18
_SIDES = ("before", "after")


def history_of(records: Records, key: Json, page: Page) -> Json:
    """The newest first. A change is left out unless the row is visible on both sides of it."""
    with records.gate.session() as session:
        row = records.stored(session, key)
    # As the feed holds it. A record that is gone has only the caller's spelling.
    as_noted = plain({field: (row or records.checked_key(key))[field] for field in records.key})
    if row is None and not _was_deleted_in_sight(records, as_noted):
        return {"items": [], "next": None}
    noted = _noted(records, as_noted, _place(page.cursor), page.limit + 1)
    listed = noted[: page.limit]
    before, after = (_seen(records, [each[side] for each in listed]) for side in _SIDES)
    entries = [_entry(records, *each) for each in zip(listed, before, after, strict=True)]
    following = str(listed[-1]["id"]) if len(noted) > page.limit else None
    return {"items": [each for each in entries if each], "next": following}


def _was_deleted_in_sight(records: Records, key: Json) -> bool:
    """Else it has passed to someone else, and its past with it."""
    last = _noted(records, key, None, 1)
    is_deleted = bool(last) and last[0]["operation"] == "delete"
    return is_deleted and _seen(records, [last[0]["before"]]) != [None]


def _place(cursor: str | None) -> int | None:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) <= _LONGEST_CURSOR):
        raise InputError("'cursor' must be the `next` of the page before.")
    return int(cursor) if cursor else None


def _noted(records: Records, key: Json, before: int | None, most: int) -> list[Any]:
    commit = sa.and_(steps.c.run == changes.c.run, steps.c.path == changes.c.path)
    is_its_key = sa.cast(changes.c.key, sa.Text) == sa.cast(sa.literal(key, sa.JSON), sa.Text)
    query = (
        sa.select(changes, runs.c.user_name, runs.c.action, steps.c.started_at)
        .join(runs, runs.c.id == changes.c.run)
        .join(steps, commit)
        .where(changes.c.table_name == records.view.name, is_its_key)
        .where(sa.true() if before is None else changes.c.id < before)
    )
    with records.caller.services[State].transaction() as connection:
        return list(connection.execute(query.order_by(changes.c.id.desc()).limit(most)).mappings())


def _seen(records: Records, rows: Sequence[Json | None]) -> list[Json | None]:
    seen = iter(seen_then(records.scan, "TRUE", [each for each in rows if each]))
    return [next(seen) if each else None for each in rows]


def _entry(records: Records, noted: Any, before: Json | None, after: Json | None) -> Json | None:
    if (noted["before"] and before is None) or (noted["after"] and after is None):
        return None
    both = ((field, (before or {}).get(field), (after or {}).get(field)) for field in records.shown)
    changed = [
        {"field": field, "before": was, "after": now} for field, was, now in both if was != now
    ]
    reader = records.caller.principal
    is_readable = noted["user_name"] == reader.name or reader.is_admin
    entry = {
        "id": noted["id"],
        "operation": noted["operation"],
        "user": noted["user_name"],
        "action": noted["action"],
        "at": noted["started_at"],
        "run": noted["run"] if is_readable else None,
        "fields": changed,
    }
    return entry if changed else None
