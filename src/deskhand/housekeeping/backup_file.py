"""A backup on disk: an entry on each line, between a line that names the format and a checksum."""

import gzip
import hashlib
import json
import os
import tempfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path

from deskhand.core.errors import DeskhandError, InputError
from deskhand.housekeeping.dumping import Entry

_FORMAT = b'{"deskhand_backup": 1}\n'
_GZIP = b"\x1f\x8b"


def write(file: Path, entries: Iterable[Entry]) -> None:
    """The name is given only to a whole backup."""
    _insist_on_a_new(file)
    with _private_draft(file) as draft:
        is_packed = file.suffix == ".gz"
        with gzip.GzipFile("", "wb", 3, draft) if is_packed else nullcontext(draft) as written:
            checksum = hashlib.sha256()
            for line in chain([_FORMAT], map(_line, entries)):
                checksum.update(line)
                written.write(line)
            written.write(_line({"sha256": checksum.hexdigest()}))


def read(file: Path) -> Iterator[Entry]:
    """All of it is checked before the first entry is given. It may change meanwhile, so it is
    checked again before the entries end."""
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is a folder or a pipe. Give a file, which is read twice.")
    deque(_checked_lines(file), maxlen=0)
    return map(json.loads, islice(_checked_lines(file), 1, None))


def _checked_lines(file: Path) -> Iterator[bytes]:
    """All but the checksum."""
    checksum, last = hashlib.sha256(), b""
    for line in _lines(file):
        if last:
            checksum.update(last)
            yield last
        last = line
    if last != _line({"sha256": checksum.hexdigest()}):
        raise _damaged(file)


def _insist_on_a_new(file: Path) -> None:
    if os.path.lexists(file):
        raise DeskhandError(f"{file} exists already. Give a new name.", code="file_exists")


def _line(entry: Entry) -> bytes:
    return json.dumps(entry).encode() + b"\n"


@contextmanager
def _private_draft(file: Path) -> Iterator[BufferedIOBase]:
    name = None
    try:
        descriptor, name = tempfile.mkstemp(".partial", ".deskhand-", file.parent)
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        _insist_on_a_new(file)
        Path(name).rename(file)
    except OSError as error:
        cause = f"{file} cannot be written: {error.strerror}."
        raise DeskhandError(cause, code="cannot_write") from None
    finally:
        if name:
            Path(name).unlink(missing_ok=True)


def _lines(file: Path) -> Iterator[bytes]:
    try:
        with file.open("rb") as stored:
            content = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == _GZIP else stored
            if content.read(len(_FORMAT)) != _FORMAT:
                raise InputError(f"{file} is no backup that this Deskhand can read.")
            yield _FORMAT
            yield from content
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise _damaged(file) from None
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.", code="unknown_file") from None


def _damaged(file: Path) -> InputError:
    return InputError(f"{file} is cut short or damaged, so nothing was changed.")
