"""Reads from an English request that it wants a chart, and which."""

import re
from collections.abc import Sequence

from deskhand.agents.outputs.chart import TYPES, holds_numbers
from deskhand.core.values import Json
from deskhand.core.words import name_words, stems

_CHART = r"(?:an? )?(?:(?:bar|line|pie|scatter|column) )?(?:chart|graph|plot|diagram)"
_VERB = r"(?:chart|plot|graph|visuali[sz]e)"
_PLEASE = r"\W*(?:(?:please|now|and|can you|could you)\W+)*"
_THAT = r"(?:it|that|them|this|these|those)"
# Each way of asking, and what the request says without it.
_FORMS = (
    (rf",? (?:and )?(?:then )?(?:{_VERB} {_THAT}|(?:show|draw) {_THAT} as {_CHART})\b", ""),
    (rf"^{_PLEASE}(?:{_VERB} {_THAT}|(?:show|draw) {_THAT} as {_CHART})\W*$", "Show the same"),
    (
        rf"^{_PLEASE}(?:(?:draw|show|make|create|give|i want)(?: me)? )?{_CHART} (?:of|for) ",
        "Show ",
    ),
    (rf"^{_PLEASE}{_VERB} (?!\d)", "Show "),
    (rf",? (?:as|in|on|with) {_CHART}\b(?! of )", ""),
)
_KEY_WORDS = {"id", "key", "number", "no", "code"}


def without_the_chart(request: str) -> str:
    for pattern, instead in _FORMS:
        request = re.sub(pattern, instead, request, flags=re.IGNORECASE)
    return request


def wants_a_chart(request: str) -> bool:
    return without_the_chart(request) != request


def likeliest_chart(request: str, rows: Sequence[Json]) -> Json:
    """The numbers that the request names, or else the last ones, by the first other column."""
    numeric = [name for name in rows[0] if holds_numbers(rows, name)]
    x = next((name for name in rows[0] if name not in numeric), next(iter(rows[0])))
    measures = [n for n in numeric if n != x and _KEY_WORDS.isdisjoint(name_words(n)[-1:])]
    named = [name for name in measures if stems(name) and stems(name) <= stems(request)]
    said = re.search(rf"\b({'|'.join(TYPES)}) (?:chart|graph|plot)", request, re.IGNORECASE)
    is_over_time = all(re.match(r"\d{4}-\d\d", str(row.get(x))) for row in rows)
    kind = said[1].lower() if said else "line" if is_over_time else "bar"
    return {"type": kind, "x": x, "y": (named or measures[-1:])[: 1 if kind == "pie" else None]}
