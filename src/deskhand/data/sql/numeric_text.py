"""Makes a condition compare a number in text as that number.

SQLite sorts all text after all numbers, so no amount would ever pass a limit of "500".
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from sqlglot import exp

from deskhand.core.scalars import SCALARS
from deskhand.data.sql.binding import bound_to, parameter
from deskhand.data.sql.function_calls import call_of, is_call_of
from deskhand.data.sql.language import Language

ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_PICKS_AN_ARGUMENT = ("coalesce", "ifnull", "min", "max", "least", "greatest")
# Beside a cast, SQLite reads text as a number only where all of it is one.
_NUMBER_OR_NULL = "CASE WHEN CAST(:side AS REAL) = :side THEN CAST(:side AS REAL) END"


def bind_text_as_numbers(query: exp.Expr) -> bool:
    """False where bound text that is no number is ordered against one."""
    return all(map(_rebound, list(query.find_all(*_ORDERINGS))))


def read_text_as_numbers(query: exp.Expr, language: Language) -> None:
    """For stored text on SQLite. Ordered against a number, any other text gives NULL."""
    for test in reversed(list(query.find_all(*_ORDERINGS, exp.EQ, exp.NEQ))):
        sides = list(test.iter_expressions())
        for side in sides if any(map(_is_number, sides)) else ():
            if not _is_number(side):
                read = language.expression(_NUMBER_OR_NULL)
                for slot in list(read.find_all(exp.Placeholder)):
                    slot.replace(exp.Paren(this=side.copy()))
                otherwise = call_of("coalesce", read.copy(), side.copy())
                side.replace(read if isinstance(test, _ORDERINGS) else otherwise)


def _rebound(test: exp.Expr) -> bool:
    operands = [each for side in test.iter_expressions() for each in _operands(side)]
    texts = [each for each in operands if isinstance(_value_of(each), str)]
    numbers = [_number_in(_value_of(each)) for each in texts]
    if None in numbers:
        return not any(map(_is_number, operands))
    if not any(each.is_string or isinstance(each, exp.Column) for each in operands):
        for placeholder, number in zip(texts, numbers, strict=True):
            placeholder.replace(parameter(number, "decimal"))
    return True


def _operands(node: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(node, exp.Paren) or is_call_of(node, *_PICKS_AN_ARGUMENT):
        for inner in node.iter_expressions():
            yield from _operands(inner)
    else:
        yield node


def _value_of(node: exp.Expr) -> Any:
    return bound_to(node).value if isinstance(node, exp.Placeholder) else None


def _is_number(node: exp.Expr) -> bool:
    is_bound = isinstance(_value_of(node), int | float | Decimal)
    is_worked_out = isinstance(node.unnest(), ARITHMETIC) or is_call_of(node, "abs", "round")
    return is_bound or node.is_number or is_worked_out


def _number_in(text: str) -> Decimal | None:
    try:
        return Decimal(SCALARS["decimal"].read(text))
    except ValueError:
        return None
