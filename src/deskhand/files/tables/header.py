"""Finds the row that names the columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from deskhand.core.errors import InputError, shortened
from deskhand.files.tables.grid import MAX_CELLS_IN_A_ROW, Cell, Grid, as_text
from deskhand.files.tables.numbers import is_code
from deskhand.files.tables.options import Remedies
from deskhand.files.tables.readings import reading_of

_SAMPLE_ROWS = 100
_MOST_ROWS_ABOVE = 30
_YEAR = re.compile(r"(19|20)\d\d")
_VALUES = ("number", "moment", "boolean", "code")


@dataclass(frozen=True)
class Header:
    line: int
    """0 where the file has none."""
    cells: list[Cell]
    rows_above: int = 0
    usual_length: int = 0
    """The number of cells in most rows below."""
    labelled_columns: tuple[int, ...] = ()
    """Where the next row has only words, as units are: the columns that have values under it."""


@dataclass(frozen=True)
class _Sampled:
    line: int
    cells: list[Cell]
    kinds: dict[int, str]
    """Of the cells that are filled, by position."""
    follows_a_gap: bool

    @property
    def filled(self) -> int:
        return len(self.kinds)

    @property
    def values(self) -> dict[int, str]:
        """The cells that are unlikely as names. A year is likely enough."""
        return {
            position: kind
            for position, kind in self.kinds.items()
            if kind in _VALUES and not _YEAR.fullmatch(as_text(self.cells[position]))
        }


def find_header(grid: Grid, said: int | None, remedies: Remedies) -> Header:
    rows = _sample(grid, said or 0)
    if said and (not rows or rows[0].line != said):
        raise grid.fault(said, "this is empty or does not exist, so it cannot be the header.")
    if not rows:
        raise InputError(f"{grid.title} is empty.")
    index = _likeliest(rows, grid) if said is None else 0
    header, below = rows[index], rows[index + (said != 0) :]
    lengths = Counter(len(row.cells) for row in below or rows)
    usual = max(lengths, key=lambda length: (lengths[length], length == len(header.cells)))
    if said is None and (doubt := _doubt(rows, index)):
        if remedies.exist:
            raise grid.fault(header.line, _unclear(header, doubt, grid, remedies))
        said = 0 if _is_data(header, below) and not index else None
    if said == 0:
        return Header(0, [None] * usual, usual_length=usual)
    labelled = _labelled(below[0], below[1:]) if len(below) > 2 else []
    cells = _with_names_from_above(header, rows[index - 1]) if index else header.cells
    return Header(header.line, cells, index, usual, tuple(labelled))


def _sample(grid: Grid, first_line: int) -> list[_Sampled]:
    def filled_rows() -> Iterator[_Sampled]:
        gap = False
        for line, cells in grid.rows():
            if len(cells) > MAX_CELLS_IN_A_ROW and line >= first_line:
                raise grid.too_wide()
            kinds = {at: _kind(cell) for at, cell in enumerate(cells) if cell is not None}
            if kinds and line >= first_line:
                yield _Sampled(line, cells, kinds, gap)
            gap = not kinds

    return list(islice(filled_rows(), _SAMPLE_ROWS))


def _kind(cell: Cell) -> str:
    return "code" if isinstance(cell, str) and is_code(cell) else reading_of(cell).kind


def _likeliest(rows: Sequence[_Sampled], grid: Grid) -> int:
    """The first row, unless a fuller one of names follows and shows it to be a title."""
    best = 0
    for index, row in enumerate(rows[:_MOST_ROWS_ABOVE]):
        above, below = rows[:index], rows[index + 1 :]
        if not above or row.values:
            continue
        widens = not grid.commas_may_be_text and _widens(row, above, below)
        if widens or _follows_details(row, above) or _outdoes(row, above, below):
            best = index
    return best


def _widens(row: _Sampled, above: Sequence[_Sampled], below: Sequence[_Sampled]) -> bool:
    """Lines without any separator cannot name the columns of rows that all have one."""
    is_a_table = row.filled > 1 and {len(each.cells) for each in below} == {len(row.cells)}
    is_few = len(above) <= max(len(below), 2)
    return is_a_table and is_few and all(len(each.cells) == 1 for each in above)


def _follows_details(row: _Sampled, above: Sequence[_Sampled]) -> bool:
    """Such as `Report:` and `Sales`, which may be as wide as the table."""
    wide = [each for each in above if each.filled > 1]
    return row.follows_a_gap and bool(wide) and all(map(_is_a_detail, wide)) and row.filled > 1


def _is_a_detail(row: _Sampled) -> bool:
    return [as_text(row.cells[at]).endswith(":") for at in row.kinds] == [True, False]


def _outdoes(row: _Sampled, above: Sequence[_Sampled], below: Sequence[_Sampled]) -> bool:
    fullest = max(each.filled for each in above)
    if row.filled <= fullest or (below and _width(below) < 2):
        return False
    if _names_all_but_the_first(above[-1], row):
        return False
    reaches_further = max(row.kinds) > max(max(each.kinds) for each in above)
    stands_apart = row.follows_a_gap and reaches_further and (fullest == 1 or bool(below))
    under_a_title = fullest == 1 and row.filled > 2 and len(above) <= max(len(below), 2)
    return stands_apart or under_a_title or bool(_labelled(row, below))


def _names_all_but_the_first(above: _Sampled, row: _Sampled) -> bool:
    """Many programs leave the column of row labels without a name."""
    is_close = above.filled > 1 and not row.follows_a_gap
    return is_close and list(above.kinds) == list(row.kinds)[1:]


def _labelled(row: _Sampled, below: Sequence[_Sampled]) -> list[int]:
    """The columns in which a row of words stands over nothing but values."""
    if row.values:
        return []
    words = [position for position, kind in row.kinds.items() if kind == "text"]
    return [position for position in words if _kind_under(position, below) in _VALUES]


def _kind_under(position: int, below: Sequence[_Sampled]) -> str | None:
    kinds = Counter(row.kinds.get(position, "gap") for row in below)
    del kinds["gap"]
    kinds["number"] += kinds.pop("code", 0)
    kind, count = kinds.most_common(1)[0]
    # One stray among many, such as the word Total, does not change what a column is.
    return kind if count and count >= kinds.total() - (count > 2) else None


def _width(rows: Sequence[_Sampled]) -> int:
    return median_high(row.filled for row in rows[len(rows) // 2 :])


def _is_data(row: _Sampled, below: Sequence[_Sampled]) -> bool:
    alike = (
        _kind_under(position, below) == kind.replace("code", "number")
        for position, kind in row.values.items()
    )
    words_over_values = any(
        kind == "text" and _kind_under(position, below) in _VALUES
        for position, kind in row.kinds.items()
    )
    return bool(row.values) and all(alike) and not words_over_values


def _doubt(rows: Sequence[_Sampled], index: int) -> tuple[str, int] | None:
    """Why this row may not be the header, and the line that may be instead."""
    header, below = rows[index], rows[index + 1 :]
    if not below:
        return None
    if _is_data(header, below):
        return "looks like data", 0
    width = _width(below)
    if width == header.filled == 1 and below[0].follows_a_gap and len(below) > 1 and not index:
        return "may be a title", below[0].line
    is_lone = header.filled == 1 < min(width, below[0].filled) and not below[0].values
    if is_lone or 2 * header.filled < width:
        fuller = (row.line for row in below if row.filled >= width)
        return "names few of the columns", next(fuller, below[0].line)
    for position, row in enumerate(below[:_MOST_ROWS_ABOVE], 1):
        is_another = row.follows_a_gap and row.filled >= header.filled
        if is_another and row.cells != header.cells and _labelled(row, below[position:]):
            return f"is followed by what looks like another, {_shown(row)}", row.line
    return None


def _unclear(header: _Sampled, doubt: tuple[str, int], grid: Grid, remedies: Remedies) -> str:
    reason, other = doubt
    otherwise = f"{grid.unit} {other} is" if other else "there is none"
    return f"the header is not clear. {_shown(header)} {reason}." + remedies.offer(
        f"Use {{}} if it is the header, or {{}} if {otherwise}.",
        ("header_row", header.line),
        ("header_row", other),
    )


def _shown(row: _Sampled) -> str:
    return shortened(", ".join(as_text(row.cells[position]) for position in row.kinds))


def _with_names_from_above(header: _Sampled, above: _Sampled) -> list[Cell]:
    """In a header of two rows, a column without subdivisions has its name in the upper one."""
    if header.follows_a_gap or above.filled < 2 or len(above.cells) != len(header.cells):
        return header.cells
    pairs = zip(header.cells, above.cells, strict=True)
    return [upper if own is None else own for own, upper in pairs]


def distinct_names(cells: Sequence[Cell]) -> list[str]:
    """Names that differ by more than their case, which a database may ignore."""
    written = [" ".join(as_text(cell).split()) for cell in cells]
    reserved, taken, names = {name.casefold() for name in written}, set[str](), []
    for position, own in enumerate(written, 1):
        base = name = own or f"column{position}"
        repeat = 1
        while name.casefold() in taken or (name != own and name.casefold() in reserved):
            repeat += 1
            name = f"{base}_{repeat}"
        taken.add(name.casefold())
        names.append(name)
    return names
