"""Reads a document of any format, or says why it cannot be read."""

import os
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.errors import DefinitionError, InputError
from deskhand.files.archives import refuse_oversized
from deskhand.files.documents.blocks import Block, NoText, Room, Unreadable
from deskhand.files.documents.passages import Passage, as_text, cut
from deskhand.files.documents.plain import read_text, text_blocks

MAX_DOCUMENT_BYTES = 200_000_000
MAX_TEXT_BYTES = 20_000_000

_MARKDOWN, _HTML, _TEXT = (".md", ".markdown"), (".html", ".htm"), (".txt",)
SUFFIXES = (".pdf", ".docx", *_MARKDOWN, *_HTML, *_TEXT)
"""In lower case. A file's own suffix may be in any."""


class OnlyPictures(InputError):
    """A PDF that has no text to read."""


@dataclass(frozen=True)
class Document:
    passages: tuple[Passage, ...]
    pages: int | None = None
    warning: str | None = None
    """A sentence on the part that could not be read, such as scanned pages."""
    has_scans: bool = False

    @property
    def text(self) -> str:
        return as_text(self.passages)


def read_document(path: Path, name: str | None = None, *, keep_margins: bool = False) -> Document:
    """Raises InputError with the reason. `name` stands for the file's own name and suffix.
    `keep_margins` keeps the headers and footers of a PDF's pages."""
    name = name or path.name
    refuse_unfit(path, name)
    try:
        return _read(path, name, keep_margins)
    except NoText as reason:
        raise OnlyPictures(f"{name} {reason}") from None
    except Unreadable as reason:
        raise InputError(f"{name} {reason}") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None


def read_whole_text(path: Path, name: str) -> str:
    """Text and Markdown exactly as they were written, and the text of any other format."""
    document = read_document(path, name)
    if document.warning:
        raise InputError(document.warning)
    is_text = Path(name).suffix.lower() in (*_TEXT, *_MARKDOWN)
    return read_text(path) if is_text else document.text


def read_workspace_text(workspace: Path, file: str) -> str:
    """The whole of a file that a definition names."""
    path = Path(os.path.realpath(workspace / file))
    if not path.is_relative_to(os.path.realpath(workspace)):
        raise DefinitionError(f"{file} is outside the workspace. Copy it in.")
    try:
        return read_whole_text(path, file)
    except InputError as error:
        raise DefinitionError(error.message) from None


def refuse_unfit(path: Path, name: str) -> None:
    """Refuse a file by its suffix or its size, before anything is read."""
    suffix = Path(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"{name} is not in a format that can be read. "
            "Save it as PDF, Word (.docx), Markdown, HTML or text."
        )
    try:
        refuse_oversized(path)
    except InputError as error:
        raise InputError(name + error.message.removeprefix(path.name)) from None
    most = MAX_DOCUMENT_BYTES if suffix in (".pdf", ".docx") else MAX_TEXT_BYTES
    if (size := path.stat().st_size) > most:
        raise InputError(f"{name} has {size:,} bytes, and the limit is {most:,}. Split it.")
    if not size:
        raise InputError(f"{name} is empty.")


def _read(path: Path, name: str, keep_margins: bool) -> Document:
    suffix = Path(name).suffix.lower()
    pages = warning = None
    has_scans = False
    if suffix == ".pdf":
        from deskhand.files.documents.pdf import read_pdf

        blocks, pages, warning, has_scans = read_pdf(path, keep_margins=keep_margins)
    else:
        blocks = _blocks(path, suffix)
    Room().take(sum(len(block.text) for block in blocks))
    if not (passages := tuple(cut(blocks))):
        raise (NoText if pages else Unreadable)("is empty: it holds no text.")
    return Document(passages, pages, warning and f"{name} {warning}", has_scans)


def _blocks(path: Path, suffix: str) -> list[Block]:
    if suffix in _TEXT:
        return text_blocks(read_text(path))
    if suffix == ".docx":
        from deskhand.files.documents.word import word_blocks

        return word_blocks(path)
    from deskhand.files.documents.html import html_blocks, markdown_blocks

    return (html_blocks if suffix in _HTML else markdown_blocks)(read_text(path))
