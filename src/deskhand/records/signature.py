"""Reads an action's inputs and outputs from a function, and calls it with its own types."""

import inspect
import typing
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import getitem
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.types import OBJECT, Input
from deskhand.core.values import Json, plain
from deskhand.records.annotations import read_annotation
from deskhand.records.handle import Handle


@dataclass(frozen=True)
class Signature:
    function: Callable[..., Any]
    inputs: dict[str, Input]
    outputs: dict[str, Input]
    adapters: dict[str, TypeAdapter[Any]]
    handles: tuple[str, ...]
    """The parameters that take the Handle."""
    without_default: frozenset[str]

    def call(self, given: Json, handle: Handle) -> Any:
        """An optional input that is left out, and has no default, is None."""
        arguments = dict.fromkeys(self.without_default) | dict.fromkeys(self.handles, handle)
        for name, value in given.items():
            try:
                arguments[name] = _typed(self.adapters[name], value)
            except ValidationError as error:
                if value is not None:
                    first = error.errors()[0]
                    place = ".".join(map(str, (name, *first["loc"])))
                    raise InputError(f"'{place}' is not valid: {first['msg']}.") from None
        return self.function(**arguments)


@lru_cache(maxsize=1024)
def read_signature(function: Callable[..., Any]) -> Signature:
    try:
        hints = typing.get_type_hints(function, include_extras=True)
        parameters = dict(inspect.signature(function).parameters)
    except Exception as error:
        raise DefinitionError(f"The function's annotations cannot be read: {error}.") from None
    handles = tuple(name for name in parameters if hints.get(name) in (Handle, Handle | None))
    inputs, adapters, mistakes = {}, {}, []
    for name in (name for name in parameters if name not in handles):
        try:
            inputs[name], adapters[name] = _read_parameter(parameters[name], hints.get(name))
        except DefinitionError as error:
            mistakes.append(error.message)
    if mistakes:
        raise DefinitionError(" ".join(mistakes))
    bare = frozenset(name for name in inputs if parameters[name].default is inspect.Parameter.empty)
    return Signature(function, inputs, _outputs(hints.get("return")), adapters, handles, bare)


def _read_parameter(parameter: inspect.Parameter, hint: Any) -> tuple[Input, TypeAdapter[Any]]:
    name, default = parameter.name, parameter.default
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise DefinitionError(f"The parameter '{name}' cannot be given by name.")
    if hint is None:
        raise DefinitionError(f"The parameter '{name}' needs a type annotation.")
    if isinstance(default, FieldInfo):
        raise DefinitionError(f"Put the Field of '{name}' in its type: Annotated[T, Field(...)].")
    try:
        declared, adapter = read_annotation(hint)
    except DefinitionError as error:
        raise DefinitionError(f"The type of '{name}' {error.message}") from None
    if default is not parameter.empty:
        declared = declared.model_copy(update={"required": False, "default": plain(default)})
    return declared, adapter


def _outputs(hint: Any) -> dict[str, Input]:
    """The fields of the object or rows that it returns. They only inform, so any type may pass."""
    if typing.get_origin(hint) in (Iterator, AsyncIterator):
        hint = list.__class_getitem__(typing.get_args(hint))
    with suppress(DefinitionError):
        declared = read_annotation(hint)[0]
        return (declared.fields or {}) if declared.base_type == OBJECT else {"value": declared}
    return {}


def _typed(adapter: TypeAdapter[Any], value: Any) -> Any:
    """An optional field may be null or left out, where a Python class takes only one of these."""
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        value = deepcopy(value)
        for mistake in error.errors():
            with suppress(LookupError, TypeError):
                holder, key = reduce(getitem, mistake["loc"][:-1], value), mistake["loc"][-1]
                if mistake["type"] == "missing":
                    holder[key] = None
                elif isinstance(holder, dict) and holder[key] is None:
                    del holder[key]
    return adapter.validate_python(value)
