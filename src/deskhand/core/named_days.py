"""Finds the days that a text names, such as "3 March", "Q2" or "the last ten days"."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from deskhand.core.figures import NUMBER_WORDS, figures_in

_DAY = timedelta(days=1)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
ANY_YEAR = r"(?P<year>(?:19|20)\d\d|(?:this|last|next) year)"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_COUNT = rf"(?P<count>\d{{1,9}}|an?|(?:a )?couple of|(?:{'|'.join(NUMBER_WORDS)})(?:-[a-z]+)?)"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_COMMA = "(?:, ?| )"
UNIT = r"(?P<unit>day|week|fortnight|month|quarter|year)"
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_DAYS_ON = {
    "(?:the )?day before yesterday": -2,
    "(?:the )?day after tomorrow": 2,
    "yesterday|last night": -1,
    "today|tonight|this (?:morning|afternoon|evening)": 0,
    "tomorrow": 1,
}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
# Four digits are a year only after a word that introduces a time; otherwise they may be a key.
_INTRODUCES_A_TIME = re.compile(
    r"\b(in|for|from|since|after|before|until|till|to|through|during|between|and|year|about|by"
    r"|(older|newer|earlier|later) than"
    r"|(start|beginning|end|all|whole) of)( the)?\s+$",
    re.IGNORECASE,
)
# As in "our 2024 figures".
_DESCRIBES_WHAT_FOLLOWS = re.compile(r"\b(the|my|our|all|his|her|their|any|'s) $", re.IGNORECASE)
_A_PLURAL_FOLLOWS = re.compile(r" (only\b|[a-z]+[^\Ws]s( (for|of|from|in|by)\b|\W*$))")
_ENDS_A_PHRASE = re.compile(
    r"([^\W\d],|\b[^\W\d]{4,}[^\Ws]s|\b(only|just|meant|make (it|that))) $", re.IGNORECASE
)
_NOTHING_FOLLOWS = re.compile(r"( only| please| pls)?\W*", re.IGNORECASE)
_BETWEEN = re.compile(r"\bbetween (the )?$", re.IGNORECASE)
_ONE_END = re.compile(r"\b(since|before|after|until|till|than) $", re.IGNORECASE)
_CHANGES_A_COUNT = re.compile(
    rf"\b((more|less|fewer|longer) than|over|under|at (least|most)|half|{UNIT}s?( and)?"
    rf"|{'|'.join(NUMBER_WORDS)}) $",
    re.IGNORECASE,
)
_ONLY_MONTHS = "january february july september october november december".split()
_RECENT_YEARS = 15
_MOST_PERIODS = 3
_LOOK_BACK = 40

Days = tuple[date, date]
Named = tuple[tuple[int, int], Days]
"""Where in a text some days are said, and which."""


def named_days(text: str, today: date) -> list[Named]:
    found: list[Named] = []
    for pattern, read in _FORMS:
        # Ignoring case alone would let a dotless i pass for an i.
        for match in re.finditer(
            rf"(?<![\w$€£.#-])(?a:{pattern})(?![\w%]|[.,]\d)", text, re.IGNORECASE
        ):
            if all(match.end() <= start or end <= match.start() for (start, end), _ in found):
                with suppress(ValueError, OverflowError):
                    found.append((match.span(), read(match, today)))
            if len(found) == _MOST_PERIODS:
                return sorted(found)
    return sorted(found)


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
        if not _is_plainly_a_month(match):
            _expect_introduction(match)
        if re.match(r" [A-Z][a-z]", match.string[match.end() : match.end() + 3]):
            raise ValueError("A first name, as in May Chen.")
    # A month alone is the last one of that name; a day alone may as well lie ahead.
    recent_year = today.year - (month > today.month and not parts.get("day"))
    first = date(_year_in(match, today) or recent_year, month, int(parts.get("day") or 1))
    return (first, first) if parts.get("day") else _whole_months(first, 1)


def _is_plainly_a_month(match: re.Match[str]) -> bool:
    """Spelt out and neither a verb nor a first name, or the end of a longer phrase."""
    return match["month"].lower() in _ONLY_MONTHS or match.start() < match.start("month")


def _year_in(match: re.Match[str], today: date) -> int | None:
    said = (match.groupdict().get("year") or "").lower()
    steps = {"last year": -1, "this year": 0, "next year": 1}
    return today.year + steps[said] if said in steps else int(said) if said else None


def _year(match: re.Match[str], today: date) -> Days:
    is_recent = 0 <= today.year - int(match["year"]) < _RECENT_YEARS
    if not (is_recent and (_comes_after(_DESCRIBES_WHAT_FOLLOWS, match) or _stands_apart(match))):
        _expect_introduction(match)
    return _whole_months(date(int(match["year"]), 1, 1), 12)


def _stands_apart(match: re.Match[str]) -> bool:
    """As in "2024 rentals", "rentals 2024" and "Oslo, 2024", and not in "rental 2024"."""
    after = match.string[match.end() : match.end() + _LOOK_BACK]
    if match.start() == 0:
        return bool(_A_PLURAL_FOLLOWS.match(after))
    return _comes_after(_ENDS_A_PHRASE, match) and bool(_NOTHING_FOLLOWS.fullmatch(after))


def _expect_introduction(match: re.Match[str]) -> None:
    if not _comes_after(_INTRODUCES_A_TIME, match):
        raise ValueError


def _comes_after(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(words.search(match.string, max(0, match.start() - _LOOK_BACK), match.start()))


def _part_of_a_year(match: re.Match[str], today: date) -> Days:
    months = 6 if match["part"].lower() in ("half", "h") else 3
    which = min(_ORDINALS.get(match["which"].lower()) or int(match["which"]), 12 // months)
    year = _year_in(match, today) or today.year
    return _whole_months(date(year, (which - 1) * months + 1, 1), months)


def _neighbouring(match: re.Match[str], today: date) -> Days:
    which = match["which"].lower()
    step = {"this": 0, "current": 0, "next": 1, "before last": -2}.get(which, -1)
    return unit_around(today, match["unit"].lower(), step)


def unit_around(day: date, unit: str, steps: int) -> Days:
    """The calendar's week, month or year that is so many on from the one with this day."""
    if unit in _MONTHS_IN:
        months = _MONTHS_IN[unit]
        return _whole_months(_months_after(day, steps * months - (day.month - 1) % months), months)
    length = _DAYS_IN[unit]
    first = day + _DAY * (steps * length - day.weekday() % length)
    return first, first + _DAY * (length - 1)


def _counted(match: re.Match[str], today: date) -> Days:
    count, unit = _count_in(match), match["unit"].lower()
    count *= 1 if match["which"].lower() in ("next", "coming") else -1
    if unit in _MONTHS_IN:
        month = _months_after(today, count * _MONTHS_IN[unit])
        other = month.replace(day=min(today.day, calendar.monthrange(month.year, month.month)[1]))
    else:
        other = today + _DAY * count * _DAYS_IN[unit]
    return min(other, today), max(other, today)


def _ago(match: re.Match[str], today: date) -> Days:
    """Alone it means that whole week or month. After "since" or "before" it means one day."""
    if _comes_after(_CHANGES_A_COUNT, match):
        raise ValueError("Only the end of a phrase, as in over two years ago.")
    unit, count = match["unit"].lower(), _count_in(match)
    first, last = unit_around(today, unit, -count)
    if not _comes_after(_ONE_END, match):
        return first, last
    day = min(last, first + (today - unit_around(today, unit, 0)[0]))
    return day, day


def _count_in(match: re.Match[str]) -> int:
    said = match["count"].lower()
    return 2 if "couple" in said else int(max(figures_in(said), default=1))


def _weekday(match: re.Match[str], today: date) -> Days:
    """Only with "last" or "since" is it plain which one is meant."""
    back = (today.weekday() - WEEKDAYS.index(match["weekday"].lower())) % 7
    day = today - _DAY * (back or 7)
    return day, day


def _in_numbers(match: re.Match[str], today: date) -> Days:
    """03/04/2025 is another day in each half of the world, so it is not read."""
    month, day = sorted((int(match["one"]), int(match["other"])))
    if day <= 12 and day != month:
        raise ValueError
    return (date(int(match["year"]), month, day),) * 2


def _days_of_one_month(match: re.Match[str], today: date) -> Days:
    if " and " in match[0] and not _comes_after(_BETWEEN, match):
        raise ValueError("Two days, and not those between them.")
    last, _ = _calendar_days(match, today)
    if int(match["from"]) > last.day:
        raise ValueError("The first day is in another month.")
    return last.replace(day=int(match["from"])), last


def _week_of_a_month(match: re.Match[str], today: date) -> Days:
    first, last = _calendar_days(match, today)
    which = match["which"].lower()
    start = last - 6 * _DAY if which == "last" else first + 7 * _DAY * (_ORDINALS[which] - 1)
    return start, start + 6 * _DAY


def _so_far(match: re.Match[str], today: date) -> Days:
    unit = next(each for each in _MONTHS_IN if each.startswith(match["unit"].lower()))
    return unit_around(today, unit, 0)[0], today


def _one_day(match: re.Match[str], today: date) -> Days:
    on = next(on for said, on in _DAYS_ON.items() if re.fullmatch(said, match[0].lower()))
    return (today + _DAY * on,) * 2


_OF_A_YEAR = rf"(?:{_COMMA}(?:of )?{ANY_YEAR})?"
_NTH = r"(?:the )?(?P<which>first|second|third|fourth|last)"
_FORMS: tuple[tuple[str, Callable[[re.Match[str], date], Days]], ...] = (
    (rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d)(?:T[\d:]+)?)?", _calendar_days),
    (rf"(?P<one>\d\d?)[/.](?P<other>\d\d?)[/.]{_YEAR}", _in_numbers),
    (
        rf"(?P<from>\d\d?)(?:st|nd|rd|th)?(?: to |-| and ){_DAY_OF_MONTH} (?:of )?{_MONTH}"
        + _OF_A_YEAR,
        _days_of_one_month,
    ),
    (rf"{_NTH} week (?:of|in) {_MONTH}{_OF_A_YEAR}", _week_of_a_month),
    (r"(?P<unit>month|quarter|year)[ -]to[ -]date", _so_far),
    (r"(?P<unit>[mqy])td", _so_far),
    (rf"{_DAY_OF_MONTH} (?:of )?{_MONTH}{_OF_A_YEAR}", _calendar_days),
    (rf"{_MONTH} {_DAY_OF_MONTH}{_OF_A_YEAR}", _calendar_days),
    (rf"(?<!\d ){_MONTH}{_OF_A_YEAR}", _calendar_days),
    (rf"(?P<part>[qh])(?P<which>[1-4]){_OF_A_YEAR}", _part_of_a_year),
    (rf"{_NTH} (?P<part>quarter|half) (?:of )?{ANY_YEAR}", _part_of_a_year),
    (rf"(?!(?:the )?last){_NTH} (?P<part>quarter)(?! of)", _part_of_a_year),
    (rf"(?:the )?(?P<which>last|past|previous|next|coming) {_COUNT} {UNIT}s?", _counted),
    (rf"(?:the )?(?P<which>past|coming|(?:last|next)(?= fortnight)) (?P<count>){UNIT}", _counted),
    (rf"{_COUNT} {UNIT}s? ago", _ago),
    (rf"(?:the )?{UNIT} (?P<which>before last)(?! (?:\w+day|week|month|year))", _neighbouring),
    (rf"(?P<which>this|current|last|previous|next) {UNIT}", _neighbouring),
    (rf"(?:last |(?<=since ))(?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
    ("|".join(_DAYS_ON), _one_day),
    (_YEAR, _year),
)
