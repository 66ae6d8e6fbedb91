"""Notices when an action would answer another question than the one that was asked.

A small model picks the nearest action and drops what does not fit it. The rows would be true,
and still the wrong ones.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from deskhand.agents.grounding import bound_side, is_alike
from deskhand.agents.request import Request
from deskhand.core.action import Action, Guide
from deskhand.core.values import Json
from deskhand.core.words import folded, name_words, stem, stems

_OPERATIONS = (
    r"how many|number of|count",
    r"how much|total(?! (of|is|over|above|under|below|greater|less|at)\b)|sum|altogether|revenue",
    r"average|mean",
    r"(?<!at )most(?! recent)|top|best|highest|largest|biggest|longest|greatest|maximum",
    r"(?<!at )least|fewest|worst|lowest|smallest|shortest|cheapest|minimum",
    r"latest|newest|most recent",
    r"earliest|oldest|first ever",
    r"each|per",
    r"not|no|never|without|except|outside|other than|\w+n't",
    r"distinct|different|unique",
)
_DIRECTIONS = {
    "upper": r"under|below|less|fewer|at most|cheaper|smaller|lower|up to|exactly",
    "lower": r"over|above|more|at least|greater|larger|bigger|higher|exceeding|exactly",
}


def fits(tool: Action, given: Json, request: Request, guide: Guide) -> bool:
    """Whether this call accounts for all that the request states."""
    values = [str(value) for value in _leaves(given)]
    unexplained = _unexplained(tool, values, request)
    if tool.writes:
        removes_too = re.search(r"(?i)delet|remov|eras|cancel|clos|releas|void", _about(tool))
        return not unexplained & guide.vocabulary and (bool(removes_too) or not request.removes)
    return (
        not unexplained & (guide.vocabulary | request.names | stems(" ".join(guide.stored)))
        and _uses_every_figure(tool, values, request)
        and _uses_the_period(values, request)
        and _has_every_operation(tool, given, request)
        and not _breaks_down_one_figure(tool, request)
        and _points_the_right_way(given, request)
        and _filters_the_right_fields(tool, given, guide)
    )


def names_left_out(calls: Sequence[tuple[Action, Json]], request: Request) -> list[str]:
    """The names in a request that no call used, as the user wrote them."""
    left = set(request.names)
    for tool, given in calls:
        left &= _unexplained(tool, [str(value) for value in _leaves(given)], request)
    return list(
        dict.fromkeys(w for w in re.findall(r"\w+", request.text) if stem(folded(w)) in left)
    )


def is_named_outright(tool: Action, request: Request) -> bool:
    """Whether the request is about what the action is named for, and about nothing else."""
    name = Request(" ".join(name_words(tool.name)), request.today)
    return not tool.writes and bool(name.subject) and name.subject == request.subject


def known_words(tool: Action) -> set[str]:
    declared = [
        f"{name} {each.description}" for name, each in {**tool.inputs, **tool.outputs}.items()
    ]
    nested = [" ".join(each.fields or ()) for each in tool.inputs.values()]
    sample_values = stems(" ".join(str(v) for each in tool.examples for v in _leaves(each.input)))
    asked = stems(" ".join(each.ask for each in tool.examples)) - sample_values
    return asked | stems(" ".join([tool.name, tool.description, *declared, *nested]))


def _about(tool: Action) -> str:
    return " ".join([tool.name, tool.description, *(each.ask for each in tool.examples)])


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value


def _unexplained(tool: Action, values: list[str], request: Request) -> set[str]:
    used = stems(" ".join(values))
    left = {
        each
        for each in request.subject - known_words(tool)
        if not any(is_alike(each, v) for v in used)
    }
    # A value that the request does not spell stands for the name with the same initial.
    initials = (
        set()
        if tool.guide
        else {each[0] for each in used if not any(is_alike(each, said) for said in request.subject)}
    )
    return {each for each in left if each not in request.names or each[0] not in initials}


def _uses_every_figure(tool: Action, values: list[str], request: Request) -> bool:
    used = re.findall(r"\d+(?:\.\d+)?", " ".join([*values, tool.description]))
    return {abs(figure) for figure in request.figures} <= set(map(Decimal, used))


def _uses_the_period(values: list[str], request: Request) -> bool:
    period = request.period
    if period is None:
        return not request.mentions_time or any(re.match(r"\d{4}-", each) for each in values)
    if any(f" {each} days" in request.text for each in values):
        return True
    days = {str(day) for day in (period.first, period.last) if day}
    whole_years = [{f"{each}-01-01", f"{each}-12-31"} for each in values]
    return days <= {each[:10] for each in values} or days in whole_years


def _has_every_operation(tool: Action, given: Json, request: Request) -> bool:
    text = request.apart_from_period
    for value in _leaves(given):
        text = text.replace(value, " ") if isinstance(value, str) else text
    return all(_says(each, _about(tool)) for each in _OPERATIONS if _says(each, text))


def _breaks_down_one_figure(tool: Action, request: Request) -> bool:
    wants_one = _says(r"how much|how many|what (is|was|were|are) (the|our|my) total", request.text)
    return (
        wants_one and _says("each|per", tool.description) and not _says("each|per|by", request.text)
    )


def _points_the_right_way(given: Json, request: Request) -> bool:
    sides = {bound_side(name) for name, value in given.items() if not isinstance(value, str)}
    asked = {
        side for side, wording in _DIRECTIONS.items() if _says(wording, request.apart_from_period)
    }
    return not sides - {None} or asked <= sides


def _filters_the_right_fields(tool: Action, given: Json, guide: Guide) -> bool:
    """A city given as a country finds nothing."""
    return all(
        stems(f"{name} {tool.inputs[name].description}") & guide.stored[folded(value)]
        for name, value in given.items()
        if isinstance(value, str)
        and folded(value) in guide.stored
        and not tool.inputs[name].options
    )


def _says(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", text, re.IGNORECASE))
