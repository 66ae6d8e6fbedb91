"""Turns a Python annotation into a declaration, by way of pydantic's JSON Schema."""

import operator
import sys
from functools import reduce
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import typing_extensions
from pydantic import PydanticUserError, TypeAdapter

from deskhand.core.errors import DefinitionError
from deskhand.core.files import FILE
from deskhand.core.types import OBJECT, Input
from deskhand.core.values import Json

_TYPES = {"string": "string", "integer": "integer", "number": "decimal", "boolean": "boolean"}
_FORMATS = {"date": "date", "date-time": "datetime", FILE: FILE}
_NULL = {"type": "null"}
_DEEPEST = 16


def read_annotation(hint: Any) -> tuple[Input, TypeAdapter[Any]]:
    """The declaration, and what makes the annotated type of a value.

    An error's message finishes a sentence that begins with the type.
    """
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(_for_pydantic(hint))
        schema = adapter.json_schema()
    except RecursionError:
        raise DefinitionError("contains itself.") from None
    except (PydanticUserError, NameError) as error:
        if getattr(error, "code", None) == "typed-dict-version":
            raise DefinitionError("needs TypedDict from typing_extensions.") from None
        raise DefinitionError("cannot come from JSON.") from None
    return _described(_declared(schema, schema.get("$defs", {}), _DEEPEST), hint), adapter


def _for_pydantic(hint: Any) -> Any:
    """Before Python 3.12, pydantic reads only the TypedDict of typing_extensions."""
    if sys.version_info >= (3, 12):
        return hint
    if is_typeddict(hint):
        fields = {
            name: each
            if name in hint.__required_keys__ or get_origin(each) is NotRequired
            else NotRequired[each]
            for name, each in get_type_hints(hint, include_extras=True).items()
        }
        rebuild: Any = typing_extensions.TypedDict
        return rebuild(hint.__name__, {name: _for_pydantic(each) for name, each in fields.items()})
    origin, arguments = get_origin(hint), tuple(map(_for_pydantic, get_args(hint)))
    if arguments == get_args(hint):
        return hint
    if origin is UnionType:
        return reduce(operator.or_, arguments)
    return origin[arguments if len(arguments) > 1 else arguments[0]]


def _declared(schema: Json, shared: Json, room: int) -> Input:
    if room == 0:
        raise DefinitionError("contains itself.")
    alternatives = schema.get("anyOf", [{}])
    chosen = next((each for each in alternatives if each.get("type") == "number"), alternatives[0])
    chosen = chosen | schema
    chosen = shared.get(chosen.get("$ref", "").rpartition("/")[2], {}) | chosen
    takes_null = _NULL in alternatives or None in chosen.get("enum", ())
    return _by_type(chosen, shared, room).model_copy(
        update={"description": chosen.get("description", ""), "required": not takes_null}
    )


def _by_type(schema: Json, shared: Json, room: int) -> Input:
    if schema.get("type") == "array":
        entries = schema.get("items", {"type": "string"} if "prefixItems" in schema else {})
        entry = _declared(entries, shared, room - 1)
        return entry.model_copy(update={"type": f"{entry.type}[]"})
    if schema.get("type") == "object":
        fields = {
            name: _declared(field, shared, room - 1).model_copy(
                update={} if name in schema.get("required", ()) else {"required": False}
            )
            for name, field in schema.get("properties", {}).items()
        }
        return Input(type=OBJECT, fields=fields or None)
    return _scalar(schema)


def _scalar(schema: Json) -> Input:
    options = [schema["const"]] if "const" in schema else schema.get("enum")
    if options is None and schema.get("type") not in _TYPES:
        raise DefinitionError("is too open. Say what it holds, as in list[int].")
    return Input(
        type=_FORMATS.get(schema.get("format", "")) or _TYPES.get(schema.get("type", ""), "string"),
        options=options and tuple(option for option in options if option is not None),
        min=schema.get("minimum", schema.get("minLength")),
        max=schema.get("maximum", schema.get("maxLength")),
    )


def _described(declared: Input, hint: Any) -> Input:
    """With the text in `Annotated[T, "..."]` as the description, at any depth."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        notes = [{"description": each} for each in arguments if isinstance(each, str)]
        return _described(declared, arguments[0]).model_copy(update=notes[0] if notes else {})
    if arguments and (origin in (Union, UnionType, Required, NotRequired) or declared.is_list):
        return _described(declared, next(each for each in arguments if each is not NoneType))
    if not declared.fields or not isinstance(hint, type):
        return declared
    hints = get_type_hints(hint, include_extras=True)
    fields = {name: _described(each, hints.get(name)) for name, each in declared.fields.items()}
    return declared.model_copy(update={"fields": fields})
