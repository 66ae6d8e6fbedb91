"""Limits on the size of a file that is about to be read, packed and unpacked."""

import zipfile
from pathlib import Path

from deskhand.core.errors import InputError

MAX_FILE_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000


def refuse_oversized(path: Path) -> None:
    """Refuse a file that is too large, or a zip container that would be once it is unpacked."""
    try:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"{path.name} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. Split it."
            )
        unpacked = _unpacked_size(path)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror or error}.") from error
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path.name} unpacks to {unpacked:,} bytes, and the limit is "
            f"{MAX_UNPACKED_BYTES:,}. Split it."
        )


def _unpacked_size(path: Path) -> int:
    try:
        with zipfile.ZipFile(path) as container:
            return sum(member.file_size for member in container.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return 0  # Not a container, or a damaged one, which its reader will name as such.
