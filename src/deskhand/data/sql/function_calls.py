"""A function call in a query's tree. It stays a name with arguments, so nothing translates it."""

from sqlglot import exp


def call_of(function: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=list(arguments))


def is_call_of(node: exp.Expr | None, *names: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in names
