"""Fills the inputs that say `from` or `default_from`."""

from collections.abc import Mapping
from typing import Any

from deskhand.core.action import Action
from deskhand.core.errors import DefinitionError, InputError, Refused, suggestion
from deskhand.core.principal import Principal
from deskhand.core.share import SHARED
from deskhand.core.types import Input
from deskhand.core.values import Json


def refuse_runtime_inputs(action: Action, given: Mapping[str, Any]) -> None:
    for name, declared in action.inputs.items():
        if declared.from_ and name in given:
            raise InputError(f"'{name}' is filled in by Deskhand. A caller cannot set it.")


def filled_in(action: Action, given: Json, principal: Principal, earlier: Json | None) -> Json:
    """`earlier` is the output of the action named in `before`, or None until that has run.

    Shared values are left to `sharing`, since reading one is a step of the run.
    """
    complete = dict(given)
    for name, declared in action.inputs.items():
        origin = declared.from_ or declared.default_from
        if origin is None or name in given or origin.startswith(SHARED):
            continue
        if earlier is None and origin.startswith("before."):
            continue
        value = _value_of(origin, declared, principal, earlier or {})
        if value is not None:
            complete[name] = value
        elif declared.from_:
            raise Refused(
                f"{action.name} needs {origin}, and there is none for {principal.name}.",
                code="missing_value",
            )
    return complete


def _value_of(origin: str, declared: Input, principal: Principal, earlier: Json) -> Any:
    holder, _, name = origin.partition(".")
    if holder == "user":
        return principal.name if name == "name" else principal.attributes.get(name)
    if name in earlier or "rows" not in earlier:
        return earlier.get(name)
    return _from_rows(origin, name, declared, earlier)


def _from_rows(origin: str, name: str, declared: Input, output: Json) -> Any:
    rows = output["rows"]
    if rows and name not in rows[0]:
        raise DefinitionError(
            f"The rows behind {origin} have no '{name}'.{suggestion(name, rows[0])}"
        )
    if output.get("truncated"):
        raise Refused(f"The rows behind {origin} were cut short.", code="too_many_rows")
    values = [row[name] for row in rows if row[name] is not None]
    if declared.is_list:
        return values
    if len(rows) > 1:
        raise Refused(f"{origin} should be one value, and is {len(rows)}.", code="too_many_rows")
    return values[0] if values else None
