"""The limits on uploads, tables and documents. The readers are those that every kind uses."""

import io
import os
import zipfile
from functools import partial
from pathlib import Path

import docx
import pypdfium2 as pdfium
import xlsxwriter

from benchmarks.limits.bench import ECHO, Bench, Work
from benchmarks.limits.bombs import add_spaces, pdf_of_spaces
from benchmarks.limits.trials import trial
from deskhand import DeskhandError
from deskhand.files.documents.reader import read_document
from deskhand.files.tables.reader import read_table
from deskhand.search.documents.folder import documents_in

_PDF = Path(__file__).parents[2] / "examples" / "wholesale" / "contracts" / "polder.pdf"
_UNPACKED = "Bytes in a workbook or Word file"
_CHARACTERS = "Bytes in any other document"
_LONG_TEXT = "x" * 32_000


def _table(path: Path) -> Work:
    return lambda: list(read_table(path).rows())


def _workbook(bench: Bench, texts: list[str]) -> Path:
    with xlsxwriter.Workbook(path := bench.folder / "teas.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["name", *texts])
    return path


def _filled_up(path: Path, size: int) -> Path:
    with zipfile.ZipFile(path) as container:
        taken = sum(each.file_size for each in container.infolist())
    add_spaces(path, "media/spaces.bin", size - taken)
    return path


@trial("Bytes in an upload or attachment", 100)
def a_large_upload(bench: Bench, size: int) -> Work:
    return partial(bench.define(ECHO).desk.upload, bench.padded("any.bin", "", size))


@trial("Rows of a table that is attached to a message", 2, is_cut=True)
def an_attached_table(bench: Bench, size: int) -> Work:
    path = bench.file("teas.csv", "name\n" + "tea\n" * size)
    read = bench.define(ECHO).calling("AttachedFile.read", file=path)
    return lambda: read()["warning"]


@trial("Bytes in an imported file or a dataset", only_beyond=True)
def a_large_table(bench: Bench, size: int) -> Work:
    return _table(bench.padded("teas.csv", "name\n", size, "tea\n"))


@trial(_UNPACKED, 2)
def a_packed_workbook(bench: Bench, size: int) -> Work:
    return _table(_filled_up(_workbook(bench, ["tea"]), size))


@trial(_UNPACKED, 2)
def a_packed_word_file(bench: Bench, size: int) -> Work:
    (document := docx.Document()).add_paragraph("Tea")
    document.save(str(path := bench.folder / "teas.docx"))
    return partial(read_document, _filled_up(path, size))


@trial(_UNPACKED, only_beyond=True)
def an_understated_size(bench: Bench, size: int) -> Work:
    add_spaces(path := _workbook(bench, []), "xl/spaces.xml", size, stated=1_000)
    return _table(path)


@trial(_UNPACKED, 4, only_beyond=True)
def one_text_in_every_cell(bench: Bench, size: int) -> Work:
    return _table(_workbook(bench, [_LONG_TEXT] * (size // len(_LONG_TEXT))))


@trial("Columns in a file", 500)
def named_columns(bench: Bench, size: int) -> Work:
    return _table(
        bench.file("teas.csv", f"{','.join(f'c{n}' for n in range(size))}\n{'1,' * (size - 1)}1")
    )


@trial("Columns in a file", 2_000)
def columns_without_names(bench: Bench, size: int) -> Work:
    return _table(bench.file("teas.csv", f"a,b{',' * (size - 2)}\n1,2{',' * (size - 2)}"))


@trial("Characters in a line of a file", 5)
def a_long_line(bench: Bench, size: int) -> Work:
    line = ",".join(["x" * (size // 100 - 1)] * 100)
    return _table(bench.file("teas.csv", f"{','.join(f'c{n}' for n in range(100))}\n{line}"))


@trial("Rows in a Parquet file", 2, only_beyond=True)
def one_value_in_every_row(bench: Bench, size: int) -> Work:
    import polars as pl  # Its threads would not survive a fork.

    pl.select(n=pl.repeat(None, size, dtype=pl.Boolean)).write_parquet(bench.folder / "a.parquet")
    return _table(bench.folder / "a.parquet")


@trial("Bytes in a PDF or Word document", 5)
def a_large_pdf(bench: Bench, size: int) -> Work:
    body, mark, ending = _PDF.read_bytes().rpartition(b"startxref")
    os.truncate(path := bench.file("terms.pdf", body), size - len(mark + ending))
    with path.open("ab") as file:
        file.write(mark + ending)
    return partial(read_document, path)


@trial("Pages in a PDF", 4)
def empty_pages(bench: Bench, size: int) -> Work:
    pdf = pdfium.PdfDocument(_PDF)
    for _ in range(size - len(pdf)):
        pdf.new_page(600, 800, 0).close()
    pdf.save(path := bench.folder / "terms.pdf")
    return partial(read_document, path)


@trial("Bytes of memory to read or draw a PDF", 2, only_beyond=True)
def packed_pages(bench: Bench, size: int) -> Work:
    return partial(read_document, bench.file("terms.pdf", pdf_of_spaces(size)))


@trial(_CHARACTERS, 50)
def a_long_text(bench: Bench, size: int) -> Work:
    return partial(read_document, bench.padded("terms.txt", "", size, "Oolong " * 70 + "tea.\n\n"))


@trial(_CHARACTERS, 500, only_beyond=True)
def merged_cells(bench: Bench, size: int) -> Work:
    cell = f'<td colspan="100" rowspan="100">{"x" * (size // 10_000)}'
    return partial(read_document, bench.file("a.html", f"<table><tr>{cell}{'<tr><td>1' * 99}"))


@trial(_CHARACTERS, 500, only_beyond=True)
def a_label_on_every_row(bench: Bench, size: int) -> Work:
    table = f"| {'x' * (size // 10_000)} |\n|---|\n" + "| 1 |\n" * 10_000
    return partial(read_document, bench.file("a.md", table))


@trial("Documents in a folder", 2)
def many_documents(bench: Bench, size: int) -> Work:
    (folder := bench.folder / f"of{size}").mkdir()
    for n in range(size):
        (folder / f"{n}.txt").touch()
    return partial(documents_in, folder, "papers")


@trial("Bytes of XML in a Word file", 4, only_beyond=True)
def empty_paragraphs(bench: Bench, size: int) -> Work:
    docx.Document().save(empty := io.BytesIO())
    path, body = bench.folder / "teas.docx", b"<w:body>" + b"<w:p/>" * (size // 6)
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", body), compresslevel=1)
    return partial(read_document, path)


@trial("Bytes of text in a batch of Parquet rows", only_beyond=True)
def one_text_in_every_row(bench: Bench, size: int) -> Work:
    import polars as pl

    names = pl.select(name=pl.repeat("x" * (size // 50_000), 50_000, dtype=pl.Categorical))
    names.write_parquet(path := bench.folder / "a.parquet", statistics=False)
    return _table(path)


@trial("Cells in a row of a file", 100, is_cut=True)
def empty_cells(bench: Bench, size: int) -> Work:
    """The refusal names the limit on columns, which is the one to keep to."""
    read = columns_without_names(bench, size)

    def is_refused() -> bool:
        try:
            read()
        except DeskhandError as error:
            return "columns" in error.message
        return False

    return is_refused
