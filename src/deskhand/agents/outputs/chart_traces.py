"""The traces of a Plotly figure, for each type of chart."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deskhand.core.values import Json

_LOOKS: dict[str, Json] = {
    "bar": {"type": "bar"},
    "stacked_bar": {"type": "bar"},
    "line": {"type": "scatter", "mode": "lines+markers"},
    "area": {"type": "scatter", "mode": "lines", "stackgroup": "all"},
    "scatter": {"type": "scatter", "mode": "markers"},
    "histogram": {"type": "histogram"},
    "box": {"type": "box"},
}
TYPES = (*_LOOKS, "pie", "heatmap")


@dataclass(frozen=True)
class Chart:
    type: str
    x: str | None
    ys: Sequence[str]
    by: str | None

    def traces(self, rows: Sequence[Json]) -> list[Json]:
        if self.type == "pie":
            values = [row.get(self.ys[0]) for row in rows]
            return [{"type": "pie", "labels": labels(rows, self.x), "values": values}]
        if self.type == "heatmap":
            return [self._grid(rows)]
        y = next(iter(self.ys), None)
        if self.by:
            return [self._series(name, own, y) for name, own in grouped(rows, self.by).items()]
        if y is None:
            return [self._series(label(self.x), rows, None)]
        return [self._series(label(each), rows, each) for each in self.ys]

    def _series(self, name: Any, rows: Sequence[Json], y: str | None) -> Json:
        trace = _LOOKS[self.type] | {"name": str(name)}
        if y is None:
            return trace | {"x": [row.get(str(self.x)) for row in rows]}
        across = {"x": labels(rows, self.x)} if self.x else {}
        return trace | across | {"y": [row.get(y) for row in rows]}

    def _grid(self, rows: Sequence[Json]) -> Json:
        across, lines = list(grouped(rows, self.x)), grouped(rows, self.by)
        cells = [
            {label(row.get(str(self.x))): row.get(self.ys[0]) for row in line}
            for line in lines.values()
        ]
        numbers = [[line.get(place) for place in across] for line in cells]
        return {"type": "heatmap", "x": across, "y": list(lines), "z": numbers}


def grouped(rows: Sequence[Json], column: str | None) -> dict[Any, list[Json]]:
    """By the labels of a column, in the order in which they first come."""
    groups: dict[Any, list[Json]] = {}
    for name, row in zip(labels(rows, column), rows, strict=True):
        groups.setdefault(name, []).append(row)
    return groups


def tell_rows_apart(rows: Sequence[Json], *columns: str | None) -> bool:
    return len(set(zip(*(labels(rows, each) for each in columns), strict=True))) == len(rows)


def labels(rows: Sequence[Json], column: str | None) -> list[Any]:
    return [label(row.get(column) if column else None) for row in rows]


def label(value: Any) -> Any:
    """Plotly reads tags and links in a label. It leaves out a row whose label is null."""
    if value is None:
        return "(empty)"
    return value if type(value) in (int, float) else html.escape(str(value), quote=False)
