"""What an xlsx sheet says of its cells, and the workbook reader does not pass on."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from deskhand.core.errors import InputError
from deskhand.files.archives import DAMAGE, MAX_UNPACKED_BYTES

_CHUNK_BYTES = 1 << 22
_OVERLAP_BYTES = 1 << 14
_ERROR = re.compile(rb'<c r="(\w+)"[^<>]* t="e"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]* t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_STYLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]* s="(\d{1,7})"')
_SHARED_TEXT = re.compile(rb' t="s"[^<>]{0,99}>\s*<v>(\d{1,9})</v>')
_LEAST_BYTES_OF_A_CELL = 20
_UNREADABLE = (*DAMAGE, LookupError, ElementTree.ParseError)
_ONLY_ZEROS = re.compile(r"00+(?:[- ]0+)*")


@dataclass
class XlsxCells:
    """Empty for a workbook of another format."""

    first_error: str | None = None
    first_never_calculated: str | None = None
    masks: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and column, from 0: a format such as 00000, which shows the number 501 as 00501."""


def xlsx_cells(path: Path, sheet: str) -> XlsxCells:
    cells = XlsxCells()
    with (
        suppress(*_UNREADABLE),
        zipfile.ZipFile(path) as book,
    ):
        masks = _masks_by_style(book)
        for chunk in _chunks(book, _part_of(book, sheet)):
            if b"<f" in chunk and (found := _NEVER_CALCULATED.search(chunk)):
                cells.first_never_calculated = cells.first_never_calculated or found[1].decode()
            if b't="e"' in chunk and (found := _ERROR.search(chunk)):
                cells.first_error = cells.first_error or found[1].decode()
            for letters, row, style in _STYLED.findall(chunk) if masks else ():
                if int(style) in masks:
                    cells.masks[int(row) - 1, _position(letters)] = masks[int(style)]
    return cells


def refuse_repeated_texts(path: Path) -> None:
    """A workbook keeps each text once, and its reader makes a copy for each cell."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(path) as book:
        lengths = dict(enumerate(_lengths_of_texts(book)))
        sheets = [each for each in book.infolist() if "worksheets/" in each.filename.lower()]
        most_cells = sum(each.file_size for each in sheets) // _LEAST_BYTES_OF_A_CELL
        if most_cells * max(lengths.values(), default=0) <= MAX_UNPACKED_BYTES:
            return
        chunks = (chunk for each in sheets for chunk in _chunks(book, each.filename))
        size = sum(lengths.get(int(n), 0) for chunk in chunks for n in _SHARED_TEXT.findall(chunk))
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path.name} unpacks to over {MAX_UNPACKED_BYTES:,} bytes, with the text of each "
                "cell written out. Split it."
            )


def _lengths_of_texts(book: zipfile.ZipFile) -> Iterator[int]:
    with book.open("xl/sharedStrings.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag.rpartition("}")[2] == "si":
                yield sum(map(len, element.itertext()))
                element.clear()


def _chunks(book: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with book.open(name) as part:
        chunk = b""
        while more := part.read(_CHUNK_BYTES):
            chunk = chunk[-_OVERLAP_BYTES:] + more
            yield chunk


def _part_of(book: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _masks_by_style(book: zipfile.ZipFile) -> dict[int, str]:
    if "xl/styles.xml" not in book.namelist():
        return {}
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): re.sub(r'[\\"]', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    in_use = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: code for style, code in enumerate(in_use) if _ONLY_ZEROS.fullmatch(code)}


def _position(letters: bytes) -> int:
    return sum((letter - 64) * 26 ** int(place) for place, letter in enumerate(letters[::-1])) - 1
