"""Spells names in SQL, with quotes only where the gate's parser needs them."""

from collections.abc import Iterable
from functools import cache

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.data.sql.language import Language, bound_names
from deskhand.data.sql.quoting import in_quotes


def sql_name(language: Language, name: str, among: Iterable[str] = ()) -> str:
    has_a_twin = any(other != name and other.lower() == name.lower() for other in among)
    if name.isascii() and name.isidentifier() and not has_a_twin and _stands_bare(language, name):
        return name
    return in_quotes(name)


@cache
def _stands_bare(language: Language, name: str) -> bool:
    try:
        query = language.query(
            f"SELECT {name}, {name}.{name} FROM {name} JOIN {name} ON {name} = 1 "
            f"GROUP BY {name} ORDER BY {name} DESC"
        )
    except QueryError:
        return False
    return [each.name for each in query.find_all(exp.Column, exp.Table)] == [name] * 7


@cache
def can_be_bound(language: Language, name: str) -> bool:
    try:
        return bound_names(language.expression(f"1 = :{name}")) == [name]
    except QueryError:
        return False
