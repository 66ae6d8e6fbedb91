"""How a call signs in."""

import base64
from typing import Literal, Self
from urllib.parse import quote_plus

from pydantic import model_validator

from deskhand.connectors.http.addresses import checked_url
from deskhand.connectors.http.filling import setting
from deskhand.connectors.http.request import FORM, HEADER_NAME, Request
from deskhand.connectors.templating import ENV
from deskhand.core.settings import Many, Settings
from deskhand.core.templates import placeholders

_NEEDED = {
    "key": ("key",),
    "bearer": ("token",),
    "basic": ("username",),
    "oauth": ("token_url", "client_id", "client_secret"),
}
_OPTIONAL = {
    "key": ("header", "parameter"),
    "basic": ("password",),
    "oauth": ("scopes", "parameters", "secret_in"),
}
_SECRET = ("key", "token", "password", "client_secret")


class Auth(Settings):
    """How to sign in to a web service. A credential must come from `${env:NAME}`."""

    type: Literal["key", "bearer", "basic", "oauth"]
    """`oauth` is OAuth 2's client credentials."""
    key: str | None = None
    """For `key`: the key."""
    header: str = "X-API-Key"
    """For `key`: the header that carries it."""
    parameter: str | None = None
    """For `key`: the query parameter that carries it, in place of a header."""
    token: str | None = None
    """For `bearer`: the token."""
    username: str | None = None
    """For `basic`: the user."""
    password: str | None = None
    """For `basic`: the password."""
    token_url: str | None = None
    """For `oauth`: where tokens are given out."""
    client_id: str | None = None
    """For `oauth`: the client's id."""
    client_secret: str | None = None
    """For `oauth`: the client's secret."""
    scopes: Many[str] = ()
    """For `oauth`: the scopes to ask for."""
    parameters: dict[str, str] = {}
    """For `oauth`: more to send with the request for a token, such as `audience`."""
    secret_in: Literal["header", "body"] = "header"
    """For `oauth`: where that request carries the id and the secret."""

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        needed = _NEEDED[self.type]
        if missing := [key for key in needed if not getattr(self, key)]:
            raise ValueError(f"`type: {self.type}` needs `{missing[0]}`.")
        if idle := self.model_fields_set - {"type", *needed, *_OPTIONAL.get(self.type, ())}:
            raise ValueError(f"`{min(idle)}` does not go with `type: {self.type}`.")
        if self.parameter and "header" in self.model_fields_set:
            raise ValueError("Give either `header` or `parameter`.")
        if not HEADER_NAME.fullmatch(self.header):
            raise ValueError("`header` must be one word, such as X-API-Key.")
        return self

    @model_validator(mode="after")
    def _keeps_secrets_out_of_the_file(self) -> Self:
        if not all(path.startswith(ENV) for path in placeholders(self.model_dump())):
            raise ValueError("`auth` can read ${env:NAME}, and no input.")
        for key in _SECRET:
            if (value := getattr(self, key)) and not placeholders(value):
                raise ValueError(
                    f"Write `{key}` as ${{env:NAME}}. Definitions are stored with each run."
                )
        return self

    def signed(self, request: Request) -> Request:
        """For all but `oauth`, which needs a token first."""
        if self.type == "key" and self.parameter:
            return request.with_parameter(self.parameter, self._value("key"))
        if self.type == "key":
            return request.with_header(self.header, self._value("key"))
        if self.type == "bearer":
            return request.with_header("authorization", f"Bearer {self._value('token')}")
        return request.with_header("authorization", f"Basic {self.basic_pair()}")

    def token_request(self) -> Request:
        url = checked_url(self._value("token_url"), "`token_url`")
        form = {"grant_type": "client_credentials", "scope": setting(" ".join(self.scopes)) or None}
        form |= {name: setting(value) for name, value in self.parameters.items()}
        headers = {"content-type": FORM}
        if self.secret_in == "body":
            form |= {key: self._value(key) for key in ("client_id", "client_secret")}
        else:
            headers["authorization"] = f"Basic {self.basic_pair()}"
        return Request("POST", url, headers, form)

    def basic_pair(self) -> str:
        """OAuth escapes the two parts, and plain HTTP does not."""
        if self.type == "oauth":
            parts = [quote_plus(self._value(key)) for key in ("client_id", "client_secret")]
        else:
            parts = [self._value("username"), self._value("password")]
        return base64.b64encode(":".join(parts).encode()).decode()

    def _value(self, key: str) -> str:
        return setting(getattr(self, key) or "")
