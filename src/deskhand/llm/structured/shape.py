"""The shape of a reply, from the declared outputs: as a schema, and in words."""

from collections.abc import Iterator
from typing import Any

from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.types import OBJECT, Input, Inputs
from deskhand.core.values import Json, plain, to_text
from deskhand.llm.schemas import object_of

_BOUNDS = ("format", "minimum", "maximum", "minLength", "maxLength")
_LITERALS = ("const", "default", "enum")
_IN_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "decimal": "a number",
    "boolean": "true or false",
    "date": "a date as YYYY-MM-DD",
    "datetime": "a time as YYYY-MM-DDTHH:MM:SS",
}


def may_be_null(declared: Input) -> bool:
    return not declared.required or declared.has_default


def reply_schema(outputs: Inputs) -> Json:
    """A strict provider wants every key required, so an optional one may be null instead.

    `min` and `max` are left out: under a grammar they would cut a sentence or a number short, and
    the rest would pass as the answer. So is a date's format, which turns a model's "28 February"
    into the year 2820.
    """
    return object_of({name: _property(each) for name, each in outputs.items()})


def without_bounds(schema: Any) -> Any:
    """Any schema, less what `reply_schema` leaves out."""
    if isinstance(schema, list):
        return [without_bounds(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: part if key in _LITERALS else without_bounds(part)
        for key, part in schema.items()
        if key not in _BOUNDS or isinstance(part, dict)
    }


def in_words(outputs: Inputs) -> str:
    return "\n".join(["Reply with one JSON object and nothing else. Its keys:", *_lines(outputs)])


def check_outputs(outputs: Inputs, is_enforced: bool, report: Report) -> None:
    """`outputs` has its named types expanded."""
    for name, each in outputs.items():
        at = report.at(name)
        if each.base_type == FILE or each.lookup or each.from_ or each.default_from:
            at.error(f"A model writes '{name}', so it is no file, and has no `lookup` or `from`.")
        elif each.base_type == OBJECT and not each.fields and is_enforced:
            at.error(f"Give '{name}' its `fields`: a strict provider would leave it empty.")
        check_outputs(each.fields or {}, is_enforced, at.at("fields"))


def _property(declared: Input) -> Json:
    schema = _value(declared)
    return {"anyOf": [schema, {"type": "null"}]} if may_be_null(declared) else schema


def _value(declared: Input) -> Json:
    if declared.is_list:
        return {"type": "array", "items": _value(declared.entry)}
    if declared.type not in SCALARS:
        return reply_schema(declared.fields or {})
    schema = {"type": SCALARS[declared.type].schema["type"]}
    return schema | {"enum": _options(declared)} if declared.options else schema


def _options(declared: Input) -> list[object]:
    return [plain(SCALARS[declared.type].read(each)) for each in declared.options or ()]


def _lines(fields: Inputs, indent: str = "") -> Iterator[str]:
    for name, each in fields.items():
        what = described(each) + (", or null" if may_be_null(each) else "")
        yield f"{indent}- {to_text(name)}: {what}. {' '.join(each.description.split())}".rstrip()
        yield from _lines(each.fields or {}, indent + "  ")


def described(declared: Input) -> str:
    if declared.is_list:
        return f"a list, each entry {described(declared.entry)}"
    if declared.options:
        return f"one of {', '.join(map(to_text, _options(declared)))}"
    unit = " characters" if declared.type == "string" else ""
    limits = {"at least": declared.min, "at most": declared.max}
    said = [f"{words} {limit}{unit}" for words, limit in limits.items() if limit is not None]
    return ", ".join([_IN_WORDS.get(declared.type, "an object with the keys below"), *said])
