"""Records with declared fields: how they are asked for, and found in a reply."""

from collections.abc import Mapping
from typing import Any

from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in
from deskhand.llm.schemas import object_of, or_null
from deskhand.llm.structured.shape import described

RECORDS = "records"


def fields_wanted(fields: Inputs) -> str:
    lines = [
        f"- {name} ({described(each)}): {' '.join(each.description.split())}".removesuffix(": ")
        for name, each in fields.items()
    ]
    return "\n".join(["For each item, state these fields where they are known:", *lines])


def records_schema(fields: Inputs, *, as_written: bool = False) -> Json:
    """Any field may be null, and no option is enforced, or a grammar would force an invention.
    With `as_written` a number is text, so that `1.200,50` can be copied."""
    cells = {name: or_null(_cell(each, as_written)) for name, each in fields.items()}
    return {"type": "array", "items": object_of(cells)}


def records_in(reply: Any, fields: Inputs) -> list[Json]:
    """Each with every field, under its declared name. One that holds nothing is no record."""
    listed = reply.get(RECORDS, [reply]) if isinstance(reply, Mapping) else reply
    if not isinstance(listed, list) or not all(isinstance(each, Mapping) for each in listed):
        raise InputError(f"It gave no list of records, but {shortened(listed)}.")
    records = [_record(each, fields) for each in listed]
    return [each for each in records if any(value is not None for value in each.values())]


def _record(written: Mapping[str, Any], fields: Inputs) -> Json:
    keys = {name: as_spelt_in(written, name) for name in fields}
    # Beside a complete record a further key is harmless. Else it may be the missing one, misspelt.
    if None in keys.values() and (unknown := [k for k in written if k not in keys.values()]):
        raise InputError(f"It gave {shortened(unknown[0])}, which is none of the fields.")
    return {name: unless_blank(written[key]) if key else None for name, key in keys.items()}


def unless_blank(value: Any) -> Any:
    return None if value == [] or (isinstance(value, str) and not value.strip()) else value


def _cell(declared: Input, as_written: bool) -> Json:
    if declared.is_list:
        return {"type": "array", "items": _cell(declared.entry, as_written)}
    json_type = SCALARS[declared.type].schema["type"]
    if json_type in ("integer", "number"):
        return {"type": "string" if as_written else "number"}
    return {"type": json_type}
