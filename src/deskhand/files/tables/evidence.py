"""What the values of one column say about its type, gathered as they pass."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from deskhand.files.tables.dates import iso_moment
from deskhand.files.tables.grid import Cell, as_text
from deskhand.files.tables.numbers import fits_a_double, is_code
from deskhand.files.tables.readings import Kind, Reading, reading_of

_KIND_OF: dict[str | None, Kind] = {
    "integer": "number",
    "decimal": "number",
    "date": "moment",
    "datetime": "moment",
}
_SHAPE = str.maketrans("23456789", "11111111")
_LONGEST_SHAPE = 15
_MOST_SHAPES = 20_000
# Phone, account and article numbers and IP addresses have one length. Amounts seldom do.
_LONG_DIGITS = re.compile(r"(?:\d{9,}|\d{3}([ .])\d{3}(?:\1\d{3})+)(?<!000)")
_ABBREVIATED = re.compile(r"\d[.,]\d{1,5}E\+1[1-9]")
_DIALLING_CODE = re.compile(r"\+\d+")


class Example(NamedTuple):
    line: int
    cell: Cell
    reading: Reading


class Evidence:
    def __init__(
        self, name: str, wanted: str | None, order: str | None, *, empty_text_counts: bool
    ) -> None:
        """The type that the column must have and the order of its dates, where those are known."""
        self._order = order
        self.name, self.wanted, self._empty_text_counts = name, wanted, empty_text_counts
        self.first: dict[Kind, Example] = {}
        self.counts: Counter[str] = Counter()
        self.units: dict[str, Example] = {}
        self.fitting: set[str] | None = None
        """The conventions under which every value so far can be read."""
        self.telling: list[Example] = []
        """The values that ruled a convention out."""
        self.differing: dict[frozenset[str], Example] = {}
        """For two conventions, a value that they read differently."""
        self.is_filled = self.has_codes = self.has_fractions = self.has_long_digits = False
        self.has_times = self.has_zones = self.has_short_years = False
        self.abbreviated: Example | None = None
        """A long number as a spreadsheet shows it in a narrow column."""
        self._code_forms: set[str | None] = set()
        self._number_shapes: set[str] = set()

    @property
    def kind(self) -> Kind:
        if self.wanted:
            return _KIND_OF.get(self.wanted, "text")
        kinds = self.first.keys() - {"gap"}
        is_text = len(kinds) != 1 or self.code_form or self.mixes_units
        return "text" if is_text else kinds.pop()

    @property
    def code_form(self) -> str | None:
        """What all of its numbers have, that makes them codes."""
        return next(iter(self._code_forms)) if len(self._code_forms) == 1 else None

    @property
    def mixes_units(self) -> bool:
        """A bare amount goes with a currency, but a bare number not with a percentage."""
        return len(self.units.keys() - {""}) > 1 or {"", "%"} <= self.units.keys()

    def weigh(self, lines: Sequence[int], cells: Sequence[Cell]) -> None:
        self.is_filled = self.is_filled or cells.count(None) < len(cells)
        if self.kind == "text" and (self.wanted or "text" in self.first):
            return
        first_lines = dict(zip(reversed(cells), reversed(lines), strict=True))
        for cell in dict.fromkeys(cells):
            # All that a short number tells is in its shape, and shapes are few.
            is_short = type(cell) is str and len(cell) <= _LONGEST_SHAPE and "e" not in cell.lower()
            shape = str(cell).translate(_SHAPE) if is_short else None
            if shape in self._number_shapes:
                self.counts["number"] += 1
            elif self.has_times and iso_moment(cell):
                self.counts["moment"] += 1
            elif cell is not None:
                kind = self._weigh_one(first_lines[cell], cell)
                if shape and kind == "number" and len(self._number_shapes) < _MOST_SHAPES:
                    self._number_shapes.add(shape)

    def _weigh_one(self, line: int, cell: Cell) -> Kind:
        is_a_number = _KIND_OF.get(self.wanted) == "number"
        reading = reading_of(cell, surely_a_number=is_a_number, order=self._order)
        kind = "text" if cell == "" and self._empty_text_counts else reading.kind
        example = Example(line, cell, reading)
        self.first.setdefault(kind, example)
        self.counts[kind] += 1
        if kind == "text":
            self.has_codes = self.has_codes or cell == "" or is_code(as_text(cell))
        elif reading.values and _KIND_OF.get(self.wanted, kind) == kind:
            self._weigh_conventions(example)
            (self._weigh_number if kind == "number" else self._weigh_moment)(example)
        return kind

    def _weigh_conventions(self, example: Example) -> None:
        values = example.reading.values
        if self.fitting is None or not self.fitting <= values.keys():
            self.fitting = set(values) if self.fitting is None else self.fitting & values.keys()
            self.telling.append(example)
        if len(set(values.values())) > 1:
            for one, other in combinations(values, 2):
                if values[one] != values[other]:
                    self.differing.setdefault(frozenset((one, other)), example)

    def _weigh_number(self, example: Example) -> None:
        cell, reading = example.cell, example.reading
        self.units.setdefault(reading.unit, example)
        self._code_forms.add(_code_form(cell) if isinstance(cell, str) else None)
        if not self.abbreviated and isinstance(cell, str) and _ABBREVIATED.fullmatch(cell):
            self.abbreviated = example
        numbers: list[Decimal] = list(reading.values.values())
        if numbers[0] == numbers[-1]:
            self.has_fractions = self.has_fractions or not _is_whole(numbers[0])
        self.has_long_digits = self.has_long_digits or not fits_a_double(numbers[0])

    def _weigh_moment(self, example: Example) -> None:
        moment = next(iter(example.reading.values.values()))
        self.has_short_years = self.has_short_years or example.reading.has_short_year
        if isinstance(moment, datetime):
            self.has_times = True
            self.has_zones = self.has_zones or moment.tzinfo is not None


def _code_form(text: str) -> str | None:
    if _LONG_DIGITS.fullmatch(text):
        return f"{sum(map(str.isdigit, text))} digits"
    return "a + in front" if _DIALLING_CODE.fullmatch(text) else None


def _is_whole(number: Decimal) -> bool:
    """Programs write a whole number as 12.0, while 12.00 is an amount."""
    return abs(number) < 2**63 and number == int(number) and int(number.as_tuple().exponent) > -2
