"""Tables and documents in files."""

import csv
import io
import json
import zipfile
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

import docx
import xlsxwriter

from benchmarks.parsers.fuzzing import Fuzzer, Round
from deskhand.files.documents.reader import read_document
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table

_PRICES = ("{:f}", "${:,f}", "EUR {:f}")
_DAYS = ("%Y-%m-%d", "%d %b %Y", "%B %d, %Y")
_MARKUP = {
    "html": """<h1>{}</h1><ol start="3"><li>{}<ul><li>{}<sup>1</sup></ul></ol><nav>Home</nav>
<table><tr><th>Kind<th colspan="2">Size<tr><td rowspan="2">{}<td>1<td>2<tr><td>3</table>""",
    "md": """---\na: b\n---\n# {}\n\n1. [{}][r] <name>\n   > *{}*\n\n| Kind | Size |\n|---|---|
| {} | 1 |\n\n<div>\n<b>Bold</b>\n\n[r]: https://shop.example\n""",
    "txt": "{}\n=====\n\n1.2) {}\n- {}.  Next\n\nTERMS\nA   {} | 1\n",
}
_OF_A_WORKBOOK = ("worksheets/sheet1.xml", "sharedStrings.xml", "styles.xml", "workbook.xml")


def _rows_in(one: Round, name: str, content: str | bytes, **options: Any) -> list[dict[str, Any]]:
    return list(read_table(one.club.file(name, content), ReadOptions(**options)).rows())


def delimited(one: Round) -> None:
    """Texts, prices and days read as they were meant."""
    chance = one.chance
    separator, price, day = chance.choice(",;\t"), chance.choice(_PRICES), chance.choice(_DAYS)
    rows = [
        {
            "name": "".join(["x", *chance.choices(',;"| é\n', k=3), "x"]),
            "price": Decimal(chance.randrange(10**7)).scaleb(-2),
            "day": date(2031, 1, 1) + timedelta(days=chance.randrange(999)),
        }
        for _ in range(4)
    ]
    cells = [(each["name"], price.format(each["price"]), f"{each['day']:{day}}") for each in rows]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows([rows[0], *cells])
    text = written.getvalue()
    assert one.valid(lambda it: _rows_in(one, "a.csv", it, separator=separator), text) == rows
    words = ("Total", "1/2/31", "9:30 pm", "1.234,5", "50%", "N/A", "sep=;\n", "\n\n")
    one.mutant(lambda it: _rows_in(one, "a.csv", it), one.mutate.text(text, words))


def json_lines(one: Round) -> None:
    def read(text: str) -> list[dict[str, Any]]:
        return _rows_in(one, "a.jsonl", text)

    rows = [{"n": one.chance.randrange(10**9), "zip": "00501", "ok": True} for _ in range(2)]
    text = "\n".join(map(json.dumps, rows))
    assert one.valid(read, text) == rows
    one.mutant(read, one.mutate.text(text + '\n{"n": 1.5e3, "day": "2031-01-31", "a": [{}]}'))


def markup(one: Round) -> None:
    """No word is lost, and the order is kept."""
    suffix = one.chance.choice(list(_MARKUP))

    def read(text: str) -> str:
        return read_document(one.club.file(f"a.{suffix}", text)).text

    words = [f"word{n}" for n in sorted(one.chance.sample(range(100, 999), 4))]
    text = _MARKUP[suffix].format(*words)
    places = list(map(one.valid(read, text).index, words))
    assert places == sorted(places)
    one.mutant(read, one.mutate.text(text))


def workbooks(one: Round) -> None:
    part = f"xl/{one.chance.choice(_OF_A_WORKBOOK)}"

    def read(xml: str) -> list[dict[str, Any]]:
        return _rows_in(one, "a.xlsx", _packed(_workbook() | {part: xml.encode(errors="replace")}))

    xml = _workbook()[part].decode()
    assert one.valid(read, xml)[0]["zip"] == "00501"
    one.mutant(read, one.mutate.xml(xml))


def word_files(one: Round) -> None:
    part = "word/document.xml"

    def read(xml: str) -> str:
        content = _packed(_word_file() | {part: xml.encode(errors="replace")})
        return read_document(one.club.file("a.docx", content)).text

    xml = _word_file()[part].decode()
    assert "Oolong" in one.valid(read, xml)
    for _ in range(3):
        one.mutant(read, one.mutate.xml(xml))


@cache
def _workbook() -> dict[str, bytes]:
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["zip", "day", "sum", "town"])
        for row in (1, 2):
            sheet.write(row, 0, 501, book.add_format({"num_format": "00000"}))
            sheet.write(row, 1, date(2031, 1, row), book.add_format({"num_format": "yyyy-mm-dd"}))
            sheet.write_formula(row, 2, "=1/2", None, 0.5)
        sheet.merge_range(1, 3, 2, 3, "Leeds")
    return _parts_of(content)


@cache
def _word_file() -> dict[str, bytes]:
    document = docx.Document()
    document.add_heading("Teas")
    document.add_paragraph("Green", "List Number")
    table = document.add_table(3, 3)
    table.cell(1, 0).merge(table.cell(2, 1)).text = "Oolong"
    document.save(content := io.BytesIO())
    return _parts_of(content)


def _parts_of(content: io.BytesIO) -> dict[str, bytes]:
    with zipfile.ZipFile(content) as container:
        return {name: container.read(name) for name in container.namelist()}


def _packed(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as container:
        for name, part in parts.items():
            container.writestr(name, part)
    return content.getvalue()


FUZZERS = (
    Fuzzer("CSV", delimited, 40),
    Fuzzer("JSON Lines", json_lines, 40),
    Fuzzer("HTML, Markdown and text", markup, 40),
    Fuzzer("workbooks", workbooks, 20),
    Fuzzer("Word files", word_files, 2),
)
