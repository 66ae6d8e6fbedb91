"""Works out the days that English words such as "last month" or "before March 2024" mean.

Small models get calendars wrong, so the runtime does this for them.
"""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

_DAY = timedelta(days=1)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_COMMA = "(?:, ?| )"
_UNIT = r"(?P<unit>day|week|month|quarter|year)"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
# Four digits are a year only after a word that introduces a time; otherwise they may be a key.
_INTRODUCES_A_TIME = re.compile(
    r"\b(in|for|from|since|after|before|until|till|to|through|during|between|and|year|about|by|than"
    r"|(start|beginning|end|all|whole) of)( the)?\s+$",
    re.IGNORECASE,
)
# What each way of bounding a period means: its open side, and whether the period is included.
_BOUNDS = {
    "since|on or after|not? before|no earlier than|starting(?: from| in| on)?": ("later", True),
    "after|(?:later|newer) than": ("later", False),
    "until|till|up to|through|by|on or before|not? after|no later than": ("earlier", True),
    "before|prior to|(?:earlier|older) than": ("earlier", False),
}
_BOUND = re.compile(
    rf"\b(?P<words>{'|'.join(_BOUNDS)})\s+(?:the\s+)?(?:(?P<edge>start|beginning|end) of\s+)?$",
    re.IGNORECASE,
)
_OPEN_END = re.compile(r"\s+(onwards?|(or|and) later|(to|until|till) (now|date))\b", re.IGNORECASE)
_LOOK_BACK = 40
_MOST_PERIODS = 3
_RANGE = re.compile(r"\s*(to|and|until|till|through|-|\u2013)\s*", re.IGNORECASE)

Days = tuple[date, date]


@dataclass(frozen=True)
class Period:
    """From `first` to `last`, both included. An open end is None."""

    first: date | None
    last: date | None
    span: tuple[int, int]
    """Where in the text it is said."""


def period_in(text: str, today: date) -> Period | None:
    """The one period that a text names. None where it names none, or several."""
    found = _named_days(text, today)
    if len(found) == 1:
        return _with_its_bound(text, *found[0])
    if len(found) == 2 and _is_range(text, found[0][0], found[1][0]):
        (opening, (first, _)), (closing, (_, last)) = found
        if not re.search(_YEAR, text[slice(*opening)]) and re.search(_YEAR, text[slice(*closing)]):
            year = last.year - (first.month > last.month)
            first = date(year, first.month, 1) + _DAY * (first.day - 1)
        return Period(first, last, (opening[0], closing[1])) if first <= last else None
    return None


def mentions_time(text: str, today: date) -> bool:
    unread = (
        r"\b(\d{1,4}[/.]\d{1,2}[/.]\d{1,4}|(mon|tues|wednes|thurs|fri|satur|sun)day|ago|weekend)\b"
    )
    return bool(_named_days(text, today) or re.search(unread, text, re.IGNORECASE))


def _is_range(text: str, opening: tuple[int, int], closing: tuple[int, int]) -> bool:
    joint = _RANGE.fullmatch(text[opening[1] : closing[0]])
    return bool(joint) and (
        " and " not in text[opening[1] : closing[0]] or "between" in text.lower()
    )


def _named_days(text: str, today: date) -> list[tuple[tuple[int, int], Days]]:
    found: list[tuple[tuple[int, int], Days]] = []
    for pattern, read in _FORMS:
        for match in re.finditer(
            rf"(?<![\w$€£.#-])(?:{pattern})(?![\w%]|[.,]\d)", text, re.IGNORECASE
        ):
            if all(match.end() <= start or end <= match.start() for (start, end), _ in found):
                with suppress(ValueError, OverflowError):
                    found.append((match.span(), read(match, today)))
            if len(found) == _MOST_PERIODS:
                return sorted(found)
    return sorted(found)


def _with_its_bound(text: str, span: tuple[int, int], days: Days) -> Period:
    first, last = days
    bound = _BOUND.search(text, max(0, span[0] - _LOOK_BACK), span[0])
    if bound is None:
        return Period(first, None if _OPEN_END.match(text, span[1]) else last, span)
    side, included = next(
        meaning for words, meaning in _BOUNDS.items() if re.fullmatch(words, bound["words"].lower())
    )
    span = (bound.start(), span[1])
    if edge := bound["edge"]:
        # An edge lies between two days, so nothing of the period itself is included or left out.
        following = last + _DAY if edge.lower() == "end" else first
        return (
            Period(following, None, span)
            if side == "later"
            else Period(None, following - _DAY, span)
        )
    if side == "later":
        return Period(first if included else last + _DAY, None, span)
    return Period(None, last if included else first - _DAY, span)


def _months_after(day: date, months: int) -> date:
    """The first day of the month so many months on."""
    years, month = divmod(day.month - 1 + months, 12)
    return date(day.year + years, month + 1, 1)


def _whole_months(first: date, months: int) -> Days:
    return first, _months_after(first, months) - _DAY


def _calendar_days(match: re.Match[str], today: date) -> Days:
    parts = match.groupdict()
    named = parts["month"].lower()
    month = int(named) if named.isdigit() else _MONTHS.index(named[:3]) // 4 + 1
    if not parts.get("year") and not parts.get("day"):
        _expect_introduction(match)
        if re.match(r" [A-Z][a-z]", match.string[match.end() : match.end() + 3]):
            raise ValueError("A first name, as in May Chen.")
    # A month alone is the last one of that name; a day alone may as well lie ahead.
    recent_year = today.year - (month > today.month and not parts.get("day"))
    first = date(int(parts.get("year") or recent_year), month, int(parts.get("day") or 1))
    return (first, first) if parts.get("day") else _whole_months(first, 1)


def _year(match: re.Match[str], today: date) -> Days:
    _expect_introduction(match)
    return _whole_months(date(int(match["year"]), 1, 1), 12)


def _expect_introduction(match: re.Match[str]) -> None:
    if not _INTRODUCES_A_TIME.search(
        match.string, max(0, match.start() - _LOOK_BACK), match.start()
    ):
        raise ValueError


def _part_of_a_year(match: re.Match[str], today: date) -> Days:
    months = 6 if match["part"].lower() in ("half", "h") else 3
    which = min(_ORDINALS.get(match["which"].lower()) or int(match["which"]), 12 // months)
    return _whole_months(
        date(int(match["year"] or today.year), (which - 1) * months + 1, 1), months
    )


def _neighbouring(match: re.Match[str], today: date) -> Days:
    step, unit = {"this": 0, "next": 1}.get(match["which"].lower(), -1), match["unit"].lower()
    if unit in _MONTHS_IN:
        months = _MONTHS_IN[unit]
        return _whole_months(
            _months_after(today, step * months - (today.month - 1) % months), months
        )
    length = 7 if unit == "week" else 1
    first = today + _DAY * (step * length - today.weekday() % length)
    return first, first + _DAY * (length - 1)


def _counted(match: re.Match[str], today: date) -> Days:
    count, unit = int(match["count"] or 1), match["unit"].lower()
    count *= 1 if match["which"].lower() == "next" else -1
    if unit in _MONTHS_IN:
        month = _months_after(today, count * _MONTHS_IN[unit])
        other = month.replace(day=min(today.day, calendar.monthrange(month.year, month.month)[1]))
    else:
        other = today + _DAY * count * (7 if unit == "week" else 1)
    return min(other, today), max(other, today)


def _days_of_one_month(match: re.Match[str], today: date) -> Days:
    last, _ = _calendar_days(match, today)
    return last.replace(day=int(match["from"])), last


def _so_far(match: re.Match[str], today: date) -> Days:
    months = _MONTHS_IN[match["unit"].lower()]
    return _months_after(today, -((today.month - 1) % months)), today


def _one_day(match: re.Match[str], today: date) -> Days:
    day = today + _DAY * {"yesterday": -1, "today": 0, "tomorrow": 1}[match[0].lower()]
    return day, day


_FORMS: tuple[tuple[str, Callable[[re.Match[str], date], Days]], ...] = (
    (rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d)(?:T[\d:]+)?)?", _calendar_days),
    (
        rf"(?P<from>\d\d?)(?:st|nd|rd|th)?(?: to |-){_DAY_OF_MONTH} {_MONTH}(?:{_COMMA}{_YEAR})?",
        _days_of_one_month,
    ),
    (r"(?P<unit>month|quarter|year)[ -]to[ -]date", _so_far),
    (rf"{_DAY_OF_MONTH} (?:of )?{_MONTH}(?:{_COMMA}{_YEAR})?", _calendar_days),
    (rf"{_MONTH} {_DAY_OF_MONTH}(?:{_COMMA}{_YEAR})?", _calendar_days),
    (rf"(?<!\d ){_MONTH}(?:,? (?:of )?{_YEAR})?", _calendar_days),
    (rf"(?P<part>[qh])(?P<which>[1-4])(?: (?:of )?{_YEAR})?", _part_of_a_year),
    (
        rf"(?:the )?(?P<which>first|second|third|fourth|last) (?P<part>quarter|half) of {_YEAR}",
        _part_of_a_year,
    ),
    (rf"(?:the )?(?P<which>last|past|next) (?P<count>\d+) {_UNIT}s?", _counted),
    (rf"(?:the )?(?P<which>past) (?P<count>){_UNIT}", _counted),
    (rf"(?P<which>this|last|previous|next) {_UNIT}", _neighbouring),
    (r"yesterday|today|tomorrow", _one_day),
    (_YEAR, _year),
)
