"""Builds a Plotly figure from an action's rows. A model names columns, and never gives numbers."""

from collections.abc import Sequence
from typing import Any

from deskhand.agents.outputs.chart_traces import TYPES, Chart, grouped, label, tell_rows_apart
from deskhand.core.conversion import convert_all
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.scalars import ISO_DAY, SCALARS
from deskhand.core.types import Input
from deskhand.core.values import Json

DRAW = "draw_chart"
MAX_SERIES = 50
INPUTS = {
    "action": Input(description="The action whose last result to draw.", required=False),
    "type": Input(options=TYPES, default="bar"),
    "x": Input(
        description="The column for the horizontal axis, or for a pie's labels. A histogram "
        "counts the rows by its numbers. Only a box can do without it.",
        required=False,
    ),
    "y": Input(
        type="string[]",
        description="The columns that hold the numbers. A histogram has none.",
        required=False,
    ),
    "by": Input(
        description="A column with a series for each of its values, or a heatmap's vertical axis.",
        required=False,
    ),
    "title": Input(required=False, max=200),
}
_ARRANGED: dict[str, Json] = {
    "stacked_bar": {"barmode": "relative"},
    "histogram": {"barmode": "relative", "bargap": 0.05},
}


def figure(tables: Sequence[Json], given: Json) -> Json:
    """`tables` are those of the answer so far."""
    said = convert_all(
        INPUTS, given | {"y": [y]} if isinstance(y := given.get("y"), str) else given
    )
    ys = list(dict.fromkeys(said.get("y") or ()))
    chart = Chart(said["type"], said.get("x") or None, ys, said.get("by") or None)
    table = _table(tables, said.get("action"))
    rows = table["rows"]
    _check_parts(chart)
    _check_columns(chart, rows)
    _check_rows(chart, rows)
    title = said.get("title") or _title(chart)
    if table["truncated"]:
        title += f" (only the first {len(rows):,} rows)"
    layout = {"title": {"text": label(title)}, "meta": {"action": table["action"]}}
    layout |= _layout(chart, rows)
    if (x := chart.x) and chart.type in ("line", "area") and _axis_type(chart, rows) != "category":
        rows = sorted((row for row in rows if row.get(x) is not None), key=lambda row: row[x])
    return {"data": chart.traces(rows), "layout": layout}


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


def _check_parts(chart: Chart) -> None:
    if chart.x is None and chart.type != "box":
        raise InputError("Name a column in 'x'.")
    if chart.type == "histogram" and chart.ys:
        raise InputError("A histogram counts the rows by the numbers in 'x', and takes no 'y'.")
    if chart.type != "histogram" and not chart.ys:
        raise InputError("Name at least one column in 'y'.")
    if chart.type == "heatmap" and not chart.by:
        raise InputError("A heatmap needs a column in 'by', for its vertical axis.")
    if chart.type == "pie" and chart.by:
        raise InputError("A pie takes no 'by'. Draw a stacked_bar.")
    if chart.by and len(chart.ys) > 1:
        raise InputError("With 'by', name one column in 'y'.")


def _check_columns(chart: Chart, rows: Sequence[Json]) -> None:
    for column in (chart.x, *chart.ys, chart.by):
        if column is not None and column not in rows[0]:
            raise InputError(
                f"There is no column {shortened(column)}.{suggestion(column, rows[0])}"
            )
    for column in chart.ys or [str(chart.x)]:
        if not holds_numbers(rows, column):
            raise InputError(f"The column {shortened(column)} does not hold numbers.")


def _check_rows(chart: Chart, rows: Sequence[Json]) -> None:
    ys = chart.ys
    if chart.type == "pie" and (len(ys) > 1 or any(_is_negative(r.get(ys[0])) for r in rows)):
        raise InputError("A pie takes one column in 'y', with no number below zero.")
    if len(grouped(rows, chart.by)) > MAX_SERIES:
        raise InputError(f"The column {shortened(chart.by)} has more than {MAX_SERIES} values.")
    # Of several numbers for one place, Plotly would show one.
    if chart.type in ("area", "heatmap") and not tell_rows_apart(rows, chart.x, chart.by):
        places = " and ".join(shortened(each) for each in (chart.x, chart.by) if each)
        raise InputError(f"Several rows have the same {places}, so one would hide the others.")


def _title(chart: Chart) -> str:
    places = " and ".join(filter(None, [chart.x, chart.by]))
    return " by ".join(filter(None, [_measured(chart), places]))


def _measured(chart: Chart) -> str:
    return ", ".join(chart.ys) or "Rows"


def _layout(chart: Chart, rows: Sequence[Json]) -> Json:
    across = {"title": {"text": label(chart.x or "")}, "type": _axis_type(chart, rows)}
    if chart.by and chart.x and across["type"] == "category":
        # Else a place that the first series lacks would come last.
        across["categoryarray"] = list(grouped(rows, chart.x))
    upward = {"title": {"text": label(_measured(chart))}, "type": "linear", "rangemode": "tozero"}
    if chart.type == "heatmap":
        upward = {"title": {"text": label(chart.by)}, "type": "category", "autorange": "reversed"}
    layout: Json = {"xaxis": across | {"automargin": True}, "yaxis": upward | {"automargin": True}}
    if chart.type == "box" and chart.x:
        layout["boxmode"] = "group"
    return layout | _ARRANGED.get(chart.type, {}) | ({"showlegend": True} if chart.by else {})


def _axis_type(chart: Chart, rows: Sequence[Json]) -> str:
    """Left to itself, Plotly reads a code such as 00501 as a number."""
    if chart.type == "histogram":
        return "linear"
    if chart.x is None or chart.type == "heatmap":
        return "category"
    present = [row[chart.x] for row in rows if row.get(chart.x) is not None]
    if present and all(isinstance(value, str) and ISO_DAY.match(value) for value in present):
        return "date"
    is_numeric = present and all(type(value) in (int, float) for value in present)
    return "linear" if is_numeric and chart.type in ("line", "area", "scatter") else "category"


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
