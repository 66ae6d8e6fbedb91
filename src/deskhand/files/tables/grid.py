"""A file's cells, before anything is known of its header or its types."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from deskhand.core.errors import InputError

MAX_COLUMNS = 1_600
MAX_CELLS_IN_A_ROW = 16_384
"""With the empty ones, of which a spreadsheet program may write as many as a sheet is wide."""

Cell = str | Decimal | date | bytes | None
"""Text as it was written, or a value where the format has types. None is an empty cell."""
Row = tuple[int, list[Cell]]
"""The number of its line, and its cells."""


class Nested(str):
    """A list or an object, as JSON."""

    __slots__ = ()


@dataclass(frozen=True)
class Grid:
    title: str
    """What messages call the file."""
    rows: Callable[[], Iterator[Row]]
    """Reads from the top each time, and gives empty rows too."""
    unit: str = "line"
    names: Sequence[str] | None = None
    """The column names, where the format has them apart from the rows."""
    types: Mapping[str, str] = field(default_factory=dict)
    """The types that the file itself declares."""
    is_delimited: bool = False
    commas_may_be_text: bool = False
    """Whether rows such as `Smith, Jo` may be one cell each."""
    notes: Sequence[str] = ()
    cautions: Sequence[str] = ()

    def place(self, line: int) -> str:
        return f"{self.title}, {self.unit} {line}"

    def too_wide(self) -> InputError:
        return InputError(f"{self.title} has more than {MAX_COLUMNS:,} columns.")

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.place(line)}: {message}")


def tidied(text: str) -> str:
    """Without padding, and with accents composed, so that equal words compare equal."""
    return unicodedata.normalize("NFC", text).strip().strip("\0")


def as_text(cell: Cell) -> str:
    if isinstance(cell, Decimal):
        return format(cell, "f") if abs(cell.adjusted()) < 100 else str(cell)
    return "" if cell is None else str(cell)
