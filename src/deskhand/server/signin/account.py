"""The routes of someone who has signed in: who they are, their password and their tokens."""

from typing import Any, Literal, get_args

from fastapi import Request, Response
from pydantic import BaseModel

from deskhand.accounts.credentials import Credentials
from deskhand.accounts.passwords import Passwords
from deskhand.accounts.tokens import revoke_token, token_made_with
from deskhand.core.errors import Refused
from deskhand.core.principal import Right
from deskhand.core.values import Json, plain
from deskhand.server.api.parameters import APage
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.signin.attempts import Attempts
from deskhand.server.signin.identify import Proof
from deskhand.server.signin.welcome import link_to
from deskhand.server.site import Asker, TheSite

router = new_router("sign-in")


class SignedInWith(BaseModel):
    kind: Literal["token", "session", "jwt"]
    provider: str | None
    expires_at: str


class Me(BaseModel):
    user: str
    roles: list[str]
    attributes: dict[str, Any]
    rights: list[Right]
    has_password: bool
    credential: SignedInWith


class Token(BaseModel):
    id: str
    user: str
    name: str
    made_at: str
    expires_at: str
    made_with: Literal["workspace", "session", "token", "jwt"]
    parent: str | None


class MadeToken(Token):
    token: str


class Tokens(BaseModel):
    items: list[Token]
    next: str | None


class PasswordLink(BaseModel):
    url: str
    expires_at: str


class NewToken(Body):
    name: str = ""
    """What it is for."""
    expires: str | int | None = None
    """Such as `30d`, or seconds. By default, 90 days or as much of that as the caller may give."""


class NewPassword(Body):
    current: str
    new: str


class NewPasswordLink(Body):
    user: str
    expires: str | int | None = None
    """Such as `3d`, or seconds. A day by default."""


@router.get("/me", response_model=Me)
def get_me(asker: Asker, proof: Proof) -> Reply:
    """Who the caller is, and what they have signed in with."""
    user = asker.principal
    me = {
        "user": user.name,
        "roles": user.roles,
        "attributes": user.attributes,
        "rights": [right for right in get_args(Right) if user.may(right)],
        "has_password": Passwords(asker).is_set(user.name),
        "credential": {key: getattr(proof, key) for key in SignedInWith.model_fields},
    }
    return Reply(plain(me))


@router.put("/me/password", status_code=204)
def change_password(asker: Asker, proof: Proof, body: NewPassword, request: Request) -> Response:
    """Change the caller's password, which ends their other sessions."""
    with asker.services[Attempts].one(request, asker.principal.name):
        Passwords(asker).change(proof, body.current, body.new)
    return Response(status_code=204)


@router.get("/tokens", response_model=Tokens)
def list_tokens(asker: Asker, page: APage) -> Json:
    """The caller's own tokens, the newest first."""
    return asker.services[Credentials].page("token", asker.principal.name, page)


@router.post("/tokens", response_model=MadeToken, status_code=201)
def create_token(asker: Asker, proof: Proof, body: NewToken) -> Json:
    """Make a token for the caller. One that a token or JWT makes cannot outlast it."""
    secret, token = token_made_with(proof, asker, body.name, body.expires)
    return token.to_json() | {"token": secret}


@router.delete("/tokens/{id}", status_code=204)
def delete_token(asker: Asker, id: str) -> Response:
    """Revoke one of the caller's tokens, and those that were made with it."""
    revoke_token(asker.services, id, user_name=asker.principal.name)
    return Response(status_code=204)


@router.post("/password-links", status_code=201)
def create_password_link(
    site: TheSite, asker: Asker, proof: Proof, body: NewPasswordLink
) -> PasswordLink:
    """For admin: a one-time link with which a user of the workspace sets their password."""
    if not asker.principal.is_admin:
        raise Refused("Only admin may make a link that sets a password.")
    secret, link = Passwords(asker).new_link(body.user, body.expires, proof)
    return PasswordLink(url=link_to(site.url(), secret), expires_at=link.expires_at)
