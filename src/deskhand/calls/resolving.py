"""Turns what a caller says into what an action needs: names into keys, references into files."""

from collections.abc import Mapping
from typing import Any

from deskhand.calls.attaching import open_file
from deskhand.calls.lookup import look_up
from deskhand.core.context import Context
from deskhand.core.conversion import convert
from deskhand.core.files import FILE
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json


def needs_resolving(inputs: Inputs) -> bool:
    return any(
        each.lookup or each.base_type == FILE or needs_resolving(each.fields or {})
        for each in inputs.values()
    )


async def resolved(context: Context, inputs: Inputs, given: Mapping[str, Any]) -> Json:
    """In the order of the declarations, so that a replay asks in the same order."""
    values = dict(given)
    for name, declared in inputs.items():
        if name in values:
            values[name] = await _resolved(context, declared, values[name], name)
    return values


async def _resolved(context: Context, declared: Input, value: Any, name: str) -> Any:
    if declared.is_list and isinstance(value, list | tuple):
        return [await _resolved(context, declared.entry, entry, name) for entry in value]
    if declared.fields and isinstance(value, Mapping):
        return await resolved(context, declared.fields, value)
    if declared.lookup and isinstance(value, str):
        key = await look_up(context, declared.lookup, value, name)
        value = convert(declared.model_copy(update={"lookup": None}), key, name)
    if declared.type == FILE and value is not None:
        return await open_file(context, declared, value, name)
    return value
