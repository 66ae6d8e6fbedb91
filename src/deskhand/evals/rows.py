"""Whether a table that was shown has the rows that a case wants."""

from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from deskhand.core.errors import suggestion
from deskhand.core.values import Json, to_text
from deskhand.evals.expectations import Rows
from deskhand.evals.values import moment_or_text, number_in, shown

_ROUNDING = Context(prec=2_000, rounding=ROUND_HALF_UP)
_ROWS_QUOTED = 3

Column = list[Hashable]


def mismatch(spec: Rows, wanted: Sequence[Any] | None, table: Json) -> str | None:
    """What is wrong, in words. `wanted` rows are objects, lists of cells or single cells."""
    found = table["rows"]
    count = spec.count if wanted is None else len(wanted)
    if table.get("truncated") and wanted is not None and len(found) < len(wanted):
        return f"The table was cut short at {len(found):,} rows, and {count:,} were expected."
    if len(found) != count:
        return f"Rows: {len(found):,} shown and {count:,} expected.{_both(found, wanted)}"
    if not wanted:
        return None
    columns = {name: [_cell(row.get(name), spec) for row in found] for name in found[0]}
    named = _by_name(wanted)
    for name in named.keys() - columns.keys():
        return f"The table has no column '{name}'.{suggestion(name, columns)}"
    needed = [[_cell(cell, spec) for cell in each] for each in _columns(wanted, named)]
    offered = [[name] for name in named] or [list(columns)] * len(needed)
    if _can_be_paired(needed, offered, columns, [], spec.ordered):
        return None
    if spec.ordered and _can_be_paired(needed, offered, columns, [], False):
        return f"The rows are in another order.{_both(found, wanted)}"
    return f"Other rows were shown.{_both(found, wanted)}"


def _by_name(wanted: Sequence[Any]) -> dict[str, list[Any]]:
    if not all(isinstance(row, dict) for row in wanted):
        return {}
    names = dict.fromkeys(name for row in wanted for name in row)
    return {name: [row.get(name) for row in wanted] for name in names}


def _columns(wanted: Sequence[Any], named: dict[str, list[Any]]) -> list[Sequence[Any]]:
    if named:
        return list(named.values())
    return list(zip(*(row if isinstance(row, list) else [row] for row in wanted), strict=True))


def _can_be_paired(
    needed: list[Column],
    offered: list[list[str]],
    columns: dict[str, Column],
    taken: list[str],
    ordered: bool,
) -> bool:
    """Gives each needed column a shown one, and turns back as soon as the rows so far differ."""
    collect = list if ordered else Counter
    so_far = zip(*(columns[name] for name in taken), strict=True)
    if collect(so_far) != collect(zip(*needed[: len(taken)], strict=True)):
        return False
    if len(taken) == len(needed):
        return True
    # Of columns that are alike, one is tried.
    free = {tuple(columns[name]): name for name in offered[len(taken)] if name not in taken}
    return any(
        _can_be_paired(needed, offered, columns, [*taken, name], ordered) for name in free.values()
    )


def _cell(value: Any, spec: Rows) -> Hashable:
    """Text counts as a number only where it is spelt as one would be, so 007 is not 7."""
    if isinstance(value, list | dict):
        return to_text(value)
    # Past 15 digits a float is noise, which must not decide which way it is rounded.
    number = number_in(f"{value:.15g}" if isinstance(value, float) else value)
    if isinstance(value, str) and (number is None or str(number) != value or "E" in value):
        return moment_or_text(value)
    if number is None or number.adjusted() > _ROUNDING.prec // 2:
        return number
    return number.quantize(Decimal(1).scaleb(-spec.decimals), context=_ROUNDING)


def _both(found: Sequence[Any], wanted: Sequence[Any] | None) -> str:
    sides = {"Shown": found, "Expected": wanted}
    return "".join(
        f"\n{side}: {shown(list(rows[:_ROWS_QUOTED]))}{' …' * (len(rows) > _ROWS_QUOTED)}"
        for side, rows in sides.items()
        if rows
    )
