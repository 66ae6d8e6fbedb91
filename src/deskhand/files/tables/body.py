"""The rows under the header: all of one length, and without those that are not data."""

import re
from collections.abc import Iterator

from deskhand.core.errors import InputError, shortened
from deskhand.files.tables.grid import MAX_COLUMNS, Cell, Grid, Row, as_text
from deskhand.files.tables.header import Header, distinct_names, find_header
from deskhand.files.tables.options import ReadOptions, Remedies
from deskhand.files.tables.readings import reading_of

_MOST_NOTE_ROWS = 20
_UNITS = "a row of units"
_RULE = re.compile("--+|==+")
_TOTAL = re.compile(
    r"((grand|sub)[- ]?)?totals?|sum|(zwischen|gesamt)?summe|gesamt(ergebnis)?|totaal|totale|totalt"
    r"|summa|total (général|general|geral)|razem|итого|合計|合计",
    re.IGNORECASE,
)


class Body:
    def __init__(self, grid: Grid, options: ReadOptions, remedies: Remedies) -> None:
        self.grid, self._options, self._remedies = grid, options, remedies
        if grid.names is None:
            self.header = find_header(grid, options.header_row, remedies)
        else:
            self.header = Header(0, list(grid.names))
        if not self.header.cells:
            raise InputError(f"{grid.title} is empty.")
        if len(self.header.cells) - self.header.cells.count(None) > MAX_COLUMNS:
            raise grid.too_wide()
        self.names = distinct_names(self.header.cells)
        self._keeps_all = options.extra_rows == "keep" or not remedies.exist
        self._skipped: dict[str, int] = {}

    @property
    def notes(self) -> list[str]:
        unit, header = self.grid.unit, self.header
        above = [f"The header is {unit} {header.line}, and what is above it is left out."]
        skipped = [
            f"{unit.capitalize()} {line} is left out as {what}, with any others like it."
            for what, line in self._skipped.items()
        ]
        return above * bool(header.rows_above) + skipped

    def rows(self) -> Iterator[Row]:
        if self.grid.names is not None:
            yield from self.grid.rows()
            return
        is_first, width = True, len(self.names)
        for line, cells in self._filled_rows():
            if not self._keeps_all and (what := self._what_else(cells, is_first)):
                self._set_aside(line, cells, what)
            else:
                yield line, cells if len(cells) == width else self._fitted(line, cells)
            is_first = False

    def _filled_rows(self) -> Iterator[Row]:
        """Lone texts after an empty row are notes, unless more of the table follows them."""
        may_have_notes = len(self.names) - self.header.cells.count(None) > 1
        held: list[Row] = []
        after_a_gap = False
        for line, cells in self.grid.rows():
            filled = len(cells) - cells.count(None)
            if line <= self.header.line or not filled:
                after_a_gap = may_have_notes and not filled and line > self.header.line
            elif after_a_gap and filled == 1 and len(held) < _MOST_NOTE_ROWS:
                held.append((line, cells))
            else:
                if held:
                    yield from held
                    held = []
                after_a_gap = False
                yield line, cells
        for line, cells in held:
            if self._keeps_all:
                yield line, cells + [None] * (len(self.names) - len(cells))
            else:
                self._set_aside(line, cells, "a note")

    def _what_else(self, cells: list[Cell], is_first: bool) -> str | None:
        label = cells[0] or next(filter(None, cells), None)
        if isinstance(label, str) and _TOTAL.fullmatch(label.rstrip(": ")):
            kinds = [reading_of(cell).kind for cell in cells if cell is not None]
            if kinds.count("text") == 1 and "number" in kinds:
                return "a row of totals"
        if is_first and all(_RULE.fullmatch(as_text(cell)) for cell in cells):
            return "a rule under the header"
        if is_first and self._labels_a_column():
            return _UNITS
        is_repeated = len(cells) > 1 and cells == self.header.cells
        return "a repeated header" if is_repeated else None

    def _labels_a_column(self) -> bool:
        settled = {name.casefold() for name in (*self._options.text, *self._options.ignore)}
        labelled = self.header.labelled_columns
        names = (name for at, name in enumerate(self.names) if at in labelled)
        return any(name.casefold() not in settled for name in names)

    def _set_aside(self, line: int, cells: list[Cell], what: str) -> None:
        if self._options.extra_rows != "skip":
            shown = shortened(", ".join(as_text(cell) for cell in cells if cell is not None))
            raise self.grid.fault(
                line,
                f"{shown} looks like {what}, and not like data."
                + self._remedies.offer(
                    "Use {} to leave out such rows, or {} to load them.",
                    ("extra_rows", "skip"),
                    ("extra_rows", "keep"),
                )
                + self._remedies.offer("If it is the header, use {}.", ("header_row", line))
                * (what == _UNITS),
            )
        self._skipped.setdefault(what, line)

    def _fitted(self, line: int, cells: list[Cell]) -> list[Cell]:
        """A separator at the end of the header alone, or of every row alone, does no harm."""
        width, header = len(self.names), self.header
        surplus = [*cells[width:], *header.cells[len(cells) :]]
        if len(cells) == header.usual_length and surplus.count(None) == len(surplus):
            return [*cells, *[None] * width][:width]
        if len(cells) > width:
            cause = "A cell that holds the separator must be in double quotes."
        else:
            cause = "The file may be cut short, or a line break may lack its quotes."
        raise self.grid.fault(
            line,
            f"it has {len(cells)} field{'s' * (len(cells) != 1)}, and the header has {width}. "
            + cause
            + self._remedies.offer(
                "If the file was misjudged, set {} or {}.",
                ("separator", "CHARACTER"),
                ("header_row", "LINE"),
            ),
        )
