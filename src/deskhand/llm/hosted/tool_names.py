"""Action names in the characters that every provider allows, and back."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

_LONGEST = 64
_ALLOWED = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST - 1}}}")


class ToolNames:
    def __init__(self, offered: Iterable[str]) -> None:
        self._originals: dict[str, str] = {}
        self._adapted: dict[str, str] = {}
        # A name that is allowed as it is goes first, so that no adapted one takes its place.
        for name in sorted(set(offered), key=lambda each: (not _ALLOWED.fullmatch(each), each)):
            self._originals[self.adapted(name)] = name

    def adapted(self, name: str) -> str:
        """Also for a name in the history that is no longer on offer."""
        if name not in self._adapted:
            candidate = _simplified(name)
            while len(candidate) > _LONGEST or candidate in self._adapted.values():
                digest = hashlib.sha256(f"{name}{candidate}".encode()).hexdigest()[:6]
                candidate = f"{candidate[: _LONGEST - 7]}_{digest}"
            self._adapted[name] = candidate
        return self._adapted[name]

    def original(self, name: str) -> str:
        return self._originals.get(name, name)


def _simplified(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name)
    unaccented = "".join(each for each in letters if not unicodedata.combining(each))
    simple = re.sub(r"[^A-Za-z0-9_-]", "_", unaccented)
    return simple if re.match(r"[A-Za-z_]", simple) else f"_{simple}"
