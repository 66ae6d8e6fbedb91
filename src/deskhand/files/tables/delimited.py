"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from deskhand.core.errors import InputError
from deskhand.core.scalars import MAX_TEXT
from deskhand.files.tables.grid import Cell, Grid, Row
from deskhand.files.tables.numbers import read_number
from deskhand.files.tables.options import ReadOptions, Remedies
from deskhand.files.tables.text_lines import text_lines

_SEPARATORS = "\t;|,"  # The first wins a tie: a comma is the likeliest to be part of a value.
_SAMPLE_LINES = 200
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_KEPT_FROM_EXCEL = re.compile(r'="([^"]*)"')

# The module's own limit, which is the whole process's, is lower than a string's.
csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))


def delimited_grid(path: Path, options: ReadOptions, remedies: Remedies) -> Grid:
    lines = partial(text_lines, path, options.encoding, remedies)
    sample = list(islice(lines(), _SAMPLE_LINES))
    declared = _DECLARATION.fullmatch(sample[0]) if sample else None
    skipped = 1 if declared else 0
    below_the_title = sample[max(skipped, (options.header_row or 1) - 1) :]
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    separator = options.separator or (
        declared[1] if declared else _separator_of(below_the_title, usual)
    )
    records = _Records(path.name, separator, "".join(below_the_title))
    return Grid(
        path.name,
        partial(records.read, lines, skipped),
        is_delimited=True,
        commas_may_be_text=separator == "," and ", " in "".join(sample).rstrip().split("\n")[-1],
    )


def _separator_of(sample: list[str], usual: str) -> str:
    if _is_one_column_of_numbers(sample):
        return "\t"
    scores = {separator: _regularity(sample, separator) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] else usual


def _is_one_column_of_numbers(sample: list[str]) -> bool:
    """Where semicolons would separate columns, a decimal comma is written without quotes."""
    lines = [line.strip() for line in sample if line.strip()]
    is_one_name = len(lines) > 1 and set(lines[0]).isdisjoint(_SEPARATORS)
    return is_one_name and all(map(read_number, lines[1:]))


def _regularity(sample: list[str], separator: str) -> float:
    """The share of rows that it cuts alike, counted twice where they follow one another."""
    try:
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = [len(row) for row in rows if "".join(row).strip()]
    except csv.Error:
        return 0
    split = Counter(width for width in widths if width > 1)
    run = max((len(list(alike)) for width, alike in groupby(widths) if width > 1), default=0)
    is_the_rule = 2 * split.total() >= len(widths) or (run > 1 and widths[-1] > 1)
    return (max(split.values()) + run) / len(widths) if run and is_the_rule else 0


class _Records:
    def __init__(self, title: str, separator: str, sample: str) -> None:
        self._title, self._separator = title, separator
        mark = re.escape(separator)
        field = rf' *+"(?:[^"]++|"")*+"[^\S{mark}\r\n]*+|(?! *")[^{mark}\r\n]*+'
        self._well_formed = re.compile(rf"(?:{field})(?:{mark}(?:{field}))*+[\r\n]*")
        self._fields = re.compile(rf"({field})(?:{mark}|[\r\n]*\Z)")
        # A writer that quotes only what it must means something by "": text, and not a gap.
        needless = rf'(?:^|{mark}) *"[^"{mark}\r\n]+" *(?:{mark}|\r|$)'
        self._keeps_empty_text = not re.search(needless, sample, re.MULTILINE)

    def read(self, lines: Callable[[], Iterable[str]], skipped: int) -> Iterator[Row]:
        taken: list[str] = []

        def taking() -> Iterator[str]:
            for line in islice(lines(), skipped, None):
                taken.append(line)
                yield line

        number = skipped + 1
        try:
            for fields in csv.reader(taking(), delimiter=self._separator, skipinitialspace=True):
                if '"' in taken[0]:
                    yield number, self._quoted_cells(fields, taken, number)
                else:
                    yield number, [field.strip() or None for field in fields]
                number += len(taken)
                taken.clear()
        except csv.Error:
            raise InputError(
                f"{self._title}, line {number}: a quote is never closed, or a cell has more than "
                f"{MAX_TEXT:,} characters."
            ) from None

    def _quoted_cells(self, fields: list[str], lines: list[str], number: int) -> list[Cell]:
        written = "".join(lines)
        if not self._well_formed.fullmatch(written):
            if self._separator != "\t" or len(lines) > 1 or written.count('"') % 2:
                raise InputError(
                    f"{self._title}, line {number}: a quoted cell is not closed where it should "
                    'be. The file is cut short, or a " inside the cell must be written as "".'
                )
            fields = written.split("\t")  # Many writers of TSV know no quoting.
        if '="' in written:
            fields = [_without_formula(field) for field in fields]
        cells: list[Cell] = [field.strip() or None for field in fields]
        if self._keeps_empty_text and '""' in written and any(cells):
            as_written = self._fields.findall(written)
            return ["" if w == '""' else cell for cell, w in zip(cells, as_written, strict=False)]
        return cells


def _without_formula(field: str) -> str:
    """Exports write `="00501"` so that Excel keeps the zeros."""
    found = _KEPT_FROM_EXCEL.fullmatch(field)
    return found[1] if found else field
