"""Workbooks, JSON Lines and Parquet."""

import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import polars as pl
import pytest
import xlsxwriter

from deskhand.core.errors import InputError
from deskhand.files import archives
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table


def rows_in(path, **options):
    return list(read_table(path, ReadOptions(**options)).rows())


@pytest.fixture
def xlsx(tmp_path):
    return tmp_path / "t.xlsx"


def write_rows(sheet, rows, top=0, left=0):
    for number, row in enumerate(rows, top):
        sheet.write_row(number, left, row)


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_workbooks_cells_keep_their_types(xlsx, date_1904):
    with xlsxwriter.Workbook(xlsx, {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "Orders")
        write_rows(sheet, [["day", "at", "opens", "zip", "code", "n", "sum", "ok"]], 3, 1)
        sheet.write("B5", date(2024, 2, 1), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write("C5", datetime(2024, 2, 1, 9, 30), book.add_format({"num_format": 22}))
        sheet.write("D5", time(9, 30), book.add_format({"num_format": "hh:mm"}))
        sheet.write("E5", 501, book.add_format({"num_format": "00000"}))
        sheet.write_row("F5", ["007", 3, 0.1 * 7, True])
    assert rows_in(xlsx) == [
        {
            "day": date(2024, 2, 1),
            "at": datetime(2024, 2, 1, 9, 30),
            "opens": "09:30:00",
            "zip": "00501",
            "code": "007",
            "n": 3,
            "sum": Decimal("0.7"),
            "ok": True,
        }
    ]


def test_numbers_typed_as_text_join_the_others_and_a_merged_cell_fills_its_rows(xlsx):
    with xlsxwriter.Workbook(xlsx) as book:
        sheet = book.add_worksheet()
        write_rows(sheet, [["group", "price"], [None, 1.234], [None, "1.234,5"], [None, 2]])
        sheet.merge_range("A2:A3", "Tea")
    assert [tuple(row.values()) for row in rows_in(xlsx)] == [
        ("Tea", Decimal("1.234")),
        ("Tea", Decimal("1234.5")),
        (None, 2),
    ]


def test_the_one_sheet_with_a_table_is_read_and_among_several_one_is_named(xlsx):
    def write(*tables):
        with xlsxwriter.Workbook(xlsx) as book:
            write_rows(book.add_worksheet("Notes"), [["Read me"], ["Later"]])
            for name in tables:
                write_rows(book.add_worksheet(name), [["month", "n"], [name, 1]])

    write("May")
    assert rows_in(xlsx) == [{"month": "May", "n": 1}]
    write("May", "June")
    with pytest.raises(InputError, match=r"several sheets: May, June\. .* --sheet May"):
        rows_in(xlsx)
    assert rows_in(xlsx, sheet="june") == [{"month": "June", "n": 1}]
    with pytest.raises(InputError, match="Did you mean 'June'"):
        rows_in(xlsx, sheet="Jun")


def test_a_formula_without_a_value_is_not_taken_for_empty(xlsx):
    def write(value):
        with xlsxwriter.Workbook(xlsx) as book:
            sheet = book.add_worksheet()
            write_rows(sheet, [["a", "b"], [1]])
            sheet.write_formula("B2", "=A2/0", None, value)

    write("")
    with pytest.raises(InputError, match="the formula in B2 was never calculated"):
        rows_in(xlsx)
    write("#DIV/0!")
    assert "such as B2" in read_table(xlsx).cautions[0]


def test_a_workbook_that_is_too_large_is_refused(xlsx, monkeypatch):
    with xlsxwriter.Workbook(xlsx) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="spans too many cells"):
        rows_in(xlsx)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match=r"unpacks to .* the limit is 1,000"):
        rows_in(xlsx)


def test_an_open_document_sheet(tmp_path):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(kind, value="", text=""):
        start = f'<table:table-cell office:value-type="{kind}" {value}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = row(cell("string", text="day"), cell("string", text="n")) + row(
        cell("date", 'office:date-value="2024-02-01"'), cell("float", 'office:value="1.234"')
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<c><table:table table:name="S">{rows}</table:table></c>')
    assert rows_in(tmp_path / "t.ods") == [{"day": date(2024, 2, 1), "n": Decimal("1.234")}]


def test_json_lines_keep_digits_codes_and_late_keys(tmp_path):
    (tmp_path / "t.jsonl").write_text(
        '\ufeff{"n": 12345678901234567.89, "zip": "10115", "day": "2024-02-01"}\n\n'
        '{"day": "", "n": 1.234, "tags": ["a", 1], "zip": null}\n',
        encoding="utf-8",
    )
    assert rows_in(tmp_path / "t.jsonl") == [
        {
            "n": Decimal("12345678901234567.89"),
            "zip": "10115",
            "day": date(2024, 2, 1),
            "tags": None,
        },
        {"n": Decimal("1.234"), "zip": None, "day": None, "tags": '["a", 1]'},
    ]


@pytest.mark.parametrize("second", ['{"a": 2', "[1]", '{"a": "x\\u0000y"}', '{"a": ' + "[" * 9999])
def test_a_faulty_json_line_is_named(tmp_path, second):
    (tmp_path / "t.jsonl").write_text('{"a": 1}\n' + second)
    with pytest.raises(InputError, match="line 2:"):
        rows_in(tmp_path / "t.jsonl")


def test_parquet_keeps_the_types_that_it_declares(tmp_path):
    row = {
        "code": "1.234",
        "exact": Decimal("12345678901234567.89"),
        "whole": 2.0,
        "id": 2**62,
        "day": date(2024, 2, 1),
        "ok": True,
        "raw": b"\0\1",
    }
    frame = pl.DataFrame([row]).with_columns(small=pl.lit(0.1, pl.Float32), tags=pl.lit([1, 2]))
    frame.write_parquet(tmp_path / "t [1].parquet")
    table = read_table(tmp_path / "t [1].parquet")
    assert list(table.rows()) == [row | {"small": Decimal("0.1"), "tags": "[1, 2]"}]
    types = "string decimal decimal integer date boolean binary decimal json"
    assert [column.type for column in table.columns] == types.split()


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    file, frame = tmp_path / name, pl.DataFrame({"a": range(100)})
    frame.write_excel(file) if name == "t.xlsx" else frame.write_parquet(file)
    file.write_bytes(file.read_bytes()[:-200])
    with pytest.raises(InputError, match=f"{name} is damaged, cut short"):
        rows_in(file)
