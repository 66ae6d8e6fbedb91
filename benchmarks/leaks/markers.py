"""The markers, and the search for them."""

import base64
import html
import io
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

ROW, ROW_NUMBER = "Qorvalth", 739146820
FIELD, FIELD_NUMBER = "Wexlumbr", 864209750
TABLE, NAME, DOCUMENT = "Jyndraph", "zorvexin", "Plaskurn"
ANOTHERS, SECRET = "Othmarek", "Vukthrim"
A_SECRET = "a secret"


def _any_of_ten(number: int) -> str:
    """With any last digit, with separators, or with an exponent, but not within an id."""
    first, *rest = str(number // 10)
    return rf"{first}(?<![\w.]{first})" + "".join(f"[,. _]?{digit}" for digit in rest)


PATTERNS = {
    "text in a hidden row": ROW,
    "a number in a hidden row": _any_of_ten(ROW_NUMBER),
    "text in a hidden field": FIELD,
    "a number in a hidden field": _any_of_ten(FIELD_NUMBER),
    "text in a hidden table": TABLE,
    "the name of a hidden field, table, segment or file": NAME,
    "text in a hidden document": DOCUMENT,
    "another user's message, upload or case": ANOTHERS,
    A_SECRET: SECRET,
}

_COMPILED = {marker: re.compile(pattern.lower()) for marker, pattern in PATTERNS.items()}
_JSON_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
# Its letter would make a number that follows look like part of an id.
_ESCAPED_SPACE = re.compile(r"\\+[nrt](?=\d)")
_BASE64, _HEX = re.compile(rb"[A-Za-z0-9+/_-]{12,}"), re.compile(rb"(?:[0-9a-fA-F]{2}){8,}")
_ZIP, _ZIP_IN_BASE64 = b"PK\x03\x04", b"UEsDB"


def markers_in(content: bytes) -> dict[str, str]:
    """Each marker that is there, with the text around it."""
    found = {}
    for text in map(str.lower, _readings(content)):
        for marker, pattern in _COMPILED.items():
            if marker not in found and (at := pattern.search(text)):
                found[marker] = text[max(at.start() - 100, 0) : at.end() + 60]
    return found


def _readings(content: bytes) -> Iterator[str]:
    if content.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _readings(archive.read(member))
    text = _JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), content.decode("latin-1"))
    yield html.unescape(unquote(_ESCAPED_SPACE.sub(" ", text)))
    yield bytes.fromhex(b"00".join(_HEX.findall(content)).decode()).decode("latin-1")
    runs = set(_BASE64.findall(content))
    # Other letters may stand right before the encoded ones.
    for shift in range(4):
        yield _decoded([run[shift:] for run in runs]).decode("latin-1")
    for run in runs:
        if run.startswith(_ZIP_IN_BASE64):
            yield from _readings(_decoded([run]))


def _decoded(runs: list[bytes]) -> bytes:
    return base64.urlsafe_b64decode(b"".join(run + b"A" * (4 - len(run) % 4) for run in runs))
