"""Checks an aggregation expression, and binds its values as literals."""

from collections.abc import Mapping
from typing import Any

from deskhand.core.errors import QueryError, shortened
from deskhand.core.templates import lone_placeholder, placeholders
from deskhand.data.mongo.native.allowed import EXPRESSIONS, SYSTEM_VARIABLES, insist_on
from deskhand.data.mongo.native.values import Values, fixed, is_typed
from deskhand.data.mongo.values import to_bson

_TAKE_A_FIELD = ("$getField", "$setField", "$unsetField")
_TAKE_A_PATTERN = ("$regexMatch", "$regexFind", "$regexFindAll")


def expression(written: Any, values: Values) -> Any:
    if is_typed(written) or (isinstance(written, str) and placeholders(written)):
        return _literal(written, values)
    if isinstance(written, Mapping):
        return {str(fixed(key)): _argument(str(key), part, values) for key, part in written.items()}
    if isinstance(written, list | tuple):
        return [expression(part, values) for part in written]
    if isinstance(written, str) and written.startswith("$$") and written[2:3].isupper():
        insist_on(written[2:].partition(".")[0], SYSTEM_VARIABLES, "variable")
    return written if isinstance(written, str) else to_bson(written, values.zone)


def _literal(template: Any, values: Values) -> Any:
    is_a_path = isinstance(template, str) and template[0] == "$" and template[1] != "{"
    if is_a_path and not lone_placeholder(template):
        raise QueryError(f"A field's name cannot come from a value, as in {shortened(template)}.")
    return {"$literal": values.of(template)}


def _argument(key: str, written: Any, values: Values) -> Any:
    if key == "$literal":
        return values.of(written)
    if key.startswith("$"):
        insist_on(key, EXPRESSIONS, "operator")
    if key in _TAKE_A_FIELD:
        fixed(written.get("field") if isinstance(written, Mapping) else written)
    if key in _TAKE_A_PATTERN and isinstance(written, Mapping):
        if isinstance(pattern := written.get("regex"), str) and placeholders(pattern):
            others = expression({k: v for k, v in written.items() if k != "regex"}, values)
            return others | {"regex": {"$literal": values.pattern(pattern)}}
        fixed(pattern, "A regular expression")
    return expression(written, values)
