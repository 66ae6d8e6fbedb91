"""OpenID Connect's authorization code flow, with PKCE."""

import hmac
from contextlib import suppress

from authlib.integrations.base_client import OAuthError
from authlib.integrations.httpx_client import OAuth2Client
from authlib.oidc.core import CodeIDToken

from deskhand.accounts.issuers import TIMEOUT_SECONDS, Issuer, fetch_object
from deskhand.accounts.jwts import LEEWAY_SECONDS, Jwt, refusing_wrong_claims
from deskhand.core.errors import Refused, shortened
from deskhand.core.outgoing import certificates
from deskhand.core.values import Json


class CodeFlow:
    """One sign-in. Its state, nonce and verifier follow from a seed that only the browser keeps,
    so a visitor who has not signed in costs the server no storage."""

    def __init__(self, issuer: Issuer, callback: str, seed: str) -> None:
        self._issuer, self._provider, self._callback = issuer, issuer.provider, callback
        self._state, self._nonce, self._verifier = (
            hmac.digest(seed.encode(), f"{purpose} {callback}".encode(), "sha256").hex()
            for purpose in ("state", "nonce", "verifier")
        )

    def address(self) -> str:
        """Where to send the browser."""
        metadata = self._issuer.published().metadata
        with self._issuer.being_asked(), self._client(metadata) as client:
            return client.create_authorization_url(
                metadata["authorization_endpoint"], self._state, self._verifier, nonce=self._nonce
            )[0]

    def has_state(self, state: str) -> bool:
        return state.isascii() and hmac.compare_digest(state, self._state)

    def claims(self, code: str) -> Json:
        metadata = self._issuer.published().metadata
        tokens = self._exchange(metadata, code)
        claims = self._verified(tokens)
        claims = _in_the_access_token(tokens["access_token"], claims) | claims
        if metadata.get("userinfo_endpoint") and self._provider.lacks_some_of(claims):
            return self._user_info(metadata["userinfo_endpoint"], tokens, claims["sub"]) | claims
        return claims

    def _exchange(self, metadata: Json, code: str) -> Json:
        try:
            with self._issuer.being_asked(), self._client(metadata) as client:
                endpoint = metadata["token_endpoint"]
                tokens = client.fetch_token(endpoint, code=code, code_verifier=self._verifier)
        except OAuthError as error:
            if error.error != "invalid_grant":
                raise self._issuer.failure(f"It answered {shortened(error.error)}.") from None
            cause = "This sign-in has been used, or has expired. Start again."
            raise Refused(cause, code="unauthenticated") from None
        if not all(isinstance(tokens.get(key), str) for key in ("id_token", "access_token")):
            raise self._issuer.failure("It gave no ID token, or no access token.")
        return dict(tokens)

    def _verified(self, tokens: Json) -> Json:
        jwt, client = Jwt(tokens["id_token"]), self._provider.setting("client_id")
        claims = jwt.verified(self._issuer, client)
        sent = {"nonce": self._nonce, "client_id": client}
        with refusing_wrong_claims():
            CodeIDToken(claims, jwt.header, params=sent).validate(leeway=LEEWAY_SECONDS)
        return claims

    def _user_info(self, endpoint: str, tokens: Json, subject: str) -> Json:
        """Some providers keep all but the subject out of the ID token."""
        with self._issuer.being_asked():
            found = fetch_object(endpoint, {"Authorization": f"Bearer {tokens['access_token']}"})
        if found.get("sub") != subject:
            raise self._issuer.failure("Its user info is of another subject than its ID token.")
        return found

    def _client(self, metadata: Json) -> OAuth2Client:
        secret = self._provider.setting("client_secret")
        offered = metadata.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
        method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
        return OAuth2Client(
            self._provider.setting("client_id"),
            secret or None,
            method if secret else "none",
            scope=" ".join(dict.fromkeys(["openid", *self._provider.scopes])),
            redirect_uri=self._callback,
            code_challenge_method="S256",
            timeout=TIMEOUT_SECONDS,
            verify=certificates(),
        )


def _in_the_access_token(token: str, of_the_id_token: Json) -> Json:
    """Keycloak gives roles only there. It came straight from the provider, as user info does."""
    with suppress(Refused):
        claims = Jwt(token).unchecked
        if all(claims.get(key) == of_the_id_token[key] for key in ("iss", "sub")):
            return claims
    return {}
