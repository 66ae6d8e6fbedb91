"""Reads from an English request that it wants a chart, and which."""

import re
from collections.abc import Sequence

from deskhand.agents.outputs.chart import holds_numbers
from deskhand.agents.outputs.chart_traces import grouped, tell_rows_apart
from deskhand.core.values import Json
from deskhand.core.words import name_words, stems

_DRAWING = r"(?:chart|graph|plot|diagram)"
_NAMES = {
    "stacked_bar": rf"stacked (?:(?:bar|column) )?{_DRAWING}",
    "bar": rf"(?:bar|column) {_DRAWING}",
    "area": rf"(?:stacked )?area {_DRAWING}",
    "box": rf"box ?{_DRAWING}",
    "histogram": "histogram",
    "heatmap": "heat ?map",
    **{name: f"{name} {_DRAWING}" for name in ("line", "pie", "scatter")},
}
_CHART = rf"(?:an? )?(?:{'|'.join(_NAMES.values())}|{_DRAWING})"
# As in "a problem with heatmap colours".
_A_TOPIC = rf"(?:{_NAMES['histogram']}|{_NAMES['heatmap']}) \w"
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
    (rf",? (?:as|(?:in|on|with)(?! {_A_TOPIC})) {_CHART}\b(?! of )", ""),
)
_KEY_WORDS = {"id", "key", "number", "no", "code"}
_MOST_SERIES_UNASKED = 12


def without_the_chart(request: str) -> str:
    for pattern, instead in _FORMS:
        request = re.sub(pattern, instead, request, flags=re.IGNORECASE)
    return request


def wants_a_chart(request: str) -> bool:
    return without_the_chart(request) != request


def likeliest_chart(request: str, rows: Sequence[Json]) -> Json | None:
    """The numbers that the request names, or else the last ones, by the first other column. None
    where the rows hold no numbers."""
    said = next((t for t, name in _NAMES.items() if re.search(rf"\b{name}", request, re.I)), None)
    numeric = [name for name in rows[0] if holds_numbers(rows, name)]
    others = [name for name in rows[0] if name not in numeric]
    x = next(iter(others or rows[0]))
    is_a_spread = said in ("histogram", "box")
    if not (ys := _measures(request, [name for name in numeric if is_a_spread or name != x])):
        return None
    if said == "histogram":
        return {"type": said, "x": ys[0]}
    if said == "box":
        return {"type": said, "x": next(iter(_named_in(request, others)), None), "y": ys}
    places = [name for name in rows[0] if name not in ys and (name in others or name == x)]
    x, by = _places(rows, places, said) if said != "pie" and len(ys) == 1 else (x, None)
    kind = said or ("line" if _is_over_time(rows, x) else "bar")
    return {"type": kind, "x": x, "y": ys[: 1 if kind == "pie" else None], "by": by}


def _measures(request: str, numeric: Sequence[str]) -> list[str]:
    measures = [name for name in numeric if _KEY_WORDS.isdisjoint(name_words(name)[-1:])]
    return _named_in(request, measures) or measures[-1:]


def _named_in(request: str, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if stems(name) and stems(name) <= stems(request)]


def _places(
    rows: Sequence[Json], columns: Sequence[str], said: str | None
) -> tuple[str, str | None]:
    """Rows such as those of each month and city get a series for each city."""
    first, *rest = columns
    if said == "heatmap" or not tell_rows_apart(rows, first):
        for other in (each for each in rest if tell_rows_apart(rows, first, each)):
            x, by = (other, first) if _is_over_time(rows, other) else (first, other)
            if said == "heatmap" or len(grouped(rows, by)) <= _MOST_SERIES_UNASKED:
                return x, by
    return first, None


def _is_over_time(rows: Sequence[Json], column: str) -> bool:
    return all(re.match(r"\d{4}-\d\d", str(row.get(column))) for row in rows)
