"""Reads a table from a file, in two passes: one to judge its columns, and one to give its rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.files.archives import refuse_oversized
from deskhand.files.tables.body import Body
from deskhand.files.tables.conversion import EXPECTED, typed
from deskhand.files.tables.delimited import delimited_grid
from deskhand.files.tables.evidence import Evidence
from deskhand.files.tables.grid import MAX_COLUMNS, Cell, Grid, as_text
from deskhand.files.tables.json_lines import json_lines_grid
from deskhand.files.tables.options import ReadOptions, Remedies, SetWith
from deskhand.files.tables.parquet import parquet_grid
from deskhand.files.tables.verdicts import Column, Verdicts
from deskhand.files.tables.workbooks import workbook_grid

_FORMATS = {
    **dict.fromkeys((".csv", ".tsv"), delimited_grid),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), workbook_grid),
    **dict.fromkeys((".jsonl", ".ndjson"), json_lines_grid),
    ".parquet": parquet_grid,
}
SUFFIXES = tuple(_FORMATS)
"""In lower case. A `.txt` file is read too, as CSV or TSV, but is not taken for a table unasked."""
_CELLS_AT_ONCE = 50_000

Stamp = tuple[int, int, int, int]
Batch = tuple[Sequence[int], list[Sequence[Any]]]
"""Some rows: the numbers of their lines, and their values column by column."""


@dataclass(frozen=True)
class FileTable:
    columns: Sequence[Column]
    row_count: int
    notes: Sequence[str]
    """What a person should know of how the file was read."""
    cautions: Sequence[str]
    """Those of the notes that may point to a mistake in the file."""
    place: Callable[[int], str]
    """Words a line's number for a message."""
    batches: Callable[[], Iterator[Batch]]
    """Reads the file again each time, and holds little of it at once."""

    def rows(self) -> Iterator[Json]:
        """Values are str, int, Decimal, bool, date, datetime, bytes or None. JSON is text."""
        names = [column.name for column in self.columns]
        for _, columns in self.batches():
            yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def read_table(
    path: Path,
    options: ReadOptions | None = None,
    *,
    set_with: SetWith = "flags",
    type_of: Callable[[str], str | None] = lambda name: None,
) -> FileTable:
    """Raises InputError for a file that is broken or unclear.

    With `set_with="nothing"` nobody can settle a doubt, so an unclear column stays text, rows of
    totals are kept, and the first sheet is read. `type_of` gives the type that a column must have.
    """
    options, remedies = options or ReadOptions(), Remedies(set_with)
    stamp = stamp_of(path)
    with _unchanged(path, stamp):
        body = Body(_format_of(path)(path, options, remedies), options, remedies)
        evidence = _evidence_to_gather(body, options, type_of)
        count = 0
        for lines, cells in _in_batches(body):
            count += len(lines)
            for position, each in evidence.items():
                each.weigh(lines, cells[position])
    kept = {at: each for at, each in evidence.items() if each.is_filled or body.header.cells[at]}
    if not kept:
        raise InputError(f"{path.name} has no columns to read.")
    if len(kept) > MAX_COLUMNS:
        raise body.grid.too_wide()
    verdicts = Verdicts(body.grid, list(kept.values()), options, remedies)
    columns = {position: verdicts.on(each) for position, each in kept.items()}

    def batches() -> Iterator[Batch]:
        with _unchanged(path, stamp):
            for lines, cells in _in_batches(body):
                yield lines, [_typed(body, lines, cells[at], each) for at, each in columns.items()]

    cautions = [*body.grid.cautions, *verdicts.cautions, *["The file has no rows."] * (not count)]
    notes = [*body.grid.notes, *body.notes, *verdicts.notes, *cautions]
    return FileTable(list(columns.values()), count, notes, cautions, body.grid.place, batches)


def stamp_of(path: Path) -> Stamp | None:
    """Differs whenever the file does. None where there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _format_of(path: Path) -> Callable[[Path, ReadOptions, Remedies], Grid]:
    suffix = path.suffix.lower()
    if stamp_of(path) is None or not path.is_file():
        raise InputError(f"There is no file {shortened(str(path), 200)}.")
    if suffix not in (*SUFFIXES, ".txt"):
        raise InputError(f"{path.name} is not a table. These are: {', '.join(SUFFIXES)}.")
    refuse_oversized(path)
    if not path.stat().st_size:
        raise InputError(f"{path.name} is empty.")
    return _FORMATS.get(suffix, delimited_grid)


@contextmanager
def _unchanged(path: Path, stamp: Stamp | None) -> Iterator[None]:
    """A file that changes under the reader is named for that, whatever else came of it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from error
    except InputError:
        if stamp_of(path) == stamp:
            raise
    if stamp_of(path) != stamp:
        raise InputError(f"{path.name} changed while it was read. Try again when it is saved.")


def _evidence_to_gather(
    body: Body, options: ReadOptions, type_of: Callable[[str], str | None]
) -> dict[int, Evidence]:
    as_written, ignored = _meant(options.text, body), _meant(options.ignore, body)
    return {
        position: Evidence(
            name,
            type_of(name)
            or ("string" if name in as_written else body.grid.types.get(as_text(written))),
            options.dates,
            empty_text_counts=body.grid.is_delimited,
        )
        for position, (name, written) in enumerate(zip(body.names, body.header.cells, strict=True))
        if name not in ignored
    }


def _meant(named: Iterable[str], body: Body) -> set[str]:
    known = {name.casefold(): name for name in body.names}
    for name in named:
        if name.casefold() not in known:
            raise InputError(
                f"{body.grid.title} has no column {shortened(name)}.{suggestion(name, body.names)}"
            )
    return {known[name.casefold()] for name in named}


def _in_batches(body: Body) -> Iterator[Batch]:
    rows = body.rows()
    while batch := list(islice(rows, 1 + _CELLS_AT_ONCE // len(body.names))):
        lines, cells = zip(*batch, strict=True)
        yield lines, list(zip(*cells, strict=True))


def _typed(body: Body, lines: Sequence[int], cells: Sequence[Cell], column: Column) -> list[Any]:
    values = dict.fromkeys(cells)
    for cell in values:
        try:
            values[cell] = typed(cell, column)
        except ValueError:
            raise body.grid.fault(
                lines[cells.index(cell)],
                f"{column.name} takes {EXPECTED[column.type]}, not {shortened(as_text(cell))}.",
            ) from None
    return [values[cell] for cell in cells]
