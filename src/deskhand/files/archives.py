"""Limits on the size of a file that is about to be read, packed and unpacked."""

import zipfile
import zlib
from contextlib import suppress
from copy import copy
from pathlib import Path

from deskhand.core.errors import InputError

MAX_FILE_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000

_PIECE_BYTES = 1 << 20
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_BEST_DEFLATION = 1_032
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
"""What reading a broken or encrypted zip container raises."""


def refuse_oversized(path: Path) -> None:
    """Refuse a file that is too large, or a zip container that would be once it is unpacked."""
    try:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"{path.name} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. Split it."
            )
        # What is no container is let pass. So is a damaged one, which its reader names as such.
        with suppress(*DAMAGE), zipfile.ZipFile(path) as container:
            _refuse_large_content(container, path)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from error


def _refuse_large_content(container: zipfile.ZipFile, path: Path) -> None:
    members = container.infolist()
    if (unpacked := sum(each.file_size for each in members)) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path.name} unpacks to {unpacked:,} bytes, and the limit is "
            f"{MAX_UNPACKED_BYTES:,}. Split it."
        )
    if any(each.compress_type not in _METHODS for each in members):
        raise InputError(f"{path.name} is packed in a way that cannot be read. Save it again.")
    at_most = sum(each.compress_size for each in members) * _BEST_DEFLATION
    if at_most > MAX_UNPACKED_BYTES and any(_is_understated(container, each) for each in members):
        raise InputError(
            f"{path.name} unpacks to more than it says, and the limit is {MAX_UNPACKED_BYTES:,} "
            "bytes. Save it again."
        )


def _is_understated(container: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """Readers unpack a member to its real end, whatever size the container states."""
    unbounded, size = copy(member), 0
    unbounded.file_size += MAX_UNPACKED_BYTES
    with suppress(*DAMAGE), container.open(unbounded) as content:
        while size <= member.file_size and (piece := content.read(_PIECE_BYTES)):
            size += len(piece)
    return size > member.file_size
