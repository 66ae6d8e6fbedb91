"""What identity providers publish, kept for a while: their addresses and their keys."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx2
from joserfc.errors import JoseError
from joserfc.jwk import Key, import_key

from deskhand.accounts.places import Places
from deskhand.accounts.provider import IdentityProvider, is_protected
from deskhand.core.context import Services
from deskhand.core.errors import DefinitionError, DeskhandError, shortened
from deskhand.core.outgoing import certificates
from deskhand.core.values import Json

TIMEOUT_SECONDS = 5
FRESH_SECONDS = 300
STALE_SECONDS = 3_600
"""How long the last keys serve while their provider is down."""
SECONDS_BETWEEN_FETCHES = 10
MOST_WAITING = 16

_ENDPOINTS = ("jwks_uri", "authorization_endpoint", "token_endpoint", "userinfo_endpoint")

logger = logging.getLogger("deskhand")


class Unavailable(DeskhandError):
    code = "provider_unavailable"

    def __init__(self, provider: IdentityProvider) -> None:
        super().__init__(f"{provider.label or provider.name} cannot be used now. Try again later.")


@dataclass(frozen=True)
class Published:
    metadata: Json
    keys: list[Key]
    at: float = -math.inf

    def age(self) -> float:
        return time.monotonic() - self.at


class Issuers:
    def __init__(self) -> None:
        self._known: dict[str, Issuer] = {}

    @classmethod
    def for_services(cls, services: Services) -> "Issuers":
        return cls()

    def of(self, provider: IdentityProvider) -> "Issuer":
        """An edit of the definition starts afresh."""
        return self._known.setdefault(provider.model_dump_json(), Issuer(provider))


class Issuer:
    def __init__(self, provider: IdentityProvider) -> None:
        self.provider = provider
        self._last, self._tried_at = Published({}, []), -math.inf
        self._fetching, self._waiting = threading.Lock(), Places(MOST_WAITING)

    def published(self) -> Published:
        if self._last.age() < (STALE_SECONDS if self._fetching.locked() else FRESH_SECONDS):
            return self._last
        try:
            return self.published_lately()
        except Unavailable:
            if self._last.age() < STALE_SECONDS:
                return self._last
            raise

    def published_lately(self) -> Published:
        """However many unknown keys callers name, the provider is asked only now and then."""
        with self.being_asked(), self._fetching:
            if time.monotonic() - self._tried_at >= SECONDS_BETWEEN_FETCHES:
                try:
                    metadata, keys = self._fetch()
                finally:
                    self._tried_at = time.monotonic()
                self._last = Published(metadata, keys, self._tried_at)
            if self._last.at != self._tried_at:
                raise Unavailable(self.provider)
            return self._last

    @contextmanager
    def being_asked(self) -> Iterator[None]:
        """The cause of a failure goes to the log only, since the caller may be anyone."""
        with self._waiting.one_or(Unavailable(self.provider)):
            try:
                yield
            except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, DefinitionError) as error:
                raise self.failure(str(error).partition("\n")[0] or repr(error)) from None

    def failure(self, cause: str) -> Unavailable:
        logger.warning("The identity provider %s failed: %s", self.provider.name, cause)
        return Unavailable(self.provider)

    def _fetch(self) -> tuple[Json, list[Key]]:
        keys_at = self.provider.setting("jwks_url")
        metadata = self._discover() if self.provider.client_id or not keys_at else {}
        listed = fetch_object(keys_at or metadata["jwks_uri"]).get("keys")
        if not (keys := list(_usable(listed if isinstance(listed, list) else []))):
            raise ValueError("It publishes no usable key.")
        return metadata, keys

    def _discover(self) -> Json:
        issuer = self.provider.setting("issuer")
        found = fetch_object(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        if found.get("issuer") != issuer:
            raise ValueError(f"It calls itself {shortened(found.get('issuer'), 200)}.")
        needed = _ENDPOINTS[: 3 if self.provider.client_id else 1]
        for key in _ENDPOINTS:
            if (key in needed or found.get(key)) and not is_protected(str(found.get(key))):
                raise ValueError(f"Its `{key}` is missing, or is no https:// address.")
        return found


def fetch_object(address: str, headers: dict[str, str] | None = None) -> Json:
    reply = httpx2.get(address, headers=headers, timeout=TIMEOUT_SECONDS, verify=certificates())
    found = reply.raise_for_status().json()
    if not isinstance(found, dict):
        raise ValueError(f"{address} gave no JSON object.")
    return found


def _usable(listed: list[Any]) -> Iterator[Key]:
    """A key of a kind that is not understood must not cost the others."""
    for each in listed:
        with suppress(JoseError, ValueError, TypeError):
            yield import_key(each)
