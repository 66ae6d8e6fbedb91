"""Reads a Word document as it would print with its tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.exceptions import XmlchemyError
from docx.oxml.parser import parse_xml
from lxml import etree

from deskhand.files.archives import DAMAGE
from deskhand.files.documents.blocks import (
    LOWEST_LEVEL,
    Block,
    Room,
    Unreadable,
    could_be_a_heading,
    one_line,
    table_blocks,
)
from deskhand.files.documents.word_numbering import NAMESPACES, Numbering, find, setting

MAX_XML_BYTES = 50_000_000

_W = f"{{{NAMESPACES['w']}}}"
# Word keeps an encrypted document in the container of its older format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_DAMAGE = (*DAMAGE, etree.LxmlError, OpcError, XmlchemyError, KeyError, TypeError, AttributeError)
_ON = "[not(@w:val='0' or @w:val='false')]"
_NOT_SHOWN = (
    f".//w:del[not(parent::w:trPr)] | .//w:tr[w:trPr/w:del] | .//w:moveFrom | .//mc:Fallback"
    f" | .//w:r[w:rPr/w:vanish{_ON} or w:rPr/w:strike{_ON}]"
)
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n"}
_MOST_SPANNED = 63
_BEFORE_XML = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"
"""Byte order marks, the other bytes of a wide character, and white space."""


def word_blocks(path: Path) -> list[Block]:
    with path.open("rb") as file:
        if file.read(len(_OLD_CONTAINER)) == _OLD_CONTAINER:
            raise Unreadable(
                "is encrypted, or in the older .doc format. Save it as .docx, without a password."
            )
        try:
            _refuse_much_xml(file)
            return list(_Reading(docx.Document(file)).blocks())
        except _DAMAGE:
            raise Unreadable("is damaged, or is not a Word document. Save it again.") from None


def _refuse_much_xml(file: BinaryIO) -> None:
    """It is parsed whole, into a tree of many times its size. Pictures are not."""
    with zipfile.ZipFile(file) as container:
        size = sum(each.file_size for each in container.infolist() if _may_be_xml(container, each))
    if size > MAX_XML_BYTES:
        raise Unreadable(
            f"unpacks to {size:,} bytes of XML, and the limit is {MAX_XML_BYTES:,}. Split it."
        )


def _may_be_xml(container: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """By how it begins, since a part can have any name."""
    with container.open(member) as content:
        return content.read(100).lstrip(_BEFORE_XML)[:1] in (b"<", b"")


class _Reading:
    def __init__(self, document: Any) -> None:
        self._body, self._room = document.element.body, Room()
        self._styles = {
            each.get(f"{_W}styleId"): each for each in find(document.styles.element, "w:style")
        }
        parts = {
            link.reltype.rpartition("/")[2]: link.target_part
            for link in document.part.rels.values()
            if not link.is_external
        }
        self._numbering = Numbering(
            parse_xml(parts["numbering"].blob) if "numbering" in parts else None
        )
        self._notes = {
            (f"{kind}Reference", note.get(f"{_W}id")): note
            for kind in ("footnote", "endnote")
            if f"{kind}s" in parts
            for note in _as_shown(parse_xml(parts[f"{kind}s"].blob))
        }

    def blocks(self) -> Iterator[Block]:
        return self._within(_as_shown(self._body))

    def _within(self, parent: Any) -> Iterator[Block]:
        for element in parent:
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{_W}tbl":
                yield from self._table(element)
            else:
                yield from self._within(element)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        text, formats = self._text(paragraph).strip(), self._formats(paragraph)
        names = [setting(each, "w:name").lower() for each in formats[1:]]
        if not text or any(name.startswith("toc ") for name in names):
            return
        level = _level(names, _first(formats, "w:pPr/w:outlineLvl"))
        if (numbering := _first(formats, "w:pPr/w:numPr/w:numId")) not in ("", "0"):
            depth = min(max(int(_first(formats, "w:pPr/w:numPr/w:ilvl") or 0), 0), 8)
            label = self._numbering.next_label(numbering, depth)
            self._room.take(len(label))
            yield Block(f"{'  ' * depth}{label} {text}", level, tight=True)
        elif level is None and could_be_a_heading(text) and _is_bold(paragraph):
            yield Block(text, LOWEST_LEVEL)
        else:
            yield Block(text, level)

    def _formats(self, paragraph: Any) -> list[Any]:
        """The paragraph, its style, and the styles that this one is based on."""
        formats, name = [paragraph], setting(paragraph, "w:pPr/w:pStyle")
        while name in self._styles and self._styles[name] not in formats:
            formats.append(self._styles[name])
            name = setting(formats[-1], "w:basedOn")
        return formats

    def _table(self, table: Any) -> Iterator[Block]:
        rows = find(table, "w:tr | w:sdt/w:sdtContent/w:tr")
        if len(rows) < 2:
            yield from self._within(table)
            return
        grid: list[list[str]] = []
        for row in rows:
            grid.append(self._cells(row, grid[-1] if grid else []))
        has_header = bool(find(rows[0], f"w:trPr/w:tblHeader{_ON}")) or _is_bold(rows[0])
        yield from table_blocks(grid, self._room, has_header=has_header)

    def _cells(self, row: Any, above: list[str]) -> list[str]:
        """A merged cell stands in each row and column that it covers."""
        cells = [""] * min(max(int(setting(row, "w:trPr/w:gridBefore") or 0), 0), _MOST_SPANNED)
        for cell in find(row, "w:tc | w:sdt/w:sdtContent/w:tc"):
            text = one_line(self._text(cell))
            if find(cell, "w:tcPr/w:vMerge[not(@w:val='restart')]") and len(cells) < len(above):
                text = above[len(cells)]
            span = min(max(int(setting(cell, "w:tcPr/w:gridSpan") or 1), 1), _MOST_SPANNED)
            self._room.take_cell(text, span)
            cells += [text] * span
        return cells

    def _text(self, parent: Any) -> str:
        """A footnote stands in brackets at its mark, so that it shares its sentence's passage."""
        texts = []
        for element in find(parent, ".//w:r/* | .//w:p"):
            tag = element.tag.removeprefix(_W)
            if (note := self._notes.pop((tag, element.get(f"{_W}id")), None)) is not None:
                texts.append(f" [{one_line(self._text(note))}]")
            else:
                texts.append(element.text or "" if tag == "t" else _MARKS.get(tag, ""))
        return "".join(texts)


def _as_shown(root: Any) -> Any:
    for element in find(root, _NOT_SHOWN):
        element.getparent().remove(element)
    return root


def _first(formats: list[Any], path: str) -> str:
    return next(filter(None, (setting(each, path) for each in formats)), "")


def _level(style_names: list[str], outline: str) -> int | None:
    for name in style_names:
        if named := re.fullmatch(r"title|heading ([1-9])", name):
            return int(named[1] or 0)
    return int(outline) + 1 if re.fullmatch("[0-8]", outline) else None


def _is_bold(parent: Any) -> bool:
    return not find(parent, f".//w:r[normalize-space(w:t)][not(w:rPr/w:b{_ON})]")
