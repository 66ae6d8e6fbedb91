"""What the runtime can read off an English request by itself."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from deskhand.core.periods import Period, mentions_time, period_in
from deskhand.core.words import FILLER, stem, stems, words

_NEXT_PART = re.compile(
    r"[,.;]?\s+(?:and\s+)?(?:then|after that|afterwards),?\s+|,?\s+and\s+(?=(?:show|list)\s)",
    re.IGNORECASE,
)
_POLITENESS = r"\W*(?:(?:please|now|also|and|ok|hi|(?:can|could|would|will) you)\W+)*"
_QUESTION = re.compile(
    _POLITENESS + r"(who|whose|what|which|when|where|why|how|is|are|was|were|do|does|did|has|have"
    r"|show|list|find|display|count|tell me|give me|get me|look up)\b",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    _POLITENESS + r"(?:(?P<removes>delete|remove|erase|drop|cancel|wipe)"
    r"|add(?! up)|create|insert|update|change|set|rename|raise|increase|reduce|lower|send)\b",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"^\W*(and|but|only|just|now|same|what about|how about)\b"
    r"|\b(those|these|them|instead|that one|the same)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"(?<![\w.])(?<!\w-)(-?\d{1,3}(?:,\d{3})+(?!\d)|-?\d+)(\.\d+)?(k\b)?(?![^\W\d]{3})"
)
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_LARGER_NUMBERS = {"thirty": 30, "forty": 40, "fifty": 50, "hundred": 100, "thousand": 1000}
_SPELT = {word: n for n, word in enumerate(_NUMBER_WORDS.split())} | _LARGER_NUMBERS | {"dozen": 12}
_NAME = re.compile(r"(?<=[\w,:'\"] )[\"'“]?([^\W\d_a-z]\w+)|[\"“]([^\"”]+)[\"”]")
_ASKING_WORDS = frozenset(
    "show list find display give get tell see look up want need about only just now also every "
    "new same instead row record data".split()
)


def parts_of(message: str) -> list[str]:
    """ "Do this, then that" is two requests."""
    return [part for part in _NEXT_PART.split(message) if part.strip()] or [message]


@dataclass(frozen=True)
class Request:
    text: str
    today: date

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION.match(self.text))

    @property
    def is_command(self) -> bool:
        return bool(_COMMAND.match(self.text))

    @property
    def removes(self) -> bool:
        return bool((command := _COMMAND.match(self.text)) and command["removes"])

    @property
    def follows_up(self) -> bool:
        return bool(_FOLLOW_UP.search(self.text))

    @cached_property
    def period(self) -> Period | None:
        return period_in(self.text, self.today)

    @property
    def mentions_time(self) -> bool:
        return mentions_time(self.text, self.today)

    @cached_property
    def apart_from_period(self) -> str:
        start, end = self.period.span if self.period else (0, 0)
        return f"{self.text[:start]} {self.text[end:]}".strip()

    @cached_property
    def figures(self) -> set[Decimal]:
        """The numbers that it gives in digits, or in words from two up."""
        written = {
            Decimal(whole.replace(",", "") + fraction) * (1000 if thousands else 1)
            for whole, fraction, thousands in _NUMBER.findall(self.apart_from_period)
        }
        spelt = {Decimal(_SPELT[w]) for w in words(self.apart_from_period) if _SPELT.get(w, 1) != 1}
        return written | spelt

    @property
    def period_figures(self) -> set[int]:
        """The numbers that stand for its period: a year, or the 10 of "the last 10 days"."""
        if self.period is None:
            return set()
        days = [day for day in (self.period.first, self.period.last) if day]
        counts = re.findall(r"(\d+) days", self.text[slice(*self.period.span)])
        return {*map(int, counts), *(day.year for day in days)}

    @cached_property
    def names(self) -> set[str]:
        """The stems of what it capitalises or quotes."""
        found = _NAME.findall(self.apart_from_period)
        return {stem(w) for pair in found for w in words(" ".join(pair)) if w not in FILLER}

    @cached_property
    def subject(self) -> set[str]:
        """The stems that say what it is about."""
        idle = {stem(word) for word in (*_ASKING_WORDS, *_SPELT)}
        return {
            each for each in stems(self.apart_from_period) - idle if each.isalpha() and each[1:]
        }
