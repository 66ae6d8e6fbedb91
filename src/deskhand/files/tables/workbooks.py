"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Mapping
from datetime import time, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.files.tables.grid import Cell, Grid, Row, tidied
from deskhand.files.tables.options import ReadOptions, Remedies
from deskhand.files.tables.xlsx_cells import refuse_repeated_texts, xlsx_cells

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ROWS_THAT_SHOW_A_TABLE = 200


def workbook_grid(path: Path, options: ReadOptions, remedies: Remedies) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    refuse_repeated_texts(path)
    notes: list[str] = []
    try:
        # Opened from a stream, a workbook is known by its content and not by its suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if options.sheet is None:
                sheet = _only_table(book, path.name, remedies, notes)
            else:
                sheet = _named(book, options.sheet, path.name)
            several = len(book.sheet_names) > 1
    except PasswordError:
        raise InputError(f"{path.name} is encrypted. Save a copy without a password.") from None
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise InputError(
                f"{path.name} spans too many cells. Delete what lies far outside its table."
            ) from None
        raise InputError(
            f"{path.name} is damaged, cut short, encrypted or not a workbook: "
            f"{shortened(error, 120)}."
        ) from None
    title = f"{path.name}, sheet {sheet.name}" if several else path.name
    cells = xlsx_cells(path, sheet.name)
    if cells.first_never_calculated:
        raise InputError(
            f"{title}: the formula in {cells.first_never_calculated} was never calculated. Open "
            "the workbook in a spreadsheet program, and save it."
        )
    errors = [f"Cells that show an error, such as {cells.first_error}, are read as empty."]
    cautions = errors if cells.first_error else []
    return Grid(title, partial(_rows, sheet, cells.masks), "row", notes=notes, cautions=cautions)


def _named(book: "CalamineWorkbook", wanted: str, title: str) -> "CalamineSheet":
    names = book.sheet_names
    alike = (name for name in names if tidied(name).casefold() == tidied(wanted).casefold())
    if (found := next(alike, None)) is None:
        raise InputError(f"{title} has no sheet {shortened(wanted)}.{suggestion(wanted, names)}")
    return book.get_sheet_by_name(found)


def _only_table(
    book: "CalamineWorkbook", title: str, remedies: Remedies, notes: list[str]
) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [
        book.get_sheet_by_name(each.name)
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    ]
    filled = [sheet for sheet in sheets if sheet.start is not None]
    if not filled:
        raise InputError(f"{title} is empty.")
    tables = [sheet for sheet in filled if _holds_a_table(sheet)] or filled
    if len(tables) > 1 and remedies.exist:
        raise InputError(
            f"{title} has several sheets: {', '.join(sheet.name for sheet in tables)}."
            + remedies.offer("Choose one, as with {}.", ("sheet", tables[0].name))
        )
    if others := [sheet.name for sheet in filled if sheet is not tables[0]]:
        notes.append(f"The sheet {tables[0].name} was read, and not {', '.join(others)}.")
    return tables[0]


def _holds_a_table(sheet: "CalamineSheet") -> bool:
    rows = islice(sheet.iter_rows(), _ROWS_THAT_SHOW_A_TABLE)
    return sum(len(row) - row.count("") > 1 for row in rows) > 1


def _rows(sheet: "CalamineSheet", masks: Mapping[tuple[int, int], str]) -> Iterator[Row]:
    """A cell that is merged down over several rows belongs to each of them."""
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right and 0 <= column - left < sheet.width:
            merged.setdefault(top, []).append((column - left, bottom))
    carried: list[tuple[int, int, Cell]] = []
    for index, values in enumerate(sheet.iter_rows()):
        cells = [_cell(value) for value in values]
        if masks:
            cells = [_shown(cell, masks.get((index, at))) for at, cell in enumerate(cells, left)]
        carried = [each for each in carried if index <= each[1]]
        if any(cell is not None for cell in cells):
            for position, _, cell in carried:
                cells[position] = cell
        carried += [(at, bottom, cells[at]) for at, bottom in merged.get(index, ())]
        yield index + 1, cells


def _shown(cell: Cell, mask: str | None) -> Cell:
    if not (mask and isinstance(cell, Decimal) and str(cell).isdigit()):
        return cell
    digits = str(cell).zfill(mask.count("0"))
    surplus = len(digits) - mask.count("0")
    return digits[:surplus] + mask.replace("0", "{}").format(*digits[surplus:])


def _cell(value: Any) -> Cell:
    match value:
        case str():
            return tidied(value) or None
        case bool():
            return str(value).lower()
        case int() | float():
            return _number(value)
        case time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    moment: Cell = value
    return moment


def _number(value: float) -> Decimal:
    if abs(value) < 2**53 and value == int(value):
        return Decimal(int(value))
    # A formula leaves noise, as in 35.970000000000006, which the workbook shows as 35.97.
    shown = f"{value:.15g}"
    return Decimal(shown if shown == f"{value:.12g}" else repr(value))
