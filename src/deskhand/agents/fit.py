"""Notices when a read would answer another question than the one that was asked.

A small model picks the nearest action and drops what does not fit it. The rows would be true,
and still the wrong ones.
"""

import re
from collections.abc import Sequence

from deskhand.agents.asking import missing_inputs
from deskhand.agents.consent import is_a_verb_for
from deskhand.agents.period_inputs import bound_side
from deskhand.agents.reading import Reading, known_words, says, wording_of
from deskhand.agents.request import NEGATION, Request
from deskhand.agents.tools import AGENT
from deskhand.core.action import Action, Guide
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json
from deskhand.core.words import folded, name_words, stem, stems

_OPERATIONS = (
    r"many|number of|count",
    r"how much|total(?! (of|is|over|above|under|below|greater|less|at)\b)|sum|altogether|revenue",
    r"average|mean",
    r"(?<!at )most(?! recent)|top|best|highest|largest|biggest|longest|greatest|maximum",
    r"(?<!at )least|fewest|worst|lowest|smallest|shortest|cheapest|minimum",
    r"latest|newest|most recent",
    r"earliest|oldest|first ever",
    r"each|per",
    r"distinct|different|unique",
)
_PLAIN_READS = ("retrieve", "sql")
_LEAVES_OUT = rf"{NEGATION}|exclu\w+|ignore|skip|omit|avoid"
_DIRECTIONS = {
    "upper": r"under|below|less|fewer|at most|cheaper|smaller|lower|up to|exactly",
    "lower": r"over|above|more|at least|greater|larger|bigger|higher|exceeding|exactly",
}


def fits(reading: Reading, guide: Guide) -> bool:
    """Whether the call accounts for all that the request states."""
    return (
        not reading.unexplained & (guide.vocabulary | stems(" ".join(guide.stored)))
        and not reading.unused_names
        and reading.uses_every_figure
        and reading.uses_the_period
        and not any(_lacks(operation, reading) for operation in _OPERATIONS)
        and not _breaks_down_one_figure(reading)
        and not reverses(reading)
        and _filters_the_right_fields(reading, guide)
    )


def is_beside_the_point(reading: Reading) -> bool:
    """Nobody is asked for a value of a read that has no use for those which they gave."""
    has_no_use = not reading.uses_every_figure or (
        reading.request.period is not None and not reading.uses_the_period
    )
    return reverses(reading) or (has_no_use and bool(missing_inputs(reading.tool, reading.given)))


def reverses(reading: Reading) -> bool:
    """Whether the call would give just the rows that the request leaves out."""
    numbers = [name for name, value in reading.given.items() if not isinstance(value, str)]
    sides = {side for name in numbers if (side := bound_side(name))}
    asked = {side for side, said in _DIRECTIONS.items() if says(said, reading.around_the_values)}
    return _passes_over_a_negation(reading) or (bool(sides) and not asked <= sides)


def names_left_out(readings: Sequence[Reading], request: Request) -> list[str]:
    """The names in a request that no call used, as the user wrote them."""
    left = request.names.intersection(*(reading.unused_names for reading in readings))
    written = re.findall(r"\w+", request.text)
    return list(dict.fromkeys(word for word in written if stem(folded(word)) in left))


def period_left_out(readings: Sequence[Reading], request: Request) -> list[str]:
    """Where only lists were shown, and each is of all times."""
    lists = [e for e in readings if e.tool.kind in _PLAIN_READS and not e.uses_the_period]
    is_timeless = len(lists) == len(readings) and not any(_tells_of_time(e.tool) for e in lists)
    has_passed = request.period and request.period.first != request.today
    return [request.period_as_said] if lists and is_timeless and has_passed else []


def _tells_of_time(tool: Action) -> bool:
    return says(r"(day|week|month|quarter|year)(s|ly)?|today|daily", wording_of(tool))


def is_named_outright(tool: Action, request: Request) -> bool:
    """Whether the request is about what the action is named for, and about nothing else."""
    name = Request(" ".join(name_words(tool.name)), request.today)
    return not tool.writes and bool(name.subject) and name.subject == request.subject


def covers(tool: Action, request: Request) -> bool:
    """Whether the action's own words are all that the request is about, apart from names."""
    about = request.subject - request.names
    about -= {word for word in about if tool.writes and is_a_verb_for(tool, word)}
    return bool(about) and about <= known_words(tool) and tool.kind != AGENT


def numbered_inputs(tool: Action, request: Request) -> Json:
    """The required inputs that a request gives as a name and a number, such as "ticket 12"."""
    given = {}
    for name, declared in open_to_callers(tool.inputs).items():
        called = " ".join(word for word in name_words(name) if word not in ("id", "number"))
        pattern = rf"\b{re.escape(called)} (?:number |#)?(\d{{1,18}})(?![.,/-]?\w)"
        found = re.findall(pattern, folded(request.apart_from_period))
        if called and declared.must_be_given and len(found) == 1:
            given[name] = int(found[0]) if declared.type == "integer" else found[0]
    return given


def _passes_over_a_negation(reading: Reading) -> bool:
    """An input that is switched off, or that names what to leave out, may take care of it."""
    takes_care = any(
        value is False
        or _is_the_opposite_of_a_word(value, reading.request)
        or says(_LEAVES_OUT, " ".join(name_words(name)))
        for name, value in reading.given.items()
    )
    return _lacks(NEGATION, reading) and not takes_care


def _is_the_opposite_of_a_word(value: object, request: Request) -> bool:
    return isinstance(value, str) and request.says_the_opposite_of(value)


def _lacks(operation: str, reading: Reading) -> bool:
    return says(operation, reading.around_the_values) and not says(
        operation, wording_of(reading.tool)
    )


def _breaks_down_one_figure(reading: Reading) -> bool:
    text = reading.request.text
    wants_one = says(r"how much|how many|what (is|was|were|are) (the|our|my) total", text)
    return (
        wants_one and says("each|per", reading.tool.description) and not says("each|per|by", text)
    )


def _filters_the_right_fields(reading: Reading, guide: Guide) -> bool:
    """A city given as a country finds nothing."""
    inputs = reading.tool.inputs
    return all(
        stems(f"{name} {inputs[name].description}") & guide.stored[folded(value)]
        for name, value in reading.given.items()
        if isinstance(value, str) and folded(value) in guide.stored and not inputs[name].options
    )
