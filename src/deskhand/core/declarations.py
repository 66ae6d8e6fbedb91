"""Expands the named types in declarations."""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from deskhand.core.errors import DefinitionError
from deskhand.core.types import OBJECT, SINGLE_TYPES, Input, Inputs

if TYPE_CHECKING:
    from deskhand.core.workspace import Workspace

MAX_FIELDS = 2_000
MAX_TYPE_DEPTH = 16


def expanded(inputs: Inputs, workspace: "Workspace") -> Inputs:
    """The same declarations, each with the fields and the description of its named type."""
    return {name: _expanded(each, workspace, (), count()) for name, each in inputs.items()}


def _expanded(
    declared: Input, workspace: "Workspace", within: tuple[str, ...], seen: Iterator[int]
) -> Input:
    name = declared.base_type
    if name in within and name != OBJECT:
        raise DefinitionError(f"The type '{name}' contains itself.", code="broken_reference")
    if next(seen) > MAX_FIELDS or len(within) > MAX_TYPE_DEPTH:
        raise DefinitionError(
            f"A type may hold {MAX_FIELDS:,} fields in {MAX_TYPE_DEPTH} levels, and this has more."
        )
    if name in SINGLE_TYPES or (name == OBJECT and declared.fields is None):
        return declared
    holder: Any = declared if name == OBJECT else workspace.named("type", name)
    fields = {
        key: _expanded(each, workspace, (*within, name), seen)
        for key, each in holder.fields.items()
    }
    is_said = holder.description in declared.description
    about = declared.description if is_said else f"{declared.description} {holder.description}"
    return declared.model_copy(update={"fields": fields, "description": about.strip()})
