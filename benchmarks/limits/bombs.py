"""Small files that unpack to a great many spaces, made without packing them all."""

import struct
import zipfile
import zlib
from pathlib import Path

_PIECE = 1_000_000
_GZIP_HEADER = b"\x1f\x8b\x08" + bytes(7)
_ZLIB_HEADER = b"\x78\x9c"
_A_STREAM = 500_000_000


def deflated(head: bytes, size: int) -> bytes:
    """So many bytes: `head`, and then spaces. A fully flushed piece can be repeated."""
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    pieces, rest = divmod(size - len(head), _PIECE)
    opening = packer.compress(head + b" " * rest) + packer.flush(zlib.Z_FULL_FLUSH)
    piece = packer.compress(b" " * _PIECE) + packer.flush(zlib.Z_FULL_FLUSH)
    return opening + piece * pieces + packer.flush()


def _checksum(head: bytes, size: int) -> int:
    pieces, rest = divmod(size - len(head), _PIECE)
    checksum, piece = zlib.crc32(head + b" " * rest), b" " * _PIECE
    for _ in range(pieces):
        checksum = zlib.crc32(piece, checksum)
    return checksum


def gzipped(head: bytes, size: int) -> bytes:
    return _GZIP_HEADER + deflated(head, size) + struct.pack("<II", _checksum(head, size), size)


def pdf_of_spaces(size: int) -> bytes:
    """One page, in streams of 500 MB. PDFium does without an index and checksums."""
    stream = _ZLIB_HEADER + deflated(b"", _A_STREAM)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/Contents[%s]>>" % (b"4 0 R " * (size // _A_STREAM)),
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def add_spaces(path: Path, name: str, size: int, *, stated: int | None = None) -> None:
    """Add a member that is no XML to a zip container, which claims the size `stated` for it."""
    with zipfile.ZipFile(path, "a") as container:
        container.writestr(member := zipfile.ZipInfo(name), deflated(b".", size))
        # Readers go by the directory, which is written from these as the container is closed.
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, stated or size
        member.CRC = _checksum(b".", member.file_size)
