"""Tests with SQL's three answers: true, false and NULL.

A test of a missing field, of an array or of values of different types is NULL. MongoDB's own
would pass `{rep: {$ne: 3}}` for a document without a rep, and `{rep: 3}` for `[3, 4]`.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Any

from deskhand.core.errors import InputError
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json
from deskhand.data.mongo.translation.terms import (
    TEST,
    Term,
    array,
    has_type,
    is_null,
    let,
    number,
    text,
    untranslatable,
    when,
)
from deskhand.data.mongo.values import as_double, bson_type, decimal128, readings, to_bson

UNKNOWN = Term({"$literal": None}, TEST)
_MIRRORED = {"$gt": "$lt", "$gte": "$lte", "$lt": "$gt", "$lte": "$gte"}
_TYPES_OF = {"number": ["int", "long", "decimal"], "uuid": ["binData"]}


def truth(term: Term) -> Any:
    if term.type == TEST and not isinstance(term.code, str):
        return term.code
    return let(when(has_type("$$a", "bool"), "$$a"), a=term.code)


def as_filter(test: Term) -> Json:
    if test.hint is None:
        return {"$expr": truth(test)}
    return test.hint if test.hint_is_enough else {"$and": [test.hint, {"$expr": truth(test)}]}


def negated(test: Term) -> Term:
    return Term(let(when(is_null("$$a"), None, {"$not": ["$$a"]}), a=truth(test)), TEST)


def all_of(tests: Sequence[Term]) -> Term:
    hints = [each.hint for each in tests if each.hint]
    return Term(
        settled_by(False, [truth(each) for each in tests]),
        TEST,
        hint={"$and": hints} if hints else None,
        hint_is_enough=all(each.hint_is_enough for each in tests),
    )


def any_of(tests: Sequence[Term]) -> Term:
    hints = [each.hint for each in tests]
    return Term(
        settled_by(True, [truth(each) for each in tests]),
        TEST,
        hint={"$or": hints} if all(hints) else None,
        hint_is_enough=all(each.hint_is_enough for each in tests),
    )


def settled_by(answer: bool, answers: Any) -> Json:
    """One true settles an OR, and one false an AND."""
    otherwise = when({"$in": [None, "$$a"]}, None, not answer)
    return let(when({"$in": [answer, "$$a"]}, answer, otherwise), a=answers)


def compared(operator: str, left: Term, right: Term, zone: tzinfo) -> Term:
    if left.is_constant and (not right.is_constant or isinstance(left.constant, str)):
        operator, left, right = _MIRRORED.get(operator, operator), right, left
    if not right.is_constant or isinstance(right.constant, dict | list):
        return _compared_as_found(operator, left, right)
    if operator == "$eq":
        return among(left, [right], zone)
    forms = _forms(right, zone)
    code = _by_type(left, {kind: {operator: ["$$a", {"$literal": v}]} for kind, v in forms.items()})
    if left.path is None or operator == "$ne" or not forms:
        return Term(code, TEST)
    ways = [{left.path: {operator: each}} for each in _each_once(forms.values())]
    return Term(code, TEST, hint={"$or": ways})


def among(left: Term, constants: Sequence[Term], zone: tzinfo) -> Term:
    if not constants:
        return Term({"$literal": False}, TEST, hint={"$expr": False}, hint_is_enough=True)
    by_kind: dict[str, list[Any]] = {}
    for each in constants:
        for kind, value in _forms(each, zone).items():
            by_kind.setdefault(kind, []).append(value)
    if_absent = None if any(each.constant is None for each in constants) else False
    tests = {
        kind: when({"$in": ["$$a", {"$literal": values}]}, True, if_absent)
        for kind, values in by_kind.items()
    }
    if left.path is None:
        return Term(_by_type(left, tests), TEST)
    listed = _each_once(value for values in by_kind.values() for value in values)
    hint = {left.path: {"$in": listed, "$not": {"$type": "array"}}}
    return Term(_by_type(left, tests), TEST, hint=hint, hint_is_enough="." not in left.path)


def compared_with_any(operator: str, left: Term, entries: Term, zone: tzinfo) -> Term:
    each = compared(operator, left, Term("$$entry"), zone).code
    answers = {"$map": {"input": {"$ifNull": ["$$list", []]}, "as": "entry", "in": each}}
    code = let(when(is_null("$$list"), None, settled_by(True, answers)), list=array(entries.code))
    if operator != "$eq" or not left.is_constant or entries.path is None:
        return Term(code, TEST)
    return Term(code, TEST, hint={entries.path: {"$in": list(_forms(left, zone).values())}})


def like(subject: Term, pattern: Term, escape: str, *, any_case: bool) -> Term:
    if not pattern.is_constant:
        raise untranslatable("LIKE with a pattern that is stored", "Use a literal or an input.")
    if pattern.constant is None:
        return UNKNOWN
    pieces = [""]
    escaped = f"{re.escape(escape)}.|" if escape else ""
    for piece in re.findall(f"{escaped}.", str(pattern.constant), re.DOTALL):
        if piece == "%":
            pieces.append("")
        else:
            pieces[-1] += "." if piece == "_" else re.escape(piece[-1])
    # Each inner piece takes its first place for good, so that no pattern can backtrack for long.
    inner = "".join(f"(?>.*?{piece})" for piece in pieces[1:-1] if piece)
    regex = rf"\A{pieces[0]}{inner}" + (f".*{pieces[-1]}" if len(pieces) > 1 else "") + r"\z"
    match = {"input": "$$a", "regex": {"$literal": regex}, "options": "si" if any_case else "s"}
    return Term(let(when(is_null("$$a"), None, {"$regexMatch": match}), a=text(subject)), TEST)


def _compared_as_found(operator: str, left: Term, right: Term) -> Term:
    sides = ["$$a", "$$b"]
    # What was worked out is a decimal, which equals no double such as 0.1.
    is_computed = any(not isinstance(each.code, str) for each in (left, right))
    numbers = [number(Term(each)) for each in sides] if is_computed else sides
    are_numbers = {"$and": [{"$isNumber": each} for each in sides]}
    are_alike = {"$and": [{"$eq": [{"$type": each} for each in sides]}, {"$not": [is_null("$$a")]}]}
    body = when(are_numbers, {operator: numbers}, when(are_alike, {operator: sides}))
    own, other = (left, right) if left.path else (right, left)
    is_a_join = operator == "$eq" and own.path and str(other.code).startswith("$$")
    hint = {"$expr": {"$eq": [own.code, other.code]}} if is_a_join else None
    return Term(let(body, a=left.code, b=right.code), TEST, hint=hint)


def _by_type(subject: Term, tests: Json) -> Any:
    branches = [
        {"case": has_type("$$a", *_TYPES_OF.get(kind, [kind])), "then": test}
        for kind, test in tests.items()
    ]
    if not branches:
        return UNKNOWN.code
    return let({"$switch": {"branches": branches, "default": None}}, a=subject.code)


def _forms(term: Term, zone: tzinfo) -> Json:
    """A constant as each type of stored value meets it. So no test depends on the sample."""
    value = term.constant
    if value is None:
        return {}
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _forms_of_number(value)
    stored = to_bson(value, zone)
    forms = {bson_type(stored): stored}
    if term.is_written and isinstance(value, str):
        forms |= {"string": str(value)} | readings(value, zone)
        with suppress(ValueError, InputError):
            forms |= _forms_of_number(SCALARS["decimal"].read(value))
        if value.lower() in ("true", "false"):
            forms["bool"] = value.lower() == "true"
    elif term.is_written and isinstance(value, date) and not isinstance(value, datetime):
        forms["string"] = value.isoformat()
    return forms


def _forms_of_number(value: int | float | Decimal) -> Json:
    exact = Decimal(repr(value)) if isinstance(value, float) else Decimal(value)
    if exact.is_finite() and exact == exact.to_integral_value():
        whole = int(exact) if abs(exact) < 2**63 else decimal128(exact)
        return {"number": whole, "double": value if isinstance(value, float) else whole}
    double = as_double(exact)
    return {"number": decimal128(exact), "double": decimal128(exact) if double is None else double}


def _each_once(values: Iterable[Any]) -> list[Any]:
    return list({repr(each): each for each in values}.values())
