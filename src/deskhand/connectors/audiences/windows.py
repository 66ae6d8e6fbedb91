"""A stretch of time that ends now. Worked out here, since databases share no date arithmetic."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from deskhand.core.errors import shortened
from deskhand.core.periods import period_in

MOST_YEARS = 100

_IN_A_YEAR = {"hour": 366 * 24, "day": 366, "week": 53, "month": 12, "year": 1}
_WRITTEN = re.compile(r"(\d{1,9}) ?(hour|day|week|month|year|[hdwy])s?")
_SHORT = {"h": "hour", "d": "day", "w": "week", "y": "year"}


@dataclass(frozen=True)
class Window:
    count: int
    unit: str

    @classmethod
    def read(cls, text: str) -> "Window":
        """Raises ValueError."""
        written = _WRITTEN.fullmatch(" ".join(text.lower().split()))
        if written is None:
            raise ValueError(
                f"{shortened(text)} is no length of time. Write a whole number of hours, days, "
                "weeks, months or years, as in `90 days`."
            )
        window = cls(int(written[1]), _SHORT.get(written[2], written[2]))
        if window.count > MOST_YEARS * _IN_A_YEAR[window.unit]:
            raise ValueError(f"A length of time may be at most {MOST_YEARS} years.")
        return window

    @property
    def is_in_hours(self) -> bool:
        return self.unit == "hour"

    def first(self, now: datetime) -> date:
        """A moment for hours, and else the day that an agent takes "the last 90 days" to open."""
        if self.is_in_hours:
            return (now.astimezone(UTC) - timedelta(hours=self.count)).astimezone(now.tzinfo)
        period = period_in(f"last {self.count} {self.unit}s", now.date())
        assert period is not None and period.first is not None
        return period.first

    def last(self, now: datetime) -> date:
        return now if self.is_in_hours else now.date()

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'' if self.count == 1 else 's'}"
