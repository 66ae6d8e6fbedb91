"""OAuth's access tokens. They are kept in memory only, until shortly before they expire."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.core.context import Services

SECONDS_UNLESS_TOLD = 300
_SHARE_OF_ITS_LIFE = 0.9
_REMEMBERED = 20

Send = Callable[[Request], Awaitable[Reply]]


@dataclass(repr=False)
class _Held:
    tokens: deque[str] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    good_until: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Tokens:
    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Held] = defaultdict(_Held)

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def known(self) -> list[str]:
        """Earlier ones too, since they may still be good, and a service may quote them."""
        return [token for held in self._held.values() for token in held.tokens]

    async def get(self, asking: Request, send: Send, refused: str | None = None) -> str:
        """A token is found by the whole request for it, so a new secret gets a new one."""
        held = self._held[asking.url, repr(asking.encoded())]
        async with held.lock:
            if time.time() >= held.good_until or held.tokens[-1] == refused:
                held.good_until = 0
                token, seconds = await _new_token(asking, send)
                held.tokens.append(token)
                held.good_until = time.time() + seconds * _SHARE_OF_ITS_LIFE
            return held.tokens[-1]


async def _new_token(asking: Request, send: Send) -> tuple[str, float]:
    try:
        if not 200 <= (reply := await send(asking)).status < 300:
            raise reply.failure()
        given = reply.data()
    except Failure as failure:
        status = None if failure.may_pass else 401
        cause, said = f"in signing in, {failure.cause}", _reason_in(failure.said)
        raise replace(
            failure, cause=cause, said=said, may_have_acted=False, status=status
        ) from None
    token = given.get("access_token") if isinstance(given, dict) else None
    if not (isinstance(token, str) and token.strip() and token.isprintable()):
        raise Failure("in signing in, the service gave no access token")
    with suppress(ValueError, TypeError, OverflowError):
        return token.strip(), float(given.get("expires_in", ""))
    return token.strip(), SECONDS_UNLESS_TOLD


def _reason_in(said: Any) -> list[Any]:
    """The rest of such a reply may hold a token that is not known, and so cannot be masked."""
    fields = said if isinstance(said, dict) else {}
    return [fields[key] for key in ("error", "error_description") if fields.get(key)]
