"""A timer's date, duration or cycle, in ISO 8601 or in a variable."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from deskhand.core.context import Caller
from deskhand.core.conversion import convert
from deskhand.core.durations import LONGEST
from deskhand.core.errors import DefinitionError, InputError, shortened
from deskhand.core.types import Input
from deskhand.data.clock import local_now
from deskhand.flows.diagrams.expressions import as_sql, is_marked
from deskhand.flows.diagrams.xml import Element, text_of
from deskhand.flows.waits import moment_in

DATE, DURATION, CYCLE = "timeDate", "timeDuration", "timeCycle"

_DURATION = re.compile(
    r"P(?=.)(?:(\d{1,4})Y)?(?:(\d{1,4})M)?(?:(\d{1,4})W)?(?:(\d{1,6})D)?"
    r"(?:T(?=.)(?:(\d{1,7})H)?(?:(\d{1,9})M)?(?:(\d{1,10}(?:\.\d{1,9})?)S)?)?"
)
_CYCLE = re.compile(r"R(0{0,9}[1-9]\d{0,8})?/([^/]+)")
_LONGEST_IN_MONTHS = 120


@dataclass(frozen=True)
class Timer:
    type: str
    text: str

    @classmethod
    def of(cls, definition: Element) -> "Timer":
        for each in (DATE, DURATION, CYCLE):
            if text := text_of(definition, each):
                return cls(each, text)
        raise DefinitionError("The timer has no time. Give it one, or bind it to a `wait`.")

    @property
    def sql(self) -> str | None:
        """Where it is an expression."""
        return as_sql(self.text) if is_marked(self.text) else None

    def check(self) -> None:
        if self.sql and self.type == CYCLE:
            raise DefinitionError("A cycle cannot be an expression. Write it as R3/PT1H is.")
        if self.sql is None and self.type == DATE:
            convert(Input(type="datetime" if "T" in self.text else "date"), self.text, DATE)
        elif self.sql is None:
            _length_of(self._parts(self.text)[1])

    def due(self, caller: Caller, value: Any) -> datetime:
        if self.type == DATE:
            return moment_in(caller, value, DATE).astimezone(UTC)
        months, rest = _length_of(self._parts(str(value))[1])
        return _months_after(local_now(caller), months).astimezone(UTC) + rest

    @property
    def times(self) -> int | None:
        """How often it runs out. None stands for no end."""
        return self._parts(self.text)[0] if self.type == CYCLE else 1

    def _parts(self, text: str) -> tuple[int | None, str]:
        if self.type == DURATION:
            return 1, text
        if not (cycle := _CYCLE.fullmatch(text.upper())):
            raise InputError(f"{shortened(text)} is no cycle such as R3/PT1H or R/P1D.")
        return int(cycle[1]) if cycle[1] else None, cycle[2]


def _length_of(duration: str) -> tuple[int, timedelta]:
    """The calendar months, and the rest."""
    if not (parts := _DURATION.fullmatch(duration.upper().replace(",", "."))):
        raise InputError(f"{shortened(duration)} is no duration such as PT30M or P3D.")
    years, months, weeks, days, hours, minutes, seconds = map(float, parts.groups("0"))
    rest = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
    if (months := years * 12 + months) > _LONGEST_IN_MONTHS or rest > LONGEST:
        raise InputError(f"{shortened(duration)} is over {LONGEST.days:,} days.")
    return int(months), rest


def _months_after(moment: datetime, months: int) -> datetime:
    year, earlier_months = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    day = min(moment.day, monthrange(year, earlier_months + 1)[1])
    return moment.replace(year=year, month=earlier_months + 1, day=day)
