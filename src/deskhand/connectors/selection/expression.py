"""A JMESPath expression, in which `$name` is a bound value and never a part of the text."""

import re
from collections.abc import Iterator
from typing import Any

from deskhand.connectors.selection.exact_json import exact
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.templates import fill, placeholders
from deskhand.core.values import Json

MAX_LEVELS = 100

_QUOTED_OR_NAME = re.compile(r"""(['"`])(?:\\.|(?!\1).)*+\1?|\$(\w+)""", re.DOTALL)


class Misfit(Exception):
    """The data does not suit the expression. The message quotes none of the data."""


def search(expression: str | None, data: Any, scope: Scope) -> Any:
    """Without an expression, all of `data`. Its fractions must be Decimals."""
    if expression is None:
        return data
    from jmespath.exceptions import JMESPathTypeError

    from deskhand.connectors.selection.interpreter import ExactInterpreter

    bound = bound_values(expression, scope)
    try:
        return ExactInterpreter(bound).visit(_parsed(expression), data)
    except JMESPathTypeError as error:
        raise Misfit(f"{error.function_name}() needs {' or '.join(error.expected_types)}") from None
    except (TypeError, ValueError, ArithmeticError):
        raise Misfit("it compares or computes with values of different types") from None


def bound_values(expression: str, scope: Scope) -> Json:
    """Raises where the user lacks an attribute, which as null would match rows that lack it too."""
    values = {name: fill(f"${{{name}}}", scope) for name in names_in(expression)}
    return {name: exact(value) for name, value in values.items() if value is not ABSENT}


def names_in(expression: str) -> list[str]:
    return [name for _, name in _QUOTED_OR_NAME.findall(expression) if name]


def check_expression(expression: str | None, scope: Scope, report: Report) -> None:
    if expression is None:
        return
    with report.catching():
        if spliced := placeholders(expression):
            raise DefinitionError(
                f"An expression is no template. Write ${spliced[0]}, without braces or quotes."
            )
        for name in names_in(expression):
            scope.get(name)
        for node in _nodes(_parsed(expression)):
            if node["type"] == "function_expression":
                _check_call(node["value"], len(node["children"]))


def _parsed(expression: str) -> Json:
    import jmespath

    with_calls = _QUOTED_OR_NAME.sub(lambda at: f"bound('{at[2]}')" if at[2] else at[0], expression)
    try:
        return dict(jmespath.compile(with_calls).parsed)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        where = getattr(error, "lex_position", len(with_calls))
        rest = " ".join(with_calls[where:].split())[:30]
        place = f"at «{rest}»" if rest else "at its end"
        raise DefinitionError(f"This is not valid JMESPath, {place}.") from None


def _nodes(node: Any, level: int = 1) -> Iterator[Json]:
    if isinstance(node, dict):
        if level > MAX_LEVELS:
            raise _too_deep()
        yield node
        for child in node["children"]:
            yield from _nodes(child, level + 1)


def _too_deep() -> DefinitionError:
    return DefinitionError(f"The expression has more than {MAX_LEVELS} levels, or steps in a row.")


def _check_call(name: str, given: int) -> None:
    from deskhand.connectors.selection.interpreter import ExactFunctions

    if name not in (known := ExactFunctions.FUNCTION_TABLE):
        raise DefinitionError(f"JMESPath has no function '{name}'.{suggestion(name, known)}")
    takes = known[name]["signature"]
    if given < len(takes) or (given > len(takes) and not takes[-1].get("variadic")):
        raise DefinitionError(f"{name}() takes {len(takes)} arguments, not {given}.")
