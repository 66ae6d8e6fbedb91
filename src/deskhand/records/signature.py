"""Reads an action's inputs from a function's annotations."""

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, PydanticUserError, TypeAdapter, ValidationError

from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.types import OBJECT, Input
from deskhand.core.values import Json, plain
from deskhand.records.handle import Handle

_TYPES = {"string": "string", "integer": "integer", "number": "decimal", "boolean": "boolean"}
_FORMATS = {"date": "date", "date-time": "datetime"}
_DEEPEST = 16


@dataclass(frozen=True)
class Signature:
    inputs: dict[str, Input]
    adapters: dict[str, TypeAdapter[Any]]
    handle: str | None
    """The parameter that takes the Handle."""
    without_default: frozenset[str]

    def arguments(self, given: Json) -> Json:
        """The inputs as the function's own types. An optional one without a default is None."""
        arguments = dict.fromkeys(self.without_default)
        for name, value in given.items():
            try:
                arguments[name] = self.adapters[name].validate_python(value)
            except ValidationError as error:
                raise InputError(f"'{name}' is not valid: {error.errors()[0]['msg']}.") from None
        return arguments


def read_signature(function: Callable[..., Any]) -> Signature:
    try:
        hints = typing.get_type_hints(function, include_extras=True)
    except (NameError, TypeError) as error:
        raise DefinitionError(f"The function's annotations cannot be read: {error}.") from None
    parameters = dict(inspect.signature(function).parameters)
    handle = next((name for name in parameters if hints.get(name) is Handle), None)
    parameters.pop(handle or "", None)
    adapters = {name: _adapter(each, hints.get(name)) for name, each in parameters.items()}
    inputs = {name: _declared(each, adapters[name]) for name, each in parameters.items()}
    bare = frozenset(name for name, each in parameters.items() if each.default is each.empty)
    return Signature(inputs, adapters, handle, bare)


def _adapter(parameter: inspect.Parameter, hint: Any) -> TypeAdapter[Any]:
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise DefinitionError(f"The parameter '{parameter}' cannot be given by name.")
    if hint is None:
        raise DefinitionError(f"The parameter '{parameter.name}' needs a type annotation.")
    notes = [each for each in getattr(hint, "__metadata__", ()) if isinstance(each, str)]
    try:
        adapter = TypeAdapter(Annotated[hint, Field(description=notes[0])] if notes else hint)
        adapter.json_schema()
    except PydanticUserError:
        raise DefinitionError(f"The type of '{parameter.name}' cannot come from JSON.") from None
    return adapter


def _declared(parameter: inspect.Parameter, adapter: TypeAdapter[Any]) -> Input:
    schema = adapter.json_schema()
    has_default = parameter.default is not parameter.empty
    declared = _from_schema(schema, schema.get("$defs", {}), not has_default, _DEEPEST)
    return declared.model_copy(
        update={"default": plain(parameter.default) if has_default else None}
    )


def _from_schema(schema: Json, shared: Json, required: bool, room: int) -> Input:
    if room == 0:
        raise DefinitionError("A parameter's type contains itself.")
    alternatives = schema.get("anyOf", [{}])
    chosen = alternatives[0] | schema
    chosen = shared.get(chosen.get("$ref", "").rpartition("/")[2], {}) | chosen
    common = {
        "description": chosen.get("description", ""),
        "required": required and {"type": "null"} not in alternatives,
    }
    if chosen.get("type") == "array":
        entry = _from_schema(chosen.get("items", {}), shared, True, room - 1)
        return entry.model_copy(update=common | {"type": f"{entry.type}[]"})
    if chosen.get("type") == "object":
        fields = {
            name: _from_schema(field, shared, name in chosen.get("required", ()), room - 1)
            for name, field in chosen.get("properties", {}).items()
        }
        return Input(type=OBJECT, fields=fields or None, **common)
    return Input(
        type=_FORMATS.get(chosen.get("format", "")) or _TYPES.get(chosen.get("type", ""), "string"),
        options=[chosen["const"]] if "const" in chosen else chosen.get("enum"),
        min=chosen.get("minimum"),
        max=chosen.get("maximum"),
        **common,
    )
