"""What each `${...}` of a prompt stands for, as far as that shows without a database."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from deskhand.core.errors import DefinitionError, shortened, suggestion
from deskhand.core.files import FILE
from deskhand.core.scope import CLOCK_NAMES, is_attribute
from deskhand.core.templates import placeholders
from deskhand.core.types import OBJECT, Input, Inputs
from deskhand.core.words import as_spelt_in

_OF_A_FILE = {"name": Input(), "size": Input(type="integer")}
_ENDS_A_KEY = re.compile(r"(?<=.)_?(id|key|code|no|number)$", re.IGNORECASE)


@dataclass(frozen=True)
class Given:
    """An input, or a part of one."""

    name: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Ambient:
    """The clock, or a value of the user."""

    path: str


@dataclass(frozen=True)
class Referred:
    """`${Company_Name}`: a field of the record whose key an input holds."""

    input: str
    field: str
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Joined:
    """`${Table$Field}`: a field of a table that a foreign key joins to the prompt's."""

    table: str
    field: str
    parts: tuple[str, ...]


Related = Referred | Joined
Meaning = Given | Ambient | Related


def meanings_in(template: Any, inputs: Inputs, *, has_table: bool) -> dict[str, Meaning]:
    found = placeholders(template)
    return {written: meaning_of(written, inputs, has_table=has_table) for written in found}


def meaning_of(written: str, inputs: Inputs, *, has_table: bool) -> Meaning:
    if written.startswith("env:"):
        raise DefinitionError("${env:NAME} is read only in connection settings, such as `url`.")
    root, *parts = (each.strip() for each in re.split("[.:]", written))
    if root in inputs:
        _check_parts(written, inputs[root], parts)
        return Given(root, tuple(parts))
    if (root in CLOCK_NAMES and not parts) or is_attribute(root):
        return Ambient(".".join([root, *parts]))
    if parts and (flat := _flattened([root, *parts], inputs)):
        return Given(flat, ())
    before, _, field = root[1:].partition("$")
    if field:
        table = (root[0] + before).rstrip()
        if not has_table:
            raise DefinitionError(f"{shortened(written)} needs a `table` to join {table} to.")
        return Joined(table, field.lstrip(), tuple(parts))
    keys = {name: each for name, each in inputs.items() if has_table or each.lookup}
    if referred := min(_referrals(root, keys), key=lambda each: len(each[1]), default=None):
        return Referred(*referred, tuple(parts))
    nearest = suggestion(root, [*inputs, *CLOCK_NAMES, "user_name"])
    raise DefinitionError(f"The placeholder {shortened(written)} names no input.{nearest}")


def part_of(value: Any, parts: tuple[str, ...]) -> Any:
    """A path through a list gives that part of each entry. What is missing is None."""
    if not parts or value is None:
        return value
    if isinstance(value, list):
        return [part_of(each, parts) for each in value]
    fields = value if isinstance(value, Mapping) else {}
    return part_of(fields.get(as_spelt_in(fields, parts[0]) or parts[0]), parts[1:])


def _check_parts(written: str, declared: Input, parts: list[str]) -> None:
    for part in parts:
        if declared.base_type == OBJECT and declared.fields is None:
            return
        fields = _OF_A_FILE if declared.base_type == FILE else declared.fields or {}
        if (name := as_spelt_in(fields, part)) is None:
            raise DefinitionError(
                f"In {shortened(written)} there is no part {shortened(part)}."
                + (suggestion(part, fields) or f" A {declared.type} has no parts.")
            )
        declared = fields[name]


def _flattened(path: list[str], inputs: Inputs) -> str | None:
    """A table may keep the parts of a composite in fields such as `Price_Currency`."""
    names = (as_spelt_in(inputs, between.join(path)) for between in ("_", ""))
    return next(filter(None, names), None)


def _referrals(root: str, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """`supplier_name` may lead through the input `supplier`, `supplier_id` or `SupplierId`."""
    keys = [name for name, each in inputs.items() if each.type in ("integer", "string", "decimal")]
    stems = [*((name, name) for name in keys), *((_ENDS_A_KEY.sub("", n), n) for n in keys)]
    for stem, name in stems:
        if found := re.fullmatch(rf"{re.escape(stem)}_(.+)", root, re.IGNORECASE):
            yield name, found[1]
