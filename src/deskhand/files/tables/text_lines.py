"""The lines of a text file."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from deskhand.core.errors import InputError, shortened
from deskhand.files.tables.options import Remedies

MAX_LINE_CHARACTERS = 10_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_WORD = re.compile(r'[^,;|\t"\r\n]{0,25}[\udc80-\udcff][^,;|\t"\r\n]{0,25}')
_PADDING_NULS = re.compile(r'(?<!\0)\0++(?=[,;|\t"\r\n]|$)')


def text_lines(path: Path, encoding: str, remedies: Remedies) -> Iterator[str]:
    """Each with its own line end."""

    def not_text(number: int, sign: str) -> InputError:
        return InputError(
            f"{path.name}, line {number}: the file is not {encoding.upper()} text: {sign}. Save it "
            "as UTF-8."
            + remedies.offer(
                "Or name its encoding: {} for most files from Excel on Windows, {} for its "
                "Unicode Text.",
                ("encoding", "cp1252"),
                ("encoding", "utf-16"),
            )
        )

    number = 0
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path.name}, line {number}: a line must have fewer than "
                        f"{MAX_LINE_CHARACTERS:,} characters."
                    )
                if not line.isascii():
                    if _UNDECODED.search(line):
                        raise not_text(number, f"it has {_undecoded_word(line)}")
                    line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
                if "\0" in line and "\0" in (line := _PADDING_NULS.sub("", line)):
                    raise not_text(number, "it has a NUL character")
                yield line
        except UnicodeError:
            raise not_text(number + 1, "it cannot be decoded from here on") from None


def _undecoded_word(line: str) -> str:
    word = _WORD.findall(line)[0].replace("\0", "")
    return shortened(_UNDECODED.sub("\ufffd", word))
