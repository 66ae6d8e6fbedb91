"""What counts as old."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from deskhand.core.durations import Duration, seconds_in
from deskhand.core.errors import InputError

SHORTEST = timedelta(days=1)
"""Notifiers, chat retries and the count of a trigger's firings look back up to this far."""


@dataclass(frozen=True)
class Ages:
    moment: datetime
    failed_moment: datetime | None
    """Without one, no failure is old: it can still be retried."""

    @classmethod
    def at(cls, now: datetime, age: timedelta, failed_age: timedelta | None) -> "Ages":
        return cls(now - age, now - max(age, failed_age) if failed_age else None)

    def is_old(self, time: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
        return time < _stamp(self.moment)

    def is_an_old_failure(self, time: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
        return time < _stamp(self.failed_moment) if self.failed_moment else sa.false()

    def is_over(self, runs: sa.FromClause) -> sa.ColumnElement[bool]:
        """Of a run that will never be taken up again, and that has been so for long enough."""
        is_final = runs.c.status.in_(("done", "rejected", "cancelled"))
        has_failed = runs.c.status == "failed"
        ended = runs.c.ended_at
        return (is_final & self.is_old(ended)) | (has_failed & self.is_an_old_failure(ended))


def checked_age(given: Duration, name: str) -> timedelta:
    try:
        age = timedelta(seconds=seconds_in(given, name))
    except ValueError as error:
        raise InputError(str(error)) from None
    if age < SHORTEST:
        raise InputError(f"`{name}` must be at least a day, such as 90d.")
    return age


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="microseconds")
