"""A record's key and text, in the forms in which an index holds them."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from deskhand.core.values import plain
from deskhand.search.ranking.names import folded

MAX_RECORD_CHARACTERS = 2_000
_HALF = 20


def stored_key(value: Any) -> str:
    """As JSON, which keeps 7 and '7' apart."""
    return str(value) if type(value) is int else json.dumps(plain(value), ensure_ascii=False)


def text_of(cells: Iterable[Any], between: str = " ") -> str:
    parts = (str(plain(cell))[:MAX_RECORD_CHARACTERS] for cell in cells if cell is not None)
    tidy = (" ".join(part.split()) for part in parts)
    return between.join(filter(None, tidy))[:MAX_RECORD_CHARACTERS]


def digest_of(text: str) -> str:
    """Its first half is the same for texts that differ only in case, accents and spacing."""
    return _hashed(folded(text)) + _hashed(text)


def digests_like(text: str) -> tuple[str, str]:
    """The range that holds the digest of each such spelling."""
    first = _hashed(folded(text))
    return first + "0" * _HALF, first + "9" * _HALF


def is_digest_of(digest: str | None, text: str) -> bool:
    return digest is not None and digest[_HALF:] == _hashed(text)


def _hashed(text: str) -> str:
    # In digits, which every collation sorts alike.
    number = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())
    return str(number).zfill(_HALF)
