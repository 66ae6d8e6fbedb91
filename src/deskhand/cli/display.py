"""Prints text and rows for people. Stored text is never taken for markup or control codes."""

import re
import sys
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deskhand.core.clipping import clipped
from deskhand.core.values import Json, to_text

MOST_ROWS_SHOWN = 100
LONGEST_CELL_SHOWN = 300
_NARROWEST_WRAPPED_COLUMN = 20
_WIDTH_OF_A_PIPE = 10_000
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text.replace("\r\n", "\n"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def brief(value: Any, most: int) -> str:
    is_message = isinstance(value, dict) and list(value) == ["message"]
    text = " ".join((str(value["message"]) if is_message else to_text(value)).split())
    return clipped(text, most)


def local_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M:%S}"


def show_error(message: str) -> None:
    err.print(Text(printable(message), style="red"), soft_wrap=True)


def show_note(message: str) -> None:
    err.print(Text(printable(message), style="dim"), soft_wrap=True)


def show_rows(rows: Sequence[Json], most: int | None = MOST_ROWS_SHOWN) -> None:
    if not rows:
        out.print("(no rows)")
        return
    width = out.width if sys.stdout.isatty() else _WIDTH_OF_A_PIPE
    columns = {name: _cells([row.get(name) for row in rows[:most]]) for name in rows[0]}
    fitting = _those_that_fit(columns, width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in fitting:
        is_numbers = all(_is_number(row.get(name)) or row.get(name) is None for row in rows[:most])
        short = _widest(name, columns[name]) <= _NARROWEST_WRAPPED_COLUMN
        justify: Any = "right" if is_numbers else "left"
        table.add_column(Text(printable(name)), justify=justify, overflow="fold", no_wrap=short)
    for cells in zip(*(columns[name] for name in fitting), strict=True):
        table.add_row(*map(Text, cells))
    Console(width=width, highlight=False).print(table)
    if len(fitting) < len(columns):
        left_out = printable(", ".join(list(columns)[len(fitting) :]))
        out.print(Text(f"No room for {left_out}. Widen the window, or use --json.", style="dim"))
    if most is not None and len(rows) > most:
        out.print(Text(f"The first {most} of {len(rows):,} rows. --json has all.", style="dim"))


def _those_that_fit(columns: dict[str, list[str]], room: int) -> list[str]:
    fitting: list[str] = []
    for name, cells in columns.items():
        room -= min(_widest(name, cells), _NARROWEST_WRAPPED_COLUMN) + 2
        if room < -2 and fitting:
            break
        fitting.append(name)
    return fitting


def _widest(name: str, cells: list[str]) -> int:
    return max(map(cell_len, [name, *cells]))


def _cells(values: list[Any]) -> list[str]:
    """A column's numbers get the same number of decimals, where that is few."""
    cells = [_cell(value) for value in values]
    numbers = [cell for cell, value in zip(cells, values, strict=True) if _is_number(value)]
    decimals = max((len(cell.partition(".")[2]) for cell in numbers), default=0)
    if not 0 < decimals <= 4 or any("e" in cell for cell in numbers):
        return cells
    return [
        f"{value:.{decimals}f}" if _is_number(value) and abs(value) < 1e11 else cell
        for cell, value in zip(cells, values, strict=True)
    ]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _cell(value: Any) -> str:
    if isinstance(value, float) and float(f"{value:.15g}") != value and abs(value) < 1e10:
        # Digits this far out are the noise of adding binary fractions.
        value = float(f"{value:.12g}")
    text = "" if value is None else value if isinstance(value, str) else to_text(value)
    return printable(text if len(text) <= LONGEST_CELL_SHOWN else f"{text[:LONGEST_CELL_SHOWN]}…")
