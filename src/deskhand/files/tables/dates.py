"""Dates and times as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache

ORDERS = ("day-first", "month-first", "year-first")
FIRST_SHORT_YEAR = 1950
_LONGEST = 60
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: str(number)
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, 9)
}
_CLOCK = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,6})\d*)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>Z|UTC|[-+]\d\d(?::?\d\d)?)?)?"
)
_YEAR, _DAY = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_FLAGS = re.ASCII | re.IGNORECASE
_CLEAR = [
    re.compile(form + _CLOCK, _FLAGS)
    for form in (
        r"(?P<year>[12]\d{3}|\d{4}(?=-\d\d-\d\d))([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        rf"{_WEEKDAY}{_DAY}\.?[-/ ](?P<month>[a-z]{{3,9}})\.?,?[-/ ]{_YEAR}",
        rf"{_WEEKDAY}(?P<month>[a-z]{{3,9}})\.?[-/ ]{_DAY},?[-/ ]{_YEAR}",
    )
]
# With a short year, only slashes may go without zeros: 1.2.10 is a version.
_IN_FIGURES = re.compile(
    r"(?=\d\d\D\d\d\D|\d+/|\d+\D+\d+\D+\d{4})"
    r"(?P<first>\d\d?)(?P<mark>[-/.]|\. )(?P<middle>\d\d?)(?P=mark)"
    rf"(?P<year>(?:1\d|2\d|99)?\d\d){_CLOCK}",
    _FLAGS,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ](?!24)\d\d:\d\d:\d\d", re.ASCII)


def iso_moment(text: object) -> datetime | None:
    """The quick way for the commonest form, whose values seldom repeat."""
    try:
        return datetime.fromisoformat(text) if type(text) is str and _ISO.fullmatch(text) else None
    except ValueError:
        return None


def read_moment(text: str, order: str | None = None) -> tuple[dict[str, date], bool] | None:
    """Its value in each order that fits, and whether its year has only two digits.

    24/01/31 is so rarely meant year-first that it is read so only where that is the known `order`.
    """
    if len(text) > _LONGEST:
        return None
    return _read_moment(" ".join(text.split()), order)


@lru_cache(maxsize=10_000)
def _read_moment(text: str, order: str | None) -> tuple[dict[str, date], bool] | None:
    try:
        for form in _CLEAR:
            if found := form.fullmatch(text):
                month = _MONTHS.get(found["month"].lower(), found["month"])
                moment = _moment(found["year"], month, found["day"], found)
                return dict.fromkeys(ORDERS, moment), len(found["year"]) == 2
    except ValueError:
        return None
    found = _IN_FIGURES.fullmatch(text)
    if found and (values := _in_each_order(found, order)):
        return values, len(found["year"]) == 2
    return None


def _in_each_order(found: re.Match[str], known: str | None) -> dict[str, date]:
    first, middle, last = found.group("first", "middle", "year")
    orders = {"day-first": (last, middle, first), "month-first": (last, first, middle)}
    if len(last) == 2 and (found["mark"] == "-" or known == "year-first"):
        orders["year-first"] = (first, middle, last)
    values = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            values[order] = _moment(year, month, day, found)
    return values


def _moment(year: str, month: str, day: str, clock: re.Match[str]) -> date:
    short = FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100
    the_day = date(short if len(year) == 2 else int(year), int(month), int(day))
    return datetime.combine(the_day, _time(clock)) if clock["hour"] else the_day


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    seconds = f"{clock['second'] or '00'}.{clock['fraction'] or 0}"
    zone = (clock["zone"] or "").upper().replace("UTC", "Z")
    return time.fromisoformat(f"{hour:02}:{clock['minute']}:{seconds}{zone}")
