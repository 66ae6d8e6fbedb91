"""A reply that has arrived whole."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.request import is_json, media_type
from deskhand.core.errors import InputError
from deskhand.core.values import MAX_DEPTH, from_text


@dataclass(frozen=True, repr=False)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes
    encoding: str
    next_link: str | None

    def data(self, *, may_be_text: bool = False) -> Any:
        """Services often mislabel JSON, so its look counts too."""
        try:
            text = self.content.decode(self.encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise self._unreadable("is neither JSON nor text") from None
        is_labelled = is_json(self.headers.get("content-type", ""))
        if not text.strip():
            return None
        if is_labelled or not may_be_text or text.lstrip().startswith(("{", "[")):
            with suppress(InputError):
                return from_text(text, "The reply")
        if may_be_text and not is_labelled:
            return text
        raise self._unreadable(f"is not valid JSON of at most {MAX_DEPTH} levels")

    def failure(self) -> Failure:
        """A page that is meant for a browser is not quoted."""
        said = None
        if media_type(self.headers.get("content-type", "")) != "text/html":
            with suppress(Failure):
                said = self.data(may_be_text=True)
        return Failure.of_status(self.status, self.headers, said)

    def _unreadable(self, fault: str) -> Failure:
        return Failure(f"the reply {fault}", may_have_acted=True, status=self.status)
