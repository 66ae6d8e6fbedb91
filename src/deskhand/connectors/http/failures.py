"""Why a call failed, whether trying again can help, and whether the service may have acted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from deskhand.connectors.sending_once import OUTCOME_UNKNOWN
from deskhand.core.environment import Secrets
from deskhand.core.errors import DeskhandError, SourceError
from deskhand.core.retry_after import seconds_to_wait
from deskhand.core.values import to_text

MOST_CHARACTERS_QUOTED = 300

_MAY_PASS = (408, 425, 429, 500, 502, 503, 504)
_ABOUT_SIGN_IN = (401, 403, 407)
_KEYS_OF_A_MESSAGE = ("errors", "message", "detail", "error_description", "error", "title")
_ERRORS_QUOTED = 5


@dataclass(eq=False, repr=False)
class Failure(Exception):
    cause: str
    """In Deskhand's own words, which name no address."""
    said: Any = None
    """In the service's, which may hold a credential."""
    may_pass: bool = False
    may_have_acted: bool = False
    is_done: bool = False
    """The service has acted, and only its result is lacking."""
    part: Any = None
    """What did arrive of that result."""
    is_a_limit: bool = False
    status: int | None = None
    wait: float | None = None
    """The seconds for which the service asked to be left alone."""

    @classmethod
    def of_status(cls, status: int, headers: Mapping[str, str], said: Any) -> "Failure":
        phrase = next((f" {each.phrase}" for each in HTTPStatus if each == status), "")
        wait = seconds_to_wait(headers)
        may_pass = status in _MAY_PASS or (wait is not None and status == HTTPStatus.FORBIDDEN)
        return cls(
            f"the service answered {status}{phrase}",
            said,
            may_pass=may_pass,
            may_have_acted=not 400 <= status < 500,
            status=status,
            wait=wait,
        )

    def as_error(self, action: str, secrets: Secrets, *, writes: bool) -> DeskhandError:
        told = self.in_words(secrets)
        if writes and self.may_have_acted:
            return SourceError(told[0].upper() + told[1:], code=OUTCOME_UNKNOWN)
        message = f"{action} {'was not done' if writes else 'failed'}: {told} {self._advice()}"
        if self.may_pass:
            return SourceError(message, code="tool_unavailable")
        return DeskhandError(message, code="action_failed")

    def in_words(self, secrets: Secrets) -> str:
        """It is masked before it is cut, since a part of a secret would not be recognised."""
        masked = secrets.mask_message(_message_in(self.said))
        start = masked[: MOST_CHARACTERS_QUOTED * 10]
        words = "".join(each if each.isprintable() else " " for each in start).split()
        quoted = " ".join(words)[:MOST_CHARACTERS_QUOTED]
        return f'{self.cause}, and said "{quoted}".' if quoted else f"{self.cause}."

    def _advice(self) -> str:
        if self.may_pass:
            when = f"in {math.ceil(self.wait):,} s" if self.wait else "later"
            return f"Trying again {when} may help."
        if self.status in _ABOUT_SIGN_IN:
            return "Trying again will not help until its credentials or their rights are mended."
        return "Trying again with the same input will not help."


def _message_in(said: Any) -> str:
    if isinstance(said, list):
        return "; ".join(map(_message_in, said[:_ERRORS_QUOTED]))
    if isinstance(said, dict):
        found = next(filter(None, map(said.get, _KEYS_OF_A_MESSAGE)), None)
        return _message_in(found) if found else to_text(said) if said else ""
    return "" if said is None or said is True else str(said)
