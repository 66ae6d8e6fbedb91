"""Corrects the slips of a small model's SQL that need no judgment."""

import re
from collections.abc import Callable
from functools import partial

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.periods import Period
from deskhand.core.words import words
from deskhand.data.guide.schema_map import SchemaMap, join_condition, sql_name
from deskhand.data.sql.names import exact, spelling

_DATE_PART = re.compile(
    r"\b(?:(?P<called>year|month|day)\(|extract\((?P<extracted>year|month|day) from "
    r"|strftime\('%(?P<code>(?-i:[Ymd]))', ?)(?P<value>[\w.\"]+)\)",
    re.IGNORECASE,
)
_DATE_PARTS = {"y": ("%Y", "YEAR"), "m": ("%m", "MONTH"), "d": ("%d", "DAY")}
_WITHOUT_QUOTES = {"SQLite": "sqlite", "PostgreSQL": "postgres"}
_A_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_A_NUMBER = (
    r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty)\b"
)


def mended(schema: SchemaMap, request: str, period: Period | None, sql: str) -> str:
    """What cannot be read is passed on as it is, for the gate to say what is wrong."""
    sql = _DATE_PART.sub(partial(_date_part, schema.language.loosely_typed), sql)
    try:
        query = schema.language.query(sql)
    except QueryError:
        return sql
    if not isinstance(query, exp.Select) or query.args.get("with_"):
        return sql
    written = query.copy()
    _drop_invented_keys(query, schema, request)
    _drop_invented_end(query, period)
    _join_what_is_used(query, schema)
    dialect = _WITHOUT_QUOTES.get(schema.language.title) or schema.language.dialect
    return sql if query == written else query.sql(dialect)


def _date_part(on_sqlite: bool, call: re.Match[str]) -> str:
    """It spells the year of a date as whichever database it knows best."""
    part, value = (call["called"] or call["extracted"] or call["code"]).lower(), call["value"]
    code, field = _DATE_PARTS[part[0]]
    if on_sqlite:
        return call[0] if call["code"] else f"CAST(strftime('{code}', {value}) AS INT)"
    return f"EXTRACT({field} FROM {value})"


def _drop_invented_keys(query: exp.Select, schema: SchemaMap, request: str) -> None:
    """For "my orders" it makes up a key. The gate has narrowed the rows to the user's already."""
    if {"my", "mine"}.isdisjoint(words(request)) or re.search(_A_NUMBER, request.lower()):
        return
    keys = {link.column.lower() for link in schema.links}
    keys |= {key.lower() for view in schema.views.values() for key in view.shape.key}
    _drop_tests(
        query,
        lambda test: (
            isinstance(test, exp.EQ) and test.right.is_int and test.left.name.lower() in keys
        ),
    )


def _drop_invented_end(query: exp.Select, period: Period | None) -> None:
    """It closes a period that the request leaves open, as its examples do."""
    if period is None or (period.first and period.last):
        return
    closing = (exp.GT, exp.GTE) if period.last else (exp.LT, exp.LTE)
    _drop_tests(
        query, lambda test: isinstance(test, closing) and bool(_A_DAY.match(test.right.name))
    )


def _drop_tests(query: exp.Select, is_invented: Callable[[exp.Expr], bool]) -> None:
    if (where := query.args.get("where")) is None:
        return
    tests = list(where.this.flatten()) if isinstance(where.this, exp.And) else [where.this]
    kept = [test for test in tests if not is_invented(test)]
    if len(kept) < len(tests):
        query.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)


def _join_what_is_used(query: exp.Select, schema: SchemaMap) -> None:
    """A column of a table that is not in the FROM clause gets the joins that lead there."""
    tables = list(query.find_all(exp.Table))
    present = [spelling(exact(table.name), schema.views) for table in tables]
    if None in present or any(table.alias for table in tables) or query.find(exp.Subquery):
        return
    joined = [name for name in present if name]
    for column in list(query.find_all(exp.Column)):
        wanted = spelling(exact(column.table), schema.views)
        for table, link in (schema.route(joined, wanted) or ()) if wanted else ():
            query.join(sql_name(table), on=join_condition(link), copy=False)
            joined.append(table)
