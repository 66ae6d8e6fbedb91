"""SQL's functions, arithmetic and casts."""

import re
from collections.abc import Callable, Sequence
from datetime import tzinfo
from decimal import Decimal
from typing import Any

from deskhand.core.errors import QueryError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.data.mongo.translation.logic import compared, truth
from deskhand.data.mongo.translation.terms import (
    Term,
    array,
    constant,
    converted,
    has_type,
    instant,
    is_null,
    let,
    number,
    or_null,
    text,
    unless_null,
    untranslatable,
    when,
)
from deskhand.data.mongo.values import decimal128, to_bson

_UNITS = ("year", "quarter", "month", "week", "day", "hour", "minute", "second")
_PARTS = {
    "year": "$year", "month": "$month", "day": "$dayOfMonth", "hour": "$hour", "minute": "$minute",
    "second": "$second", "week": "$isoWeek", "isodow": "$isoDayOfWeek", "doy": "$dayOfYear",
}  # fmt: skip
_SPAN = re.compile(rf"([+-]?\d{{1,9}})\s*({'|'.join(_UNITS)})s?\s*", re.IGNORECASE)
_MOMENTS = ("date", "datetime")
_LONGEST_TEXT = 2**31 - 1
# MongoDB works out what is constant beforehand, even in a branch that is never taken.
_LENGTH = {"$strLenCP": {"$ifNull": ["$$a", ""]}}


def arithmetic(operator: str, left: Term, right: Term, zone: tzinfo) -> Term:
    if left.type in _MOMENTS or right.type in _MOMENTS:
        return _with_days(operator, left, right, zone)
    is_whole = left.type == right.type == "integer" and operator != "$divide"
    code: Any = {operator: [number(left), number(right)]}
    if operator in ("$divide", "$mod"):
        code = {operator: [number(left), let(when({"$ne": ["$$a", 0]}, "$$a"), a=number(right))]}
    return Term(code, "integer" if is_whole else "decimal")


def shifted(start: Term, span: str, sign: int, zone: tzinfo) -> Term:
    """`span` is an interval's text, such as `1 month 2 days`."""
    if not span.strip() or _SPAN.sub("", span.strip()):
        raise untranslatable(f"INTERVAL {shortened(span)}", "Write it as in '30 days'.")
    code = instant(start, zone)
    for amount, unit in _SPAN.findall(span):
        code = _added(code, unit.lower(), sign * int(amount), zone)
    return Term(code, "datetime")


def joined(parts: Sequence[Term], zone: tzinfo) -> Term:
    if all(each.constant is None or isinstance(each.constant, str) for each in parts):
        pieces = [each.constant for each in parts]
        return constant(None if None in pieces else "".join(pieces), zone)
    return Term({"$concat": [text(each) for each in parts]}, "string")


def cast(term: Term, type_name: str, zone: tzinfo) -> Term:
    if term.is_written and isinstance(term.constant, str):
        try:
            return constant(SCALARS[type_name].read(term.constant), zone)
        except ValueError:
            expected = SCALARS[type_name].expected
            raise QueryError(f"{shortened(term.constant)} is not {expected}.") from None
    if type_name == "string" and term.type == "date":
        day = {"date": instant(term, zone), "format": "%Y-%m-%d", "timezone": str(zone)}
        return Term({"$dateToString": day}, "string")
    # A write casts what it works out for an object or an array, to carry it as other products must.
    is_a_whole = has_type("$$a", "object", "array")
    codes: dict[str, Callable[[], Any]] = {
        "string": lambda: let(when(is_a_whole, "$$a", text(Term("$$a"))), a=term.code),
        "integer": lambda: converted(_round(zone, term).code, "long"),
        "decimal": lambda: number(term),
        "boolean": lambda: truth(term),
        "date": lambda: _truncated(term, "day", zone),
        "datetime": lambda: instant(term, zone),
    }
    return Term(codes[type_name](), type_name)


def date_part(zone: tzinfo, part: Term, of: Term) -> Term:
    moment = {"date": instant(of, zone), "timezone": str(zone)}
    match _word(part, [*_PARTS, "quarter", "dow"]):
        case "quarter":
            return Term({"$ceil": {"$divide": [{"$month": moment}, 3]}}, "integer")
        case "dow":
            return Term({"$subtract": [{"$dayOfWeek": moment}, 1]}, "integer")
        case name:
            return Term({_PARTS[name]: moment}, "integer")


def common_type(terms: Sequence[Term]) -> str | None:
    types = {each.type for each in terms if each.constant is not None}
    if types == {"integer", "decimal"}:
        return "decimal"
    return types.pop() if len(types) == 1 else None


def _with_days(operator: str, left: Term, right: Term, zone: tzinfo) -> Term:
    if operator == "$subtract" and left.type == right.type == "date":
        span = {"startDate": instant(right, zone), "endDate": instant(left, zone), "unit": "day"}
        return Term({"$dateDiff": span | {"timezone": str(zone)}}, "integer")
    if operator not in ("$add", "$subtract") or left.type != "date" or right.type in _MOMENTS:
        raise untranslatable(
            "this arithmetic on a time", "Add an INTERVAL to it, or whole days to a date(...)."
        )
    days = {"$multiply": [converted(right.code, "int"), 1 if operator == "$add" else -1]}
    return Term(_added(instant(left, zone), "day", days, zone), "date")


def _added(start: Any, unit: str, amount: Any, zone: tzinfo) -> Any:
    return {"$dateAdd": {"startDate": start, "unit": unit, "amount": amount, "timezone": str(zone)}}


def _truncated(term: Term, unit: str, zone: tzinfo) -> Any:
    settings = {"unit": unit, "timezone": str(zone), "startOfWeek": "monday"}
    return {"$dateTrunc": {"date": instant(term, zone)} | settings}


def _word(term: Term, known: Sequence[str]) -> str:
    if not isinstance(term.constant, str) or term.constant.lower() not in known:
        raise untranslatable("this part of a date", f"Choose from: {', '.join(known)}.")
    return term.constant.lower()


def _fixed(term: Term | None, kind: type, otherwise: Any = None) -> Any:
    if term is None or term.constant is None:
        return otherwise
    if not isinstance(term.constant, kind):
        raise untranslatable("a function with such arguments", "Give a literal or an input there.")
    return term.constant


def _cased(operator: str, change: Callable[[bytes], bytes]) -> Callable[..., Term]:
    def translate(zone: tzinfo, term: Term) -> Term:
        if isinstance(term.constant, str):
            # MongoDB changes only the letters of English, and both sides of a test must agree.
            return constant(change(term.constant.encode()).decode(), zone)
        return Term(unless_null({operator: "$$a"}, a=text(term)), "string")

    return translate


def _trimmed(operator: str) -> Callable[..., Term]:
    def translate(zone: tzinfo, term: Term, characters: Term | None = None) -> Term:
        chars = text(characters) if characters else " "
        return Term({operator: {"input": text(term), "chars": chars}}, "string")

    return translate


def _numeric(operator: str, type_name: str | None = None) -> Callable[..., Term]:
    return lambda zone, term: Term({operator: number(term)}, type_name or term.type)


def _extreme(operator: str) -> Callable[..., Term]:
    def translate(zone: tzinfo, first: Term, second: Term, *more: Term) -> Term:
        terms = [first, second, *more]
        return Term({operator: [each.code for each in terms]}, common_type(terms))

    return translate


def _round(zone: tzinfo, term: Term, places: Term | None = None) -> Term:
    """A half goes away from zero. MongoDB's `$round` would take it to the even digit."""
    digits = max(-19, min(_fixed(places, int, 0), 33))
    half = decimal128(Decimal(5).scaleb(-digits - 1))
    moved = when({"$lt": ["$$a", 0]}, {"$subtract": ["$$a", half]}, {"$add": ["$$a", half]})
    return Term(let({"$trunc": [moved, digits]}, a=number(term)), "decimal")


def _coalesce(zone: tzinfo, first: Term, *others: Term) -> Term:
    terms = [each for each in (first, *others) if each.constant is not None] or [first]
    if terms[0].is_constant:
        return terms[0]
    like = terms[0].field
    codes = [
        {"$literal": to_bson(t.constant, zone, like)} if t.is_written else t.code for t in terms
    ]
    return Term({"$ifNull": [*codes, None]}, common_type(terms))


def _nullif(zone: tzinfo, term: Term, other: Term) -> Term:
    return Term(when(compared("$eq", term, other, zone).code, None, term.code), term.type)


def _substr(zone: tzinfo, term: Term, start: Term, length: Term | None = None) -> Term:
    first = _fixed(start, int, 1) - 1
    end = _LONGEST_TEXT if length is None else first + _fixed(length, int, 0)
    first, end = (max(0, min(each, _LONGEST_TEXT)) for each in (first, end))
    part = {"$substrCP": ["$$a", first, max(end - first, 0)]}
    return Term(unless_null(part, a=text(term)), "string")


def _replace(zone: tzinfo, term: Term, old: Term, new: Term) -> Term:
    parts = {"input": text(term), "find": text(old), "replacement": text(new)}
    return Term({"$replaceAll": parts}, "string")


def _translate(zone: tzinfo, term: Term, old: Term, new: Term) -> Term:
    letters, others = (list(_fixed(each, str, "")) for each in (old, new))
    place = {"$indexOfArray": [{"$literal": letters}, "$$b"]}
    swapped = {"$ifNull": [{"$arrayElemAt": [{"$literal": others}, place]}, ""]}
    letter = let(when({"$lt": [place, 0]}, "$$b", swapped), b={"$substrCP": ["$$a", "$$this", 1]})
    walk = {"input": {"$range": [0, _LENGTH]}, "initialValue": ""}
    whole = {"$reduce": walk | {"in": {"$concat": ["$$value", letter]}}}
    return Term(unless_null(whole, a=text(term)), "string")


def _concat(zone: tzinfo, *parts: Term) -> Term:
    return Term({"$concat": [{"$ifNull": [text(each), ""]} for each in parts]}, "string")


def _entry_of(entries: Term, entry: Term, zone: tzinfo) -> Any:
    like = entries.field.entry if entries.field else None
    return {"$literal": to_bson(entry.constant, zone, like)} if entry.is_written else entry.code


def _array_append(zone: tzinfo, entries: Term, entry: Term) -> Term:
    before = let(when(is_null("$$b"), [], array("$$b")), b=entries.code)
    added = [or_null(_entry_of(entries, entry, zone))]
    return Term({"$concatArrays": [before, added]}, field=entries.field)


def _array_remove(zone: tzinfo, entries: Term, entry: Term) -> Term:
    differs = {"$ne": ["$$this", or_null(_entry_of(entries, entry, zone))]}
    return Term({"$filter": {"input": array(entries.code), "cond": differs}}, field=entries.field)


FUNCTIONS: dict[str, Callable[..., Term]] = {
    "lower": _cased("$toLower", bytes.lower),
    "upper": _cased("$toUpper", bytes.upper),
    "trim": _trimmed("$trim"),
    "ltrim": _trimmed("$ltrim"),
    "rtrim": _trimmed("$rtrim"),
    "length": lambda zone, term: Term(unless_null(_LENGTH, a=text(term)), "integer"),
    "substr": _substr,
    "substring": _substr,
    "replace": _replace,
    "translate": _translate,
    "concat": _concat,
    "abs": _numeric("$abs"),
    "floor": _numeric("$floor", "integer"),
    "ceil": _numeric("$ceil", "integer"),
    "ceiling": _numeric("$ceil", "integer"),
    "round": _round,
    "greatest": _extreme("$max"),
    "least": _extreme("$min"),
    "coalesce": _coalesce,
    "nullif": _nullif,
    "now": lambda zone: Term("$$NOW", "datetime"),
    "date": lambda zone, term: cast(term, "date", zone),
    "date_part": date_part,
    "date_trunc": lambda zone, unit, of: Term(
        _truncated(of, _word(unit, _UNITS), zone), "datetime"
    ),
    "cardinality": lambda zone, of: Term(
        unless_null({"$size": {"$ifNull": ["$$a", []]}}, a=array(of.code)), "integer"
    ),
    "array_append": _array_append,
    "array_remove": _array_remove,
}
