"""The lines of a text file."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from deskhand.core.errors import InputError, shortened
from deskhand.files.tables.options import Remedies

MAX_LINE_CHARACTERS = 10_000_000
_BYTES_SHOWN = 20
_PADDING_NULS = re.compile(r'(?<!\0)\0++(?=[,;|\t"\r\n]|$)')


def text_lines(path: Path, encoding: str, remedies: Remedies) -> Iterator[str]:
    """Each with its own line end."""
    with path.open(encoding=encoding, newline="") as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path.name}, line {number}: a line must have fewer than "
                        f"{MAX_LINE_CHARACTERS:,} characters."
                    )
                if "\0" in line and "\0" in (line := _PADDING_NULS.sub("", line)):
                    raise _not_text(path, encoding, f"line {number} has a NUL character", remedies)
                yield unicodedata.normalize("NFC", line.lstrip("\ufeff"))
        except UnicodeError as error:
            raise _not_text(path, encoding, _sign_of(error), remedies) from None


def _sign_of(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return str(error)
    near = error.object[max(error.start - _BYTES_SHOWN, 0) : error.end + _BYTES_SHOWN]
    return "it has " + shortened(near.decode(errors="replace").replace("\0", ""))


def _not_text(path: Path, encoding: str, sign: str, remedies: Remedies) -> InputError:
    return InputError(
        f"{path.name} is not {encoding.upper()} text: {sign}. Save it as UTF-8."
        + remedies.offer(
            "Or name its encoding: {} for most files from Excel on Windows, {} for its "
            "Unicode Text.",
            ("encoding", "cp1252"),
            ("encoding", "utf-16"),
        )
    )
