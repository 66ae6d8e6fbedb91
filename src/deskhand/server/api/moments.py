"""A time in a request."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


Moment = Annotated[datetime, AfterValidator(_in_utc)]
"""Without a zone it is in UTC."""


def as_stored(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="microseconds") if moment else None
