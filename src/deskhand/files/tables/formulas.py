"""Finds the formulas of an xlsx sheet that have no value, which its reader takes for empty."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from deskhand.core.errors import InputError

_CHUNK_BYTES = 1 << 22
_OVERLAP_BYTES = 1 << 14
_ERROR = re.compile(rb'<c r="(\w+)"[^<>]* t="e"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]* t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def formula_notes(path: Path, sheet: str, title: str) -> list[str]:
    notes: list[str] = []
    for chunk in _sheet_xml(path, sheet):
        if b"<f" in chunk and (found := _NEVER_CALCULATED.search(chunk)):
            raise InputError(
                f"{title}: the formula in {found[1].decode()} was never calculated. Open the "
                "workbook in a spreadsheet program, and save it."
            )
        if not notes and b't="e"' in chunk and (found := _ERROR.search(chunk)):
            notes.append(f"Cells that show an error, such as {found[1].decode()}, are empty.")
    return notes


def _sheet_xml(path: Path, sheet: str) -> Iterator[bytes]:
    try:
        with zipfile.ZipFile(path) as book, book.open(_part_of(book, sheet)) as part:
            chunk = b""
            while more := part.read(_CHUNK_BYTES):
                chunk = chunk[-_OVERLAP_BYTES:] + more
                yield chunk
    except (zipfile.BadZipFile, KeyError, ElementTree.ParseError):
        return  # A workbook of another format.


def _part_of(book: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"
