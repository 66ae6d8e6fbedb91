"""The steps of a plan, and the references by which their inputs take earlier results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskhand.agents.answer import rows_in
from deskhand.agents.turn import Outcome
from deskhand.core.conversion import convert_all
from deskhand.core.errors import DefinitionError, InputError, shortened
from deskhand.core.scope import Scope
from deskhand.core.templates import lone_placeholder, placeholders, written_in
from deskhand.core.types import Input
from deskhand.core.values import Json, plain

RUN_PLAN = "run_plan"
ITEM = "item"
MAX_PLAN_STEPS = 20
MAX_REPEATS = 100

_STEP = {
    "id": Input(description="A name for the step's result.", max=48),
    "action": Input(),
    "input": Input(type="object", required=False),
    "each": Input(description="An earlier step's id: repeat for each of its rows.", required=False),
}
INPUTS = {"steps": Input(type="object[]", fields=_STEP)}


@dataclass(frozen=True)
class Step:
    id: str
    action: str
    input: Json
    each: str | None
    answers: Json = field(default_factory=dict)
    """What the user gave when asked. It is never read for references."""

    @property
    def needs(self) -> set[str]:
        """The ids of the steps whose results it uses."""
        roots = {path.partition(".")[0] for path in placeholders(self.input)}
        return (roots | {self.each or ITEM}) - {ITEM}

    @property
    def varying(self) -> list[str]:
        def uses_the_row(value: Any) -> bool:
            return any(path.partition(".")[0] == ITEM for path in placeholders(value))

        return [name for name, value in self.input.items() if self.each and uses_the_row(value)]


def steps_in(given: Json) -> list[Step]:
    steps = convert_all(INPUTS, given)["steps"]
    if not 0 < len(steps) <= MAX_PLAN_STEPS:
        raise InputError(f"A plan has 1 to {MAX_PLAN_STEPS} steps, and this has {len(steps)}.")
    return [
        Step(each["id"], each["action"], plain(each.get("input") or {}), _id_in(each.get("each")))
        for each in steps
    ]


def _id_in(each: str | None) -> str | None:
    return (lone_placeholder(each) or each).removesuffix(".rows") if each else None


def rows_of(step: str, outcomes: Sequence[Outcome]) -> list[Json]:
    if any(each.output.get("truncated") for each in outcomes):
        raise InputError(f"The result of '{step}' was cut short, so it cannot be used. Narrow it.")
    return [row for each in outcomes for row in result_rows(each)]


def result_rows(outcome: Outcome) -> list[Json]:
    """An output that is not rows counts as one row. So do an agent's text and outputs."""
    output = outcome.output
    return (
        [{"text": output["text"], **output["outputs"]}] if outcome.is_delegated else rows_in(output)
    )


def resolved(value: Any, declared: Input | None, rows: Mapping[str, Sequence[Json]]) -> Any:
    """The value, with the results in place of its references."""
    if path := lone_placeholder(value):
        return _referred_to(path, declared, rows)
    if isinstance(value, list):
        return [resolved(each, declared and declared.entry, rows) for each in value]
    if isinstance(value, dict):
        fields = (declared and declared.fields) or {}
        return {name: resolved(each, fields.get(name), rows) for name, each in value.items()}
    if isinstance(value, str):
        return written_in(value, {p: _referred_to(p, None, rows) for p in placeholders(value)})
    return value


def _referred_to(path: str, declared: Input | None, rows: Mapping[str, Sequence[Json]]) -> Any:
    step, _, name = path.partition(".")
    wanted = declared.fields if declared else None
    values = [_field(row, name, path) if name else _projected(row, wanted) for row in rows[step]]
    if declared and declared.is_list and not (len(values) == 1 and isinstance(values[0], list)):
        return values
    if len(values) != 1:
        hint = " Repeat the step with `each`." if values else ""
        raise InputError(
            f"${{{path}}} must be one value, and '{step}' gave {len(values)} rows.{hint}"
        )
    if values[0] is None and declared and not declared.required:
        # To an optional filter, no value would mean every row.
        raise InputError(f"${{{path}}} is empty in a row of '{step}'.")
    return values[0]


def _field(row: Json, name: str, path: str) -> Any:
    if name in row:
        return row[name]
    try:
        return Scope({"row": row}).get(f"row.{name}")
    except DefinitionError:
        raise InputError(f"In ${{{path}}} there is no {shortened(name)}.") from None


def _projected(row: Json, fields: Mapping[str, Input] | None) -> Json:
    if fields is None:
        return row
    alike = {name.casefold(): value for name, value in row.items()}
    return {name: alike[name.casefold()] for name in fields if name.casefold() in alike}
