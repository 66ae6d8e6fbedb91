"""Fills the inputs for dates from the period that a request names."""

from deskhand.agents.request import Request
from deskhand.core.action import Action
from deskhand.core.types import Input, open_to_callers
from deskhand.core.values import Json
from deskhand.core.words import name_words, stems

_LOWER_BOUND = {"since", "from", "start", "after", "first", "earliest", "min"}
_UPPER_BOUND = {"until", "to", "end", "before", "last", "latest", "max"}


def with_the_period(tool: Action, stated: Json, given: Json, request: Request) -> Json:
    """`given` is all that the model wrote, and `stated` the part that the request bears out."""
    if request.period is None:
        return stated
    kept = dict(stated)
    if (only := _the_one_day(tool, request)) and (only in given or tool.inputs[only].must_be_given):
        kept.setdefault(only, str(request.period.first))
    kept |= {} if tool.writes else _period_as_a_number(tool, given, request)
    days = {"lower": request.period.first, "upper": request.period.last}
    for name, declared in open_to_callers(tool.inputs).items():
        if ends_a_period(name, declared) and (side := bound_side(name)):
            kept.pop(name, None)
            if day := days[side]:
                closing = declared.type == "datetime" and side == "upper"
                kept[name] = f"{day}T23:59:59.999999" if closing else str(day)
    return kept


def _the_one_day(tool: Action, request: Request) -> str | None:
    """An action's only date, where the request names one day."""
    inputs, period = open_to_callers(tool.inputs), request.period
    dated = [name for name, each in inputs.items() if each.base_type in ("date", "datetime")]
    is_a_day = period is not None and period.first == period.last
    return dated[0] if is_a_day and len(dated) == 1 and inputs[dated[0]].type == "date" else None


def _period_as_a_number(tool: Action, given: Json, request: Request) -> Json:
    """For an input `year`, and for one that counts days, where the model has tried to fill it."""
    numbers = {}
    for name, declared in open_to_callers(tool.inputs).items():
        if name.lower() == "year" and declared.type == "integer":
            numbers[name] = request.whole_year
        elif name in given and counts_days(name, tool) and not request.figures:
            numbers[name] = request.days_back
    return {name: number for name, number in numbers.items() if number is not None}


def counts_days(name: str, tool: Action) -> bool:
    return name in tool.inputs and tool.inputs[name].type == "integer" and "day" in stems(name)


def ends_a_period(name: str, declared: Input) -> bool:
    """Whether the runtime fills this input, from the period that a request names."""
    return declared.type in ("date", "datetime") and bound_side(name) is not None


def bound_side(name: str) -> str | None:
    """Whether an input's name makes it the `lower` or the `upper` end of a range."""
    parts = set(name_words(name))
    return "lower" if parts & _LOWER_BOUND else "upper" if parts & _UPPER_BOUND else None
