"""Validates one document against its kind, and words what is wrong."""

import copy
import typing
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from deskhand.core.definition import Definition
from deskhand.core.errors import nearest, shortened, suggestion
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document, KeyPath, Problem
from deskhand.core.yaml_files import EVALS_FOLDER

M = TypeVar("M", bound=BaseModel)

_UNKNOWN_KEY = "extra_forbidden"
_KEY_FAULTS = (_UNKNOWN_KEY, "missing", "value_error")
_SHOULD_BE = "Input should be "
_IF_UNRELATED = "If the file is not for Deskhand, move it out, or into a folder named with a dot."
_EXPECTED = {
    "string_type": "text",
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
}


def validate(document: Document, problems: list[Problem]) -> tuple[Definition | None, Document]:
    kind = _kind_of(document, problems)
    return validate_as(kind, document, problems) if kind else (None, document)


def validate_as(
    kind: type[M], document: Document, problems: list[Problem]
) -> tuple[M | None, Document]:
    """The filled model, and the document as it was meant.

    A misspelt key is reported and then read as the right one, so that the mistakes beneath it
    show too, and none that only follows from it.
    """
    written = document
    while True:
        try:
            return kind.model_validate(document.data), document
        except ValidationError as error:
            details = _with_alternatives_joined(error.errors(), document)
        unknown = [each for each in details if each["type"] == _UNKNOWN_KEY]
        guessed = document.lines.keys() - written.lines.keys()
        problems += [
            document.problem(each["loc"], _message(kind, each))
            for each in unknown or details
            if not _refutes_a_guess(each["loc"], guessed)
        ]
        mended = _mended(kind, document, [each["loc"] for each in unknown])
        if mended.data == document.data:
            break
        document = mended
    return None, document


def _with_alternatives_joined(
    details: list[ErrorDetails], document: Document
) -> list[ErrorDetails]:
    """Where a key takes several forms, pydantic gives a fault for each, under the form's name."""
    by_holder: dict[KeyPath, list[ErrorDetails]] = {}
    joined = []
    for detail in details:
        path = detail["loc"]
        is_a_form = path and isinstance(path[-1], str) and path not in document.lines
        if is_a_form and path[:-1] in document.lines and detail["type"] not in _KEY_FAULTS:
            by_holder.setdefault(path[:-1], []).append(detail)
        else:
            joined.append(detail)
    for path, faults in by_holder.items():
        forms = " or ".join(dict.fromkeys(map(_expected, faults)))
        joined.append({**faults[0], "type": "forms", "loc": path, "msg": forms})
    return joined


def _expected(detail: ErrorDetails) -> str:
    return _EXPECTED.get(detail["type"]) or detail["msg"].removeprefix(_SHOULD_BE)


def _refutes_a_guess(fault: KeyPath, guessed: set[KeyPath]) -> bool:
    """A value that does not suit the key which was guessed for it is no second mistake."""
    return fault in guessed and fault[:-1] not in guessed


def _kind_of(document: Document, problems: list[Problem]) -> type[Definition] | None:
    data = document.data
    name = data.get("kind") if isinstance(data, dict) else None
    if isinstance(name, str) and name in kinds():
        return kinds()[name]
    if name is None and isinstance(data, dict) and "cases" in data:
        message = f"`deskhand eval` looks for cases in {EVALS_FOLDER}/. Move this file there."
        problems.append(document.problem(("cases",), message, advice=True))
        return None
    if name is not None:
        message = f"There is no kind {_quoted(name)}.{suggestion(str(name), kinds())}"
    elif isinstance(data, list) and any(isinstance(each, dict) and "kind" in each for each in data):
        message = "This is a list. Write each definition by itself, with a line of `---` between."
    elif isinstance(data, dict) and (near := nearest("kind", data.keys() - {"kind"})):
        message = f"This document has no `kind`. Is {shortened(near)} meant?"
    else:
        message = f"This document has no `kind`, such as `kind: table`. {_IF_UNRELATED}"
    problems.append(document.problem(("kind",), message))
    return None


def _message(kind: type[BaseModel], detail: ErrorDetails) -> str:
    path = detail["loc"]
    key = next((part for part in reversed(path) if isinstance(part, str)), "")
    given = detail["input"]
    match detail["type"]:
        case "extra_forbidden":
            return f"Unknown key {shortened(key)}.{suggestion(key, _keys_at(kind, path[:-1]))}"
        case "missing":
            return f"The key '{key}' is missing."
        case "literal_error":
            options = [part.strip("'") for part in _listed(detail["ctx"]["expected"])]
            return f"'{key}' cannot be {_quoted(given)}.{suggestion(str(given), options)}"
        case "value_error":
            return str(detail["ctx"]["error"])
        case other if other in (*_EXPECTED, "forms") or detail["msg"].startswith(_SHOULD_BE):
            what = f"An entry of '{key}'" if path and isinstance(path[-1], int) else f"'{key}'"
            return f"{what} must be {_expected(detail)}, not {_quoted(given)}.{_hint(kind, detail)}"
    return f"'{key}': {detail['msg']}."


def _quoted(given: Any) -> str:
    """A list or an object is not quoted, since it may hold a password."""
    if isinstance(given, list | dict):
        return "a list" if isinstance(given, list) else "keys with values"
    return "empty" if given is None else shortened(given)


def _hint(kind: type[BaseModel], detail: ErrorDetails) -> str:
    if detail["type"] == "model_type":
        return f" Its keys are: {', '.join(_keys_at(kind, detail['loc']))}."
    if detail["type"] == "string_type" and isinstance(detail["input"], dict | bool):
        return " If it is meant as text, put it in double quotes."
    return ""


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


def _mended(kind: type[BaseModel], document: Document, unknown: list[KeyPath]) -> Document:
    """Without the unknown keys. One that resembles an unused key takes that key's name."""
    data, lines = copy.deepcopy(document.data), dict(document.lines)
    for path in unknown:
        holder, key = _holder(data, path[:-1]), str(path[-1])
        if key not in holder:
            continue
        value, meant = holder.pop(key), nearest(key, _keys_at(kind, path[:-1]))
        if meant and meant != key and meant not in holder:
            holder[meant] = value
            lines |= _moved(document, path, (*path[:-1], meant))
    return Document(document.file, data, lines)


def _holder(data: Any, path: KeyPath) -> dict[str, Any]:
    for part in path:
        if isinstance(data, list) and isinstance(part, int):
            data = data[part]
        elif isinstance(data, dict) and isinstance(part, str):
            data = data.get(part)
    return data if isinstance(data, dict) else {}


def _moved(document: Document, old: KeyPath, new: KeyPath) -> dict[KeyPath, int]:
    beneath = (path for path in document.lines if path[: len(old)] == old)
    return {(*new, *path[len(old) :]): document.lines[path] for path in beneath}
