"""Validates one document against its kind, and words what is wrong."""

import copy
import typing
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from deskhand.core.definition import Definition
from deskhand.core.errors import shortened, suggestion
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document, KeyPath, Problem

_EXPECTED = {
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
}


def validate(document: Document, problems: list[Problem]) -> Definition | None:
    """The definition, also where unknown keys are its only fault, so that checks go on."""
    kind = _kind_of(document, problems)
    if kind is None:
        return None
    try:
        return kind.model_validate(document.data)
    except ValidationError as error:
        details = error.errors()
    problems.extend(_problems(kind, document, details))
    if any(detail["type"] != "extra_forbidden" for detail in details):
        return None
    try:
        return kind.model_validate(_without(document.data, [each["loc"] for each in details]))
    except ValidationError:
        return None


def _kind_of(document: Document, problems: list[Problem]) -> type[Definition] | None:
    if not isinstance(document.data, dict):
        message = "A document holds keys such as `kind` and `name`; `---` starts the next one."
    elif (name := document.data.get("kind")) is None:
        near = [key for key in document.data if "Did you mean" in suggestion(key, ["kind"])]
        message = "This document has no `kind`." + (f" Is '{near[0]}' meant?" if near else "")
    elif isinstance(name, str) and name in kinds():
        return kinds()[name]
    else:
        message = f"There is no kind {shortened(name)}.{suggestion(str(name), kinds())}"
    problems.append(document.problem(("kind",), message))
    return None


def _problems(
    kind: type[Definition], document: Document, details: list[ErrorDetails]
) -> Iterator[Problem]:
    misspelt = [_message(kind, each) for each in details if each["type"] == "extra_forbidden"]
    for detail in details:
        meant = f"Did you mean '{detail['loc'][-1]}'?" if detail["type"] == "missing" else None
        if not (meant and any(message.endswith(meant) for message in misspelt)):
            yield document.problem(detail["loc"], _message(kind, detail))


def _message(kind: type[Definition], detail: ErrorDetails) -> str:
    path = detail["loc"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "")
    given = detail["input"]
    match detail["type"]:
        case "extra_forbidden":
            return f"Unknown key '{key}'.{suggestion(key, _keys_at(kind, path[:-1]))}"
        case "missing":
            return f"The key '{key}' is missing."
        case "literal_error":
            options = [part.strip("'") for part in _listed(detail["ctx"]["expected"])]
            return f"'{key}' cannot be {shortened(given)}.{suggestion(str(given), options)}"
        case "value_error":
            return str(detail["ctx"]["error"])
        case other if other in _EXPECTED:
            return f"'{key}' must be {_EXPECTED[other]}, not {shortened(given)}."
    return f"'{key}': {detail['msg']}."


def _listed(expected: str) -> list[str]:
    return expected.replace(" or ", ", ").split(", ")


def _keys_at(model: type[BaseModel], path: KeyPath) -> list[str]:
    """The keys that are valid in the object at this path."""
    rest = list(path)
    while rest:
        field = model.model_fields.get(str(rest.pop(0)))
        inner = field and next(_models_in(field.annotation), None)
        if field and inner:
            model = inner
            rest = rest[1:] if _is_keyed(field.annotation) else rest
    return [field.alias or name for name, field in model.model_fields.items()]


def _is_keyed(annotation: Any) -> bool:
    return typing.get_origin(annotation) is dict or any(map(_is_keyed, typing.get_args(annotation)))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)


def _without(data: Any, paths: list[KeyPath]) -> Any:
    data = copy.deepcopy(data)
    for *parents, key in paths:
        holder = data
        for parent in parents:
            if isinstance(holder, list):
                holder = holder[int(parent)]
            elif isinstance(parent, str):
                holder = holder.get(parent, {})
        holder.pop(key, None)
    return data
