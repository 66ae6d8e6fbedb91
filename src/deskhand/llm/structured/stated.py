"""Keeps only the values that a text states. A small model invents what it does not find."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from deskhand.core.errors import InputError
from deskhand.core.figures import spelt_figures_in
from deskhand.core.types import Input
from deskhand.core.words import stems, words
from deskhand.files.tables.dates import read_moment
from deskhand.files.tables.numbers import read_number

_SPACED_THOUSANDS = r"\d{1,3}(?:[ \u202f]\d{3})+(?:[.,]\d+)?(?!\d)"
_DIGITS = r"\d+(?:[.,'\u2019]\d+)*"
# Digits inside a code, a date or a time, such as PD-2291 or 2026-03-14, are no amount.
_AMOUNT = (
    r"(?<![\d.,/])(?<![^\W\dx])(?<![^\W\d]-)(?<!\d[-:])(?P<sign>[-\u2212(]?)(?P<money>[$£€¥])?"
    r"(?P<digits>{})(?![.,/:-]?\d)(?! \d/\d\d?\b(?!/)| ?[¼½¾])"
    r"(?P<scale>(?ai: (?:thousand|million|billion)|(?(money)(?:k|m|bn)|(?!)))\b)?"
    r"(?P<end>\)|-(?!\w))?"
)
_POWERS_OF_TEN = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9}
_AMOUNTS = [re.compile(_AMOUNT.format(each)) for each in (_SPACED_THOUSANDS, _DIGITS)]
_DAY = re.compile(
    r"\b(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d?(?:st|nd|rd|th)?\.?[- ][a-z]{3,9}\.?,?[- ]\d{4}"
    r"|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?!\d)"
    r"(?P<clock>(?:T|,? )\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?)?",
    re.IGNORECASE,
)
_NAME_OR_FIGURE = re.compile(r"(?<=[\w,] )[^\W\d_a-z]\w*|\b\w*\d\w*")
_LONGEST_NAME = 6


class Source:
    def __init__(self, text: str) -> None:
        # In JSON these escapes would join the words on either side.
        self.text = re.sub(r"\\[nrt]", "\n", text)
        self._words = f" {' '.join(words(self.text))} "

    def value(self, name: str, declared: Input, written: Any) -> Any:
        """What the model wrote, as the text means it, or None where the text does not have it.
        An option and a truth value are judgments, which the text need not spell out."""
        if declared.type == "boolean":
            is_mentioned = stems(f"{name} {declared.description}") & stems(self.text)
            return written if written or declared.required or is_mentioned else None
        if declared.options:
            return written
        if declared.type in ("integer", "decimal"):
            return self._number(str(written))
        if declared.type in ("date", "datetime"):
            return self._moment(name, str(written), has_a_time=declared.type == "datetime")
        return written if self._has_text(str(written)) else None

    def count(self, written: str) -> int:
        return len(re.findall(f"(?= {re.escape(' '.join(words(written)))} )", self._words))

    def _has_text(self, written: str) -> bool:
        """A name stands in the text whole. Of a sentence, only the names and figures must."""
        if len(words(written)) <= _LONGEST_NAME:
            return bool(words(written) and self.count(written))
        return all(map(self.count, _NAME_OR_FIGURE.findall(written)))

    def _number(self, written: str) -> Decimal | None:
        """The text's own notation and sign hold, whichever the model has used."""
        in_words = [{"point": each} for each in spelt_figures_in(written)]
        copied = [*_amounts_in(written), *in_words]
        if re.fullmatch(r"\d+ (dozen|hundred)", written, re.IGNORECASE):
            copied = in_words
        if not copied:
            return None
        size, stated = _under(self._decimal_mark, copied[0]), self._numbers
        sizes = [size] if size in stated or -size in stated else copied[0].values()
        return next((each for one in sizes for each in (one, -one) if each in stated), None)

    @cached_property
    def _amounts(self) -> list[dict[str, Decimal]]:
        return list(_amounts_in(self.text))

    @cached_property
    def _decimal_mark(self) -> str:
        telling = [mark for each in self._amounts if len(each) == 1 for mark in each]
        return "comma" if telling.count("comma") > telling.count("point") else "point"

    @cached_property
    def _numbers(self) -> set[Decimal]:
        in_digits = {_under(self._decimal_mark, each) for each in self._amounts}
        return in_digits | spelt_figures_in(self.text)

    def _moment(self, name: str, written: str, *, has_a_time: bool) -> date | None:
        meant = {day for each in _days_in(written, has_a_time) for day in each.values()}
        stated = list(_days_in(self.text, has_a_time))
        orders = {"day-first", "month-first", "year-first"}.intersection(*stated)
        for readings in stated:
            possible = {readings[order] for order in orders or readings}
            if len(possible) == 1 and possible <= meant:
                return possible.pop()
            if possible & meant:
                either = " or ".join(sorted(map(str, possible)))
                raise InputError(f"'{name}' may be {either}, and the text does not say which.")
        return None


def _under(mark: str, readings: dict[str, Decimal]) -> Decimal:
    return readings.get(mark, next(iter(readings.values())))


def _amounts_in(text: str) -> Iterator[dict[str, Decimal]]:
    """Each with its value under every decimal mark that fits. Brackets may or may not be a sign."""
    for found in (each for form in _AMOUNTS for each in form.finditer(text)):
        if read := read_number(found["digits"], surely=True):
            is_negative = found["sign"] in ("-", "\u2212") or found["end"] == "-"
            is_bracketed = (found["sign"], found["end"]) == ("(", ")")
            scale = 10 ** _POWERS_OF_TEN[(found["scale"] or "").strip().casefold()]
            for sign in (1, -1) if is_bracketed else (-1,) if is_negative else (1,):
                yield {mark: sign * value * scale for mark, value in read[0].items()}


def _days_in(text: str, has_a_time: bool) -> Iterator[dict[str, date]]:
    for found in _DAY.finditer(text):
        written = found[0] if has_a_time else found[0].removesuffix(found["clock"] or "")
        if read := read_moment(written):
            yield read[0]
