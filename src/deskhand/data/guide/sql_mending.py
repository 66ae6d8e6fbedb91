"""Corrects the slips of a small model's SQL that need no judgment."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.figures import NUMBER_WORDS
from deskhand.core.periods import Period
from deskhand.core.scalars import ISO_DAY
from deskhand.core.words import stems, words
from deskhand.data.guide.schema_map import SchemaMap, join_condition, sql_name
from deskhand.data.guide.sql_examples import MADE_UP
from deskhand.data.sql.functions import is_aggregate
from deskhand.data.sql.names import exact, spelling

_DATE_PART = re.compile(
    r"\b(?:(?P<called>year|month|day)\(|extract\((?P<extracted>year|month|day) from "
    r"|strftime\('%(?P<code>(?-i:[Ymd]))', ?)(?P<value>[\w.\"]+)\)",
    re.IGNORECASE,
)
_DATE_PARTS = {"y": ("%Y", "YEAR"), "m": ("%m", "MONTH"), "d": ("%d", "DAY")}
_IN_EVERY_TABLE = ("id", "name", "title")
_A_NUMBER = rf"\d|\b({'|'.join(NUMBER_WORDS)})\b"
_A_NAME = re.compile(r"(?<=\w )[A-Z]\w+")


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
    _drop_copied_value(query, schema, request, period)
    _name_the_right_tables(query, schema)
    _join_what_is_used(query, schema)
    _test_counts_by_group(query, schema)
    _keep_rows_without_a_partner(query)
    return sql if query == written else schema.written(query)


def has_an_invented_key(schema: SchemaMap, request: str, sql: str) -> bool:
    """One that is the only filter cannot be dropped, and would show somebody else's records."""
    with suppress(QueryError):
        tests = schema.language.query(sql).find_all(exp.EQ)
        return any(_tests_an_invented_key(schema, request, test) for test in tests)
    return False


def _date_part(on_sqlite: bool, call: re.Match[str]) -> str:
    """It spells the year of a date as whichever database it knows best."""
    part, value = (call["called"] or call["extracted"] or call["code"]).lower(), call["value"]
    code, field = _DATE_PARTS[part[0]]
    if on_sqlite:
        return call[0] if call["code"] else f"CAST(strftime('{code}', {value}) AS INT)"
    return f"EXTRACT({field} FROM {value})"


def _drop_invented_keys(query: exp.Select, schema: SchemaMap, request: str) -> None:
    """It makes up a key beside a real filter, and for "my orders", which the gate has narrowed."""
    is_about_my_rows = not {"my", "mine"}.isdisjoint(words(request))
    has_a_real_filter = any(
        each.is_string for t in _tests_of(query) for each in t.iter_expressions()
    )
    if is_about_my_rows or has_a_real_filter:
        _drop_tests(query, partial(_tests_an_invented_key, schema, request))


def _tests_an_invented_key(schema: SchemaMap, request: str, test: exp.Expr) -> bool:
    if not (isinstance(test, exp.EQ) and test.right.is_int):
        return False
    return test.left.name.lower() in schema.key_names and not re.search(_A_NUMBER, request.lower())


def _drop_invented_end(query: exp.Select, period: Period | None) -> None:
    """It closes a period that the request leaves open, as its examples do."""
    if period is None or (period.first and period.last):
        return
    closing = (exp.GT, exp.GTE) if period.last else (exp.LT, exp.LTE)
    _drop_tests(
        query, lambda test: isinstance(test, closing) and bool(ISO_DAY.match(test.right.name))
    )


def _drop_copied_value(
    query: exp.Select, schema: SchemaMap, request: str, period: Period | None
) -> None:
    """It copies its examples' value. Where that stands for a name, all rows are no answer."""
    start, end = period.span if period else (0, 0)
    names = stems(" ".join(_A_NAME.findall(request[:start] + request[end:])))
    is_all_used = names <= schema.vocabulary | stems(query.sql())
    if is_all_used and MADE_UP.lower() not in words(request):
        _drop_tests(query, lambda test: isinstance(test, exp.EQ) and test.right.name == MADE_UP)


def _test_counts_by_group(query: exp.Select, schema: SchemaMap) -> None:
    """It tests a count or a sum in WHERE, where HAVING is meant."""

    def is_of_a_group(test: exp.Expr) -> bool:
        return any(is_aggregate(each) and each.parent_select is query for each in test.walk())

    tests = [test.copy() for test in _tests_of(query) if is_of_a_group(test)]
    shown = [
        each for each in query.expressions if isinstance(each, exp.Column) and not each.is_star
    ]
    if not tests or not shown:
        return
    if not query.args.get("group"):
        table = spelling(exact(shown[0].table), schema.views)
        key = [sql_name(table, each) for each in schema.views[table].shape.key] if table else []
        query.group_by(*key, *(each.copy() for each in shown), copy=False)
    _drop_tests(query, is_of_a_group)
    query.having(*tests, copy=False)


def _keep_rows_without_a_partner(query: exp.Select) -> None:
    """It looks for a missing key after an inner join, which has dropped those rows."""
    joins = query.args.get("joins") or []
    keys = {key.sql().lower() for join in joins for key in join.find_all(exp.Column)}
    tests = [test for test in _tests_of(query) if isinstance(test, exp.Is)]
    tests = [test for test in tests if not test.args.get("negate")]
    if any(isinstance(t.expression, exp.Null) and t.this.sql().lower() in keys for t in tests):
        for join in (each for each in joins if not each.side and each.args.get("on")):
            join.set("side", "LEFT")
            join.set("kind", None)


def _tests_of(query: exp.Select) -> list[exp.Expr]:
    if (where := query.args.get("where")) is None:
        return []
    return list(where.this.flatten()) if isinstance(where.this, exp.And) else [where.this]


def _drop_tests(query: exp.Select, is_invented: Callable[[exp.Expr], bool]) -> None:
    tests = _tests_of(query)
    kept = [test for test in tests if not is_invented(test)]
    if len(kept) < len(tests):
        query.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)


def _name_the_right_tables(query: exp.Select, schema: SchemaMap) -> None:
    """A column that its table lacks is that of the one table in the FROM clause which has it."""

    def has(table: str, column: exp.Column) -> bool:
        known = spelling(exact(table), schema.views)
        return bool(known and spelling(exact(column.name), schema.views[known].fields))

    if (present := _plain_tables(query, schema)) is None:
        return
    for column in query.find_all(exp.Column):
        holders = [table for table in present if has(table, column)]
        if column.table and not has(column.table, column) and len(holders) == 1:
            is_a_join_key = column.find_ancestor(exp.Join) is not None
            if not is_a_join_key and column.name.lower() not in _IN_EVERY_TABLE:
                column.set("table", exp.to_identifier(holders[0]))


def _plain_tables(query: exp.Select, schema: SchemaMap) -> list[str] | None:
    """None where there is an alias, a subquery or an unknown table."""
    tables = list(query.find_all(exp.Table))
    present = [spelling(exact(table.name), schema.views) for table in tables]
    is_nested = any(each is not query for each in query.find_all(exp.Select))
    if None in present or any(table.alias for table in tables) or is_nested:
        return None
    return [name for name in present if name]


def _join_what_is_used(query: exp.Select, schema: SchemaMap) -> None:
    """A column of a table that is not in the FROM clause gets the joins that lead there."""
    if (joined := _plain_tables(query, schema)) is None:
        return
    for column in list(query.find_all(exp.Column)):
        wanted = spelling(exact(column.table), schema.views)
        for table, link in (schema.route(joined, wanted) or ()) if wanted else ():
            query.join(sql_name(table), on=join_condition(link), copy=False)
            joined.append(table)
