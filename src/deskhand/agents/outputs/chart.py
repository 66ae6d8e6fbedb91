"""Builds a Plotly figure from an action's rows. A model names columns, and never gives numbers."""

import html
import re
from collections.abc import Sequence
from typing import Any

from deskhand.core.conversion import convert_all
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.scalars import SCALARS
from deskhand.core.types import Input
from deskhand.core.values import Json

DRAW = "draw_chart"
TYPES = ("bar", "line", "pie", "scatter")
INPUTS = {
    "action": Input(description="The action whose last result to draw.", required=False),
    "type": Input(options=TYPES, default="bar"),
    "x": Input(description="The column for the horizontal axis, or for a pie's labels."),
    "y": Input(type="string[]", description="The columns that hold the numbers."),
    "title": Input(required=False, max=200),
}
_A_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def figure(tables: Sequence[Json], given: Json) -> Json:
    """`tables` are those of the answer so far."""
    chart = convert_all(
        INPUTS, given | {"y": [y]} if isinstance(y := given.get("y"), str) else given
    )
    table = _table(tables, chart.get("action"))
    rows, x, ys = table["rows"], chart["x"], list(dict.fromkeys(chart["y"]))
    _check_columns(rows, x, ys)
    if chart["type"] == "pie" and (len(ys) > 1 or any(_is_negative(r.get(ys[0])) for r in rows)):
        raise InputError("A pie takes one column in 'y', with no number below zero.")
    title = chart.get("title") or f"{', '.join(ys)} by {x}"
    if table["truncated"]:
        title += f" (only the first {len(rows):,} rows)"
    axis = _axis_type([row.get(x) for row in rows], chart["type"])
    layout = {
        "title": {"text": _label(title)},
        "xaxis": {"title": {"text": _label(x)}, "type": axis, "automargin": True},
        "yaxis": {
            "title": {"text": _label(", ".join(ys))},
            "type": "linear",
            "rangemode": "tozero",
        },
        "meta": {"action": table["action"]},
    }
    if axis != "category" and chart["type"] == "line":
        rows = sorted((row for row in rows if row.get(x) is not None), key=lambda row: row[x])
    return {"data": [_trace(chart["type"], rows, x, y) for y in ys], "layout": layout}


def holds_numbers(rows: Sequence[Json], column: str) -> bool:
    values = [row[column] for row in rows if row.get(column) is not None]
    return bool(values) and all(map(_is_number, values))


def _table(tables: Sequence[Json], action: str | None) -> Json:
    named = [each for each in tables if action in (None, each["action"])]
    if not named:
        known = suggestion(action or "", [each["action"] for each in tables])
        raise InputError(f"There are no such rows to draw. Call an action for them first.{known}")
    if not named[-1]["rows"]:
        raise InputError(f"{named[-1]['action']} gave no rows, so there is nothing to draw.")
    return named[-1]


def _check_columns(rows: Sequence[Json], x: str, ys: Sequence[str]) -> None:
    if not ys:
        raise InputError("Name at least one column in 'y'.")
    for column in (x, *ys):
        if column not in rows[0]:
            raise InputError(
                f"There is no column {shortened(column)}.{suggestion(column, rows[0])}"
            )
    for column in ys:
        if not holds_numbers(rows, column):
            raise InputError(f"The column {shortened(column)} does not hold numbers.")


def _trace(kind: str, rows: Sequence[Json], x: str, y: str) -> Json:
    labels, numbers = [_label(row.get(x)) for row in rows], [row.get(y) for row in rows]
    if kind == "pie":
        return {"type": "pie", "labels": labels, "values": numbers}
    trace = {"type": "bar", "name": _label(y), "x": labels, "y": numbers}
    modes = {"line": "lines+markers", "scatter": "markers"}
    return trace | {"type": "scatter", "mode": modes[kind]} if kind in modes else trace


def _axis_type(values: Sequence[Any], kind: str) -> str:
    """Left to itself, Plotly reads a code such as 00501 as a number."""
    present = [value for value in values if value is not None]
    if all(isinstance(value, str) and _A_DAY.match(value) for value in present):
        return "date"
    is_numeric = all(type(value) in (int, float) for value in present)
    return "linear" if is_numeric and kind != "bar" else "category"


def _label(value: Any) -> Any:
    """Plotly reads tags and links in a label. It leaves out a row whose label is null."""
    if value is None:
        return "(empty)"
    return value if type(value) in (int, float) else html.escape(str(value), quote=False)


def _is_number(value: Any) -> bool:
    """A decimal that a double cannot hold is text in a result."""
    if isinstance(value, str) and len(value) < 16:
        return False
    try:
        SCALARS["decimal"].read(value)
    except ValueError:
        return False
    return True


def _is_negative(value: Any) -> bool:
    return value is not None and float(value) < 0
