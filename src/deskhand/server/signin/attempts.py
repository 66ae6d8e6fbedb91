"""Limits failed attempts at signing in."""

import hashlib
import ipaddress
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Request
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.strategies import FixedWindowRateLimiter

from deskhand.core.context import Services
from deskhand.core.errors import DeskhandError, Refused
from deskhand.server.counts import Counts
from deskhand.server.replies import Refusal

WINDOW_MINUTES = 15
FAILURES_OF_AN_ADDRESS = 100
FAILURES_OF_AN_ADDRESS_AT_AN_ACCOUNT = 10
FAILURES_AT_AN_ACCOUNT = 50

_FAILURES = ("unauthenticated", "forbidden")

_Counter = tuple[RateLimitItem, str]

logger = logging.getLogger("deskhand")


class Attempts:
    def __init__(self) -> None:
        self._counts = Counts()
        self._limiter = FixedWindowRateLimiter(self._counts)

    @classmethod
    def for_services(cls, services: Services) -> "Attempts":
        return cls()

    @contextmanager
    def one(self, request: Request, user: str | None = None) -> Iterator[None]:
        """Counted beforehand, so that attempts at once get no more. Only failures stay counted."""
        counted: list[_Counter] = []
        try:
            for counter in _counters(_address(request), user):
                counted.append(counter)
                self._count(counter)
            yield
        except DeskhandError as error:
            if error.code in _FAILURES:
                counted.clear()
                # Without the name: people type their password there.
                logger.warning("A sign-in from %s failed: %s", _address(request), error.message)
            raise
        finally:
            for rate, key in counted:
                self._counts.decr(rate.key_for(key))

    def pardon(self, request: Request, user: str) -> None:
        for counter in _counters(_address(request), user)[1:]:
            self._limiter.clear(*counter)

    def _count(self, counter: _Counter) -> None:
        if not self._limiter.hit(*counter):
            ends = self._limiter.get_window_stats(*counter).reset_time
            wait = max(1, math.ceil(ends - time.time()))
            cause = f"Too many sign-ins have failed. Try again in {math.ceil(wait / 60)} min."
            raise Refusal(Refused(cause, code="too_many_requests"), {"Retry-After": str(wait)})


def _counters(address: str, user: str | None) -> list[_Counter]:
    """One address runs out first, so it cannot lock an account's owner out."""
    limits = {f"from {address}": FAILURES_OF_AN_ADDRESS}
    if user is not None:
        account = hashlib.sha256(user.encode(errors="replace")).hexdigest()
        limits[f"at {account} from {address}"] = FAILURES_OF_AN_ADDRESS_AT_AN_ACCOUNT
        limits[f"at {account}"] = FAILURES_AT_AN_ACCOUNT
    return [(RateLimitItemPerMinute(most, WINDOW_MINUTES), key) for key, most in limits.items()]


def _address(request: Request) -> str:
    """With IPv6, one subscriber has a whole network."""
    try:
        address = ipaddress.ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
