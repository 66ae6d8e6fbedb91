"""Finds what makes an expression give another value each time that it runs."""

from collections.abc import Collection, Iterator

from sqlglot import exp

_CLOCKS = (
    exp.CurrentTime,
    exp.CurrentTimestamp,
    exp.Localtime,
    exp.Localtimestamp,
)
_NOW_UNLESS_GIVEN = ("date", "time", "datetime", "julianday", "unixepoch", "now", "random")


def changing_parts(
    expression: exp.Expr, bound: Collection[str], columns: Collection[str]
) -> Iterator[exp.Expr]:
    """The clock, chance, and the given names and columns, outside tests and subqueries."""
    for node in expression.walk(prune=lambda each: isinstance(each, exp.Predicate | exp.Query)):
        is_named = isinstance(node, exp.Placeholder) and node.name in bound
        is_column = isinstance(node, exp.Column) and node.name.lower() in columns
        if is_named or is_column or _reads_clock_or_chance(node):
            yield node


def _reads_clock_or_chance(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Anonymous):
        return isinstance(node, _CLOCKS)
    name, given = node.name.lower(), node.expressions
    if name in (*_NOW_UNLESS_GIVEN, "strftime") and any(map(_is_now, given)):
        return True
    return (name in _NOW_UNLESS_GIVEN and not given) or (name == "strftime" and len(given) == 1)


def _is_now(node: exp.Expr) -> bool:
    return node.is_string and node.name.lower() == "now"
