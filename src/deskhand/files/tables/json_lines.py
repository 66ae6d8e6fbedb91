"""JSON Lines: one object a line."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import UNSTORABLE
from deskhand.core.values import Json, from_text, to_text
from deskhand.files.tables.grid import MAX_COLUMNS, Cell, Grid, Nested, Row, tidied
from deskhand.files.tables.options import ReadOptions, Remedies
from deskhand.files.tables.text_lines import text_lines


def json_lines_grid(path: Path, options: ReadOptions, remedies: Remedies) -> Grid:
    def records() -> Iterator[tuple[int, Json]]:
        for number, line in enumerate(text_lines(path, options.encoding, remedies), 1):
            if line.strip():
                yield number, _record(line, f"{path.name}, line {number}")

    def rows() -> Iterator[Row]:
        for number, record in records():
            cells = [_cell(record.get(name)) for name in only_digits]
            if any(isinstance(cell, str) and UNSTORABLE.search(cell) for cell in cells):
                raise InputError(
                    f"{path.name}, line {number}: a text has a NUL or half of a character."
                )
            yield number, cells

    only_digits: dict[str, bool] = {}
    has_numbers = False
    for _, record in records():
        for name, value in record.items():
            is_digits = value is None or (isinstance(value, str) and value.isdigit())
            only_digits[name] = is_digits and only_digits.get(name, True)
            has_numbers = has_numbers or type(value) in (int, Decimal)
        if len(only_digits) > MAX_COLUMNS:
            break
    # A writer that has numbers, and quotes these digits all the same, means them as a code.
    codes = {name: "string" for name, digits in only_digits.items() if digits and has_numbers}
    return Grid(path.name, rows, names=list(only_digits), types=codes)


def _record(line: str, place: str) -> Json:
    if not line.lstrip().startswith("{"):
        raise InputError(
            f"{place}: JSON Lines has one object on each line, with no list around them, and this "
            f"line is {shortened(line.strip())}."
        )
    try:
        record: Json = from_text(line, "it")
    except InputError as error:
        raise InputError(f"{place}: {error.message}") from None
    return record


def _cell(value: Any) -> Cell:
    match value:
        case None:
            return None
        case str():
            return tidied(value)
        case bool():
            return str(value).lower()
        case list() | dict():
            return Nested(to_text(value))
    number = Decimal(value)
    return number if number.is_finite() and abs(number.adjusted()) < 1000 else str(number)
