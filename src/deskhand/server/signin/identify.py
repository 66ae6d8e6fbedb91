"""Who a request is from."""

import re
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from deskhand.accounts.credentials import TOKEN_PREFIX, Credential, Credentials
from deskhand.accounts.jwts import bearer
from deskhand.accounts.people import still_stands_for
from deskhand.core.context import Visitor
from deskhand.core.errors import InputError, Refused
from deskhand.server.console.addresses import is_the_consoles
from deskhand.server.signin.cookies import SESSION, Cookies, refuse_other_sites
from deskhand.server.site import Site

_OPEN = re.compile(
    r"/healthz"
    r"|/auth/(providers|session|password)"
    r"|/auth/(sign-in|sign-out|set-password)"
    r"|/auth/oidc/[^/]+(/callback)?"
)


def is_open(path: str) -> bool:
    """Whether a path needs no sign-in."""
    return _OPEN.fullmatch(path) is not None or is_the_consoles(path)


def identify(site: Site, request: Request) -> Visitor:
    """A bearer token decides alone: where it is wrong, a cookie does not stand in."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        proof = _token(site, secret.strip())
    elif secret := Cookies(site, request).get(SESSION):
        if proof := site.services[Credentials].find("session", secret):
            refuse_other_sites(site, request, must_say=True)
    else:
        raise _nobody("Send a token, as Authorization: Bearer TOKEN, or sign in at /auth/sign-in.")
    if holder := holder_of(site, proof):
        request.state.proof = proof
        return holder
    raise _nobody("This token or session is wrong, has expired or has been revoked.")


def holder_of(site: Site, credential: Credential | None) -> Visitor | None:
    with suppress(InputError):
        if credential and still_stands_for(credential, held := site.visitor(credential.user_name)):
            return held
    return None


def _token(site: Site, secret: str) -> Credential | None:
    if secret.count(".") == 2 and not secret.startswith(TOKEN_PREFIX):
        return bearer(site.visitor(), secret)
    return site.services[Credentials].find("token", secret)


def _nobody(cause: str) -> Refused:
    return Refused(cause, code="unauthenticated")


async def _proof_of(request: Request) -> Credential:
    proof: Credential = request.state.proof
    return proof


Proof = Annotated[Credential, Depends(_proof_of)]
"""What the asker has signed in with."""
