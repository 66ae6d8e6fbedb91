"""How values that have no declared type are compared and reckoned with.

Left to itself, SQLite finds 1 unequal to '1', takes 10 / 4 for 2 and '1,200' for 1, leaves 100.1 -
100 short of 0.1, and orders times by their spelling. So these operators become Python functions.
"""

import operator
import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from sqlglot import exp

from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import ISO_DAY, SCALARS
from deskhand.data.sql.function_calls import call_of, is_call_of

ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE)
OPERATIONS: dict[type[exp.Expr], Callable[[Decimal, Decimal], Decimal | None]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.Div: lambda a, b: a / b if b else None,
}

_ONE_SPELLING_OF_A_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?")
_ABOUT_ZONES = re.compile("localtime|utc|unixepoch|%s")


def with_own_operators(tree: exp.Expr) -> None:
    """In place, and the innermost first."""
    for node in reversed(list(tree.walk())):
        sides = list(node.iter_expressions())
        if any(isinstance(each, exp.Collate | exp.Tuple) for each in sides):
            continue
        if type(node) in OPERATIONS:
            node.replace(_call(node.key, node.this, node.expression))
        elif isinstance(node, (exp.EQ, exp.NEQ, *ORDERINGS)):
            node.replace(_test(type(node), node.this, node.expression))
        elif isinstance(node, exp.Between):
            low = _test(exp.GTE, node.this.copy(), node.args["low"])
            high = _test(exp.LTE, node.this, node.args["high"])
            _replace_range(node, exp.Paren(this=exp.And(this=low, expression=high)))
        elif isinstance(node, exp.In):
            node.set("this", _call("key", node.this))
            node.set("expressions", [_call("key", each) for each in node.expressions])
        elif isinstance(node, exp.Case) and node.this:
            for holder in (node, *node.args["ifs"]):
                holder.set("this", _call("key", holder.this))
        elif is_call_of(node, "date", "time", "datetime", "julianday", "strftime"):
            _in_local_time(node)


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return call_of(f"deskhand_{name}", *arguments)


def _test(kind: type[exp.Expr], a: exp.Expr, b: exp.Expr) -> exp.Expr:
    how = "differ" if kind not in ORDERINGS else "spell" if a.is_string or b.is_string else "order"
    return exp.Paren(this=kind(this=_call(how, a, b), expression=exp.Literal.number(0)))


def _replace_range(node: exp.Between, test: exp.Expr) -> None:
    if isinstance(node.parent, exp.Not):
        node.parent.meta["infix"] = False
    node.replace(test)


def _in_local_time(call: exp.Expr) -> None:
    if not any(each.is_string and _ABOUT_ZONES.search(each.name) for each in call.expressions):
        call.set("expressions", [_call("local", each) for each in call.expressions])


class Operators:
    """`now` is in the zone of the times that name none."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self.failure: InputError | None = None
        """SQLite says only that a function has failed."""

    def install(self, connection: sqlite3.Connection) -> None:
        functions: dict[str, Callable[..., Any]] = {
            **{kind.key: partial(self._reckon, work) for kind, work in OPERATIONS.items()},
            "differ": self._differ,
            "order": partial(self._order, reads_numbers=True),
            "spell": partial(self._order, reads_numbers=False),
            "key": self._key,
            "local": self._local,
        }
        for name, function in functions.items():
            connection.create_function(f"deskhand_{name}", -1, function, deterministic=True)
        for name in ("sum", "avg"):
            total: Any = partial(_Total, self._number, is_a_mean=name == "avg")
            connection.create_window_function(name, 1, total)

    def _reckon(self, work: Callable[[Decimal, Decimal], Decimal | None], a: Any, b: Any) -> Any:
        x, y = self._number(a), self._number(b)
        return None if x is None or y is None else _for_sqlite(work(x, y))

    def _differ(self, a: Any, b: Any) -> bool | None:
        if a is None or b is None:
            return None
        if isinstance(a, str) and isinstance(b, str):
            return bool(self._as_a_time(a) != self._as_a_time(b))
        return bool(_to_compare(a) != _to_compare(b))

    def _order(self, a: Any, b: Any, *, reads_numbers: bool) -> int | None:
        if isinstance(a, str) and isinstance(b, str):
            if not reads_numbers or _read(a) is None or _read(b) is None:
                return _sign(self._as_a_time(a), self._as_a_time(b))
        elif self._number(a) is None or self._number(b) is None:
            return None
        return _sign(_to_compare(a), _to_compare(b))

    def _key(self, value: Any) -> Any:
        """Equal for equal values. Two texts that differ keep apart, unless they are one time."""
        if not isinstance(value, str):
            return value
        is_a_number = len(value) < 17 and _ONE_SPELLING_OF_A_NUMBER.fullmatch(value)
        return _for_sqlite(Decimal(value)) if is_a_number else self._as_a_time(value)

    def _local(self, value: Any) -> Any:
        return self._as_a_time(self._now.isoformat() if value == "now" else value)

    def _as_a_time(self, value: Any) -> Any:
        """One spelling for each moment. Any other value stays as it is."""
        with suppress(ValueError, OverflowError):
            if isinstance(value, str) and ISO_DAY.match(value) and value[10:11] in "T ":
                moment = datetime.fromisoformat(value)
                local = moment.astimezone(self._now.tzinfo) if moment.tzinfo else moment
                return str(local.replace(tzinfo=None))
        return value

    def _number(self, value: Any) -> Decimal | None:
        if value is None or value == "":
            return None
        if (number := _read(value)) is None:
            self.failure = InputError(f"{shortened(value)} is used as a number, and is none.")
            raise self.failure
        return number


class _Total:
    def __init__(self, number: Callable[[Any], Decimal | None], *, is_a_mean: bool) -> None:
        self._number, self._is_a_mean = number, is_a_mean
        self._sum, self._count = Decimal(0), 0

    def step(self, value: Any, sign: int = 1) -> None:
        if (number := self._number(value)) is not None:
            self._sum += sign * number
            self._count += sign

    def inverse(self, value: Any) -> None:
        self.step(value, -1)

    def value(self) -> int | float | None:
        if not self._count:
            return None
        return _for_sqlite(self._sum / self._count if self._is_a_mean else self._sum)

    finalize = value


def _read(value: Any) -> Decimal | None:
    try:
        return Decimal(SCALARS["decimal"].read(value) if isinstance(value, str) else repr(value))
    except ValueError:
        return None


def _to_compare(value: Any) -> Any:
    """Past 15 digits a float is noise."""
    return Decimal(f"{value:.15g}") if isinstance(value, float) else _read(value)


def _sign(a: Any, b: Any) -> int:
    return int(a > b) - int(a < b)


def _for_sqlite(number: Decimal | None) -> int | float | None:
    if number is None:
        return None
    is_whole = abs(number) < 2**63 and int(number.as_tuple().exponent) >= 0
    return int(number) if is_whole else float(number)
