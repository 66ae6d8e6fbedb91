"""Works out the days that English words such as "last month" or "before March 2024" mean.

Small models get calendars wrong, so the runtime does this for them.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from deskhand.core.named_days import ANY_YEAR, UNIT, WEEKDAYS, Days, Named, named_days, unit_around

_DAY = timedelta(days=1)
_STEP = re.compile(
    rf"\b(?:the )?(?:(?P<before>following|previous|prior) )?{UNIT}"
    r"(?(before)| (?P<after>after|before)(?: that)?(?=\W*$))",
    re.IGNORECASE | re.ASCII,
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
    re.IGNORECASE | re.ASCII,
)
_OPEN_END = re.compile(r"\s+(onwards?|(or|and) later|(to|until|till) (now|date))\b", re.IGNORECASE)
_LOOK_BACK = 40
_RANGE = re.compile(r"\s*(to|and|until|till|through|-|\u2013)\s*", re.IGNORECASE)
_FROM_TODAY = re.compile(
    r"day|night|tomorrow|ago|date|td\b|\b(this|current|past|previous|next|coming)\b"
    r"|\blast\b(?! week (of|in))",
    re.IGNORECASE,
)
_COMPARES = re.compile(r"\b(compar\w+|both|each|differen\w+|respectively)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Period:
    """From `first` to `last`, both included. An open end is None."""

    first: date | None
    last: date | None
    span: tuple[int, int]
    """Where in the text it is said."""


def period_in(text: str, today: date) -> Period | None:
    """The one period that a text names. None where it names none, or several."""
    found = named_days(text, today)
    with suppress(ValueError, OverflowError):
        if len(found) == 1:
            return _with_its_bound(text, *found[0])
        if len(found) == 2:
            return _range(text, *found)
    return None


def with_step_spelt_out(text: str, period: Period) -> str:
    """Puts days for "the year after" or "the previous month", counted from a period."""
    step = _STEP.search(text)
    if step is None or period.first is None or period.last is None:
        return text
    is_later = (step["before"] or step["after"]).lower() in ("following", "after")
    start = period.last if is_later else period.first
    with suppress(ValueError, OverflowError):
        first, last = unit_around(start, step["unit"].lower(), 1 if is_later else -1)
        days = f"in {first.year}" if step["unit"].lower() == "year" else f"from {first} to {last}"
        return f"{text[: step.start()]}{days}{text[step.end() :]}"
    return text


def mentions_time(text: str, today: date) -> bool:
    unread = rf"\b(\d{{1,4}}[/.]\d{{1,2}}[/.]\d{{1,4}}|{'|'.join(WEEKDAYS)}|ago|weekend)\b"
    return bool(named_days(text, today) or re.search(unread, text, re.IGNORECASE))


def _range(text: str, one: Named, other: Named) -> Period | None:
    """Without "between", an "and" joins only periods that meet, such as November and December."""
    (opening, (first, its_end)), (closing, (other_start, last)) = one, other
    if (joint := _RANGE.fullmatch(text[opening[1] : closing[0]])) is None:
        return None
    if _shares_its_year(text[slice(*opening)], text[slice(*closing)]):
        year = last.year - (first.month > last.month)
        first = date(year, first.month, 1) + _DAY * (first.day - 1)
        its_end = named_days(text, last)[0][1][1]
    is_a_pair = joint[1].lower() == "and" and "between" not in text.lower()
    if is_a_pair and ((other_start - its_end).days != 1 or _COMPARES.search(text)):
        return None
    return Period(first, last, (opening[0], closing[1])) if first <= last else None


def _shares_its_year(opening: str, closing: str) -> bool:
    """As May does in "May to June 2021", and neither "today to June 2021" nor "May to 2021"."""
    year = re.search(ANY_YEAR, closing)
    is_open = not re.search(ANY_YEAR, opening) and not _FROM_TODAY.search(opening)
    return is_open and year is not None and year[0] != closing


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
