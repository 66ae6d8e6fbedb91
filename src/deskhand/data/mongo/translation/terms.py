"""A translated expression, and the building blocks of one.

These give NULL for a value of the wrong type, where MongoDB's own operators would fail.
"""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import Any, Final

from sqlglot import exp

from deskhand.core.errors import QueryError, shortened
from deskhand.core.values import Json
from deskhand.data.mongo.collection import Field
from deskhand.data.mongo.values import to_bson

VARIES: Final = object()
TEST = "test"
"""The type of what is sure to be true, false or NULL, unlike a stored boolean."""
_TYPES: tuple[tuple[Any, str], ...] = (
    (bool, "boolean"), (int, "integer"), ((float, Decimal), "decimal"), (str, "string"),
    (datetime, "datetime"), (date, "date"),
)  # fmt: skip


@dataclass(frozen=True)
class Term:
    code: Any
    """An aggregation expression."""
    type: str | None = None
    constant: Any = VARIES
    is_written: bool = False
    """Whether it is a literal or a bound value. As in SQL, such text takes the other's type."""
    path: str | None = None
    """The stored field that it is."""
    field: Field | None = None
    hint: Json | None = None
    """Of a test: a filter that all its rows pass, and that an index can answer."""
    hint_is_enough: bool = False

    @property
    def is_constant(self) -> bool:
        return self.constant is not VARIES

    def at(self, code: str) -> "Term":
        """The same value, where a stage has moved it."""
        return Term(code, self.type, field=self.field)


def constant(value: Any, zone: tzinfo) -> Term:
    type_name = next((name for kind, name in _TYPES if isinstance(value, kind)), None)
    return Term({"$literal": to_bson(value, zone)}, type_name, value, is_written=True)


def untranslatable(what: exp.Expr | str, advice: str = "") -> QueryError:
    text = what if isinstance(what, str) else shortened(what.sql(dialect="postgres"), 80)
    return QueryError(f"MongoDB cannot run this SQL: {text}. {advice}".strip(), code="sql_refused")


def let(body: Any, **names: Any) -> Json:
    return {"$let": {"vars": names, "in": body}}


def when(test: Any, then: Any, otherwise: Any = None) -> Json:
    return {"$cond": [test, then, otherwise]}


def or_null(code: Any) -> Json:
    """A missing field is NULL."""
    return {"$ifNull": [code, None]}


def is_null(code: Any) -> Json:
    return {"$eq": [or_null(code), None]}


def has_type(code: Any, *types: str) -> Json:
    return {"$in": [{"$type": [code]}, list(types)]}


def converted(code: Any, to: str) -> Json:
    return {"$convert": {"input": code, "to": to, "onError": None, "onNull": None}}


def number(term: Term) -> Json:
    """A decimal, so that no sum drifts and no product overflows."""
    return converted(term.code, "decimal")


def text(term: Term) -> Json:
    return let(
        when(has_type("$$a", "object", "array"), None, converted("$$a", "string")), a=term.code
    )


def instant(term: Term, zone: tzinfo) -> Json:
    local = {"dateString": "$$a", "timezone": str(zone), "onError": converted("$$a", "date")}
    of_text = when(has_type("$$a", "string"), {"$dateFromString": local})
    return let(when(has_type("$$a", "date"), "$$a", of_text), a=term.code)


def array(code: Any) -> Json:
    return let(when({"$isArray": ["$$a"]}, "$$a"), a=code)


def unless_null(body: Any, **names: Any) -> Json:
    return let(when({"$or": [is_null(f"$${name}") for name in names]}, None, body), **names)
