"""Checks values against their declarations, and converts them to typed Python values."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.files import FILE, checked_reference
from deskhand.core.scalars import SCALARS
from deskhand.core.types import ANY, FieldInput, ForeignInput, Input, Inputs, open_to_callers
from deskhand.core.values import Json

MAX_LIST = 10_000
_MOST_MISTAKES = 10


def convert_all(inputs: Inputs, given: Any, within: str = "") -> Json:
    """Convert every value, fill in defaults, and name all that is wrong in one error."""
    if not isinstance(given, Mapping):
        what = f"'{within}'" if within else "The input"
        raise InputError(f"{what} must be an object, not {shortened(given)}.")
    prefix = f"{within}." if within else ""
    unknown = [name for name in given if name not in inputs]
    mistakes = [
        f"There is no input {shortened(prefix + str(name))}."
        + suggestion(str(name), open_to_callers(inputs))
        for name in unknown[:_MOST_MISTAKES]
    ]
    converted = {}
    for name, declared in inputs.items():
        try:
            if name in given or declared.has_default:
                converted[name] = convert(
                    declared, given.get(name, declared.default), prefix + name
                )
            elif declared.required:
                raise InputError(f"'{prefix}{name}' is required.")
        except InputError as error:
            mistakes.append(error.message)
    if mistakes:
        raise InputError(" ".join(mistakes[:_MOST_MISTAKES]))
    return converted


def convert_callers_part(inputs: Inputs, given: Mapping[str, Any]) -> Json:
    """Like `convert_all`, before the runtime has filled in `from` and `default_from`."""
    part = {
        name: declared
        for name, declared in open_to_callers(inputs).items()
        if name in given or not declared.default_from
    }
    return convert_all(part, given)


def convert(declared: Input, value: Any, name: str) -> Any:
    if isinstance(declared, ForeignInput) and declared.type == ANY:
        return value
    if isinstance(declared, FieldInput) and isinstance(value, str) and not value.strip():
        return None
    if value is None:
        if declared.required:
            raise InputError(f"'{name}' is required, so it cannot be null.")
        return None
    if declared.is_list:
        return _convert_list(declared, value, name)
    if declared.lookup and isinstance(value, str):
        return _name_to_look_up(value, name)
    if declared.type == FILE:
        is_key = declared.table and isinstance(value, str | int) and not isinstance(value, bool)
        return value if is_key else checked_reference(value, name)
    if declared.type in SCALARS:
        return _within_limits(declared, _read(declared.type, value, name), name)
    if declared.fields is None and isinstance(value, Mapping):
        return dict(value)
    return convert_all(declared.fields or {}, value, name)


def _name_to_look_up(value: str, name: str) -> str:
    if not value.strip():
        raise InputError(f"'{name}' is empty. Give a name or a key.")
    return str(_read("string", value, name))


def _convert_list(declared: Input, value: Any, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"'{name}' must be a list, not {shortened(value)}.")
    if len(value) > MAX_LIST:
        raise InputError(f"'{name}' has {len(value):,} entries; the limit is {MAX_LIST:,}.")
    entry = declared.entry
    return [convert(entry, item, f"{name}[{index}]") for index, item in enumerate(value)]


def _read(type_name: str, value: Any, name: str) -> Any:
    scalar = SCALARS[type_name]
    try:
        return scalar.read(value)
    except ValueError:
        raise InputError(f"'{name}' must be {scalar.expected}, not {shortened(value)}.") from None


def _within_limits(declared: Input, value: Any, name: str) -> Any:
    if declared.options is not None:
        value = _chosen_option(declared, value, name)
    is_text = declared.type == "string"
    bound_type, unit = ("integer", " characters") if is_text else (declared.type, "")
    size = len(value) if is_text else _comparable(value)
    if declared.min is not None and size < _comparable(_read(bound_type, declared.min, "min")):
        raise InputError(f"'{name}' must be at least {declared.min}{unit}, not {size}.")
    if declared.max is not None and size > _comparable(_read(bound_type, declared.max, "max")):
        raise InputError(f"'{name}' must be at most {declared.max}{unit}, not {size}.")
    return value


def _comparable(value: Any) -> Any:
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value


def _chosen_option(declared: Input, value: Any, name: str) -> Any:
    options = [_read(declared.type, option, "options") for option in declared.options or ()]
    if value in options:
        return value
    for option in options:
        if str(option).casefold() == str(value).strip().casefold():
            return option
    listed = ", ".join(str(option) for option in options)
    raise InputError(f"'{name}' must be one of {listed}, not {shortened(value)}.")
