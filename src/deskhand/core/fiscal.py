"""A fiscal year, and the days that English words such as "last fiscal year" or "FY25" mean."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Literal

from pydantic import field_validator

from deskhand.core.named_days import Days
from deskhand.core.settings import Settings

_MONTHS = [name.lower() for name in calendar.month_name]
_FISCAL = r"(?:fiscal|financial)"
_NAMED = rf"(?:FY ?'?|{_FISCAL} (?:year )?)(?P<year>(?:19|20)?\d\d)(?:[/-](?P<end>(?:19|20)?\d\d))?"
_RELATIVE = (
    rf"(?P<which>this|current|last|previous|prior|next) (?:FY|{_FISCAL} (?P<unit>year|quarter))"
    rf"|{_FISCAL} year(?=[ -]to[ -]date)|{_FISCAL} Q(?P<own_quarter>[1-4])"
)
_ORDINALS = ("first", "second", "third", "fourth")
_QUARTER_OF = (
    rf"(?:(?:{_FISCAL} )?Q(?P<quarter>[1-4])|(?P<ordinal>{'|'.join(_ORDINALS)}) quarter) "
    r"(?:of |in )?(?:the )?"
)
# Quoted text comes first, so that nothing inside it matches. Ignoring case alone would let a
# dotless i pass for an i.
_PHRASE = re.compile(
    rf"""(?P<quoted>"[^"]*"|“[^“”]*”)|\b(?a:(?:the )?(?:{_QUARTER_OF})?(?:{_NAMED}|{_RELATIVE})"""
    r"(?: Q(?P<then_quarter>[1-4])|(?P<so_far>[ -]to[ -]date))?)\b",
    re.IGNORECASE,
)
_A_PART_OF = re.compile(r"\b(H[12]|half|quarter|months?|weeks?|days?)( of| in)? $", re.IGNORECASE)
_OPENING_EDGE = re.compile(r"\b(since|before|prior to|start of|beginning of) $", re.IGNORECASE)
_CLOSING_EDGE = re.compile(r"\b(after|until|till|through|up to|end of) $", re.IGNORECASE)


class FiscalYear(Settings):
    """The company's financial year. A month alone is short for `{starts: MONTH}`."""

    starts: int
    """The month that it begins with, by name or by number."""
    named_for: Literal["end", "start"] = "end"
    """Whether FY2026 is the one that ends in 2026, or the one that starts in it."""

    @field_validator("starts", mode="plain", json_schema_input_type=int | str)
    @classmethod
    def _month(cls, raw: Any) -> int:
        said = str(raw).strip().lower()
        for month, name in enumerate(_MONTHS[1:], 1):
            if said in (name, name[:3], str(month), f"{month:02}"):
                return month
        raise ValueError(f"A fiscal year starts with a month, such as April or 4, not '{raw}'.")

    def periods_in(self, text: str, today: date) -> Iterator[tuple[str, Days]]:
        understood = filter(_is_understood, _PHRASE.finditer(text))
        return ((each[0], self._days(each, today)) for each in understood)

    def spelt_out(self, text: str, today: date) -> str:
        """The text, with the days in place of each fiscal period."""

        def in_days(found: re.Match[str]) -> str:
            if not _is_understood(found):
                return found[0]
            (first, last), before = self._days(found, today), text[: found.start()][-20:]
            if _OPENING_EDGE.search(before):
                return str(first)
            return str(last) if _CLOSING_EDGE.search(before) else f"{first} to {last}"

        return _PHRASE.sub(in_days, text)

    def _days(self, found: re.Match[str], today: date) -> Days:
        """Months are counted from the year 0."""
        now = today.year * 12 + today.month - 1
        length = 3 if (found["unit"] or "").lower() == "quarter" else 12
        start = now - (now - self.starts + 1) % length
        if found["year"]:
            start = self._first_calendar_year(found) * 12 + self.starts - 1
        elif found["which"]:
            start += {"this": 0, "current": 0, "next": 1}.get(found["which"].lower(), -1) * length
        ordinal = found["ordinal"] and _ORDINALS.index(found["ordinal"].lower()) + 1
        if quarter := found["quarter"] or found["own_quarter"] or found["then_quarter"] or ordinal:
            start, length = start + 3 * (int(quarter) - 1), 3
        last = _first_day(start + length) - timedelta(days=1)
        return _first_day(start), min(today, last) if found["so_far"] else last

    def _first_calendar_year(self, found: re.Match[str]) -> int:
        year = int(found["year"]) + 2000 * (len(found["year"]) == 2)
        return year - (self.named_for == "end" and self.starts > 1 and not found["end"])


def _is_understood(found: re.Match[str]) -> bool:
    """Of "the first half of FY26", the whole year would be the wrong days."""
    return not found["quoted"] and not _A_PART_OF.search(found.string[: found.start()][-20:])


def _first_day(months: int) -> date:
    return date(months // 12, months % 12 + 1, 1)
