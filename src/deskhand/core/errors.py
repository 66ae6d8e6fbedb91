"""Errors, sorted by who can act on them. Codes are stable; messages are for people."""

import difflib
import json
from collections.abc import Iterable
from typing import Any

from deskhand.core.clipping import clipped


class DeskhandError(Exception):
    """An expected failure, with a message that names the cause."""

    code = "failed"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "family": _family_of(self).__name__}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "DeskhandError":
        family = next(family for family in _FAMILIES if family.__name__ == stored["family"])
        return family(stored["message"], code=stored["code"])


class DefinitionError(DeskhandError):
    """The developer can fix this, in the workspace."""

    code = "invalid_definition"


class InputError(DeskhandError):
    """The caller can fix this, by calling differently."""

    code = "invalid_input"


class QueryError(DeskhandError):
    """Whoever wrote the SQL can fix this."""

    code = "invalid_query"


class Refused(DeskhandError):
    """The call was understood, and a right or a rule forbids it."""

    code = "forbidden"


class Rejected(DeskhandError):
    """A person was asked, and declined."""

    code = "rejected"


class SourceError(DeskhandError):
    """The operator can fix this, at a database."""

    code = "source_unavailable"


class ModelError(DeskhandError):
    """The operator can fix this, at a model or its provider."""

    code = "model_unavailable"


_FAMILIES = (
    DefinitionError,
    InputError,
    QueryError,
    Refused,
    Rejected,
    SourceError,
    ModelError,
    DeskhandError,
)


def _family_of(error: DeskhandError) -> type[DeskhandError]:
    return next(family for family in _FAMILIES if isinstance(error, family))


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The valid name that was probably meant."""
    by_folded = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(name[:200].casefold(), by_folded, n=1, cutoff=0.6)
    return by_folded[close[0]] if close else None


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message: the nearest valid name, or else the valid ones."""
    known = list(dict.fromkeys(known))
    if meant := nearest(name, known):
        return f" Did you mean '{meant}'?"
    if 0 < len(known) <= 20:
        return f" Choose from: {', '.join(known)}."
    return ""


def shortened(value: object, most: int = 60) -> str:
    """A value as a message quotes it."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    text = repr(value) if isinstance(value, str) else str(value)
    return clipped(text, most)
