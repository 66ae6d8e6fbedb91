"""A built page, with its content security policy."""

import secrets
from pathlib import Path

from fastapi import Response
from starlette.responses import HTMLResponse, PlainTextResponse

BUILT = Path(__file__).with_name("built")
_NONCE = "THE_STYLE_NONCE"
NOT_BUILT = (
    "This Deskhand was installed without its console, which needs Node.js to build.\n"
    "Install Node.js 20.19 or later, and then Deskhand again. The API works without it.\n"
)


def page(file: str = "index.html", *, framed_by: str = "'none'") -> Response:
    if not (BUILT / file).exists():
        return PlainTextResponse(NOT_BUILT, 404)
    nonce = secrets.token_urlsafe(16)
    html = (BUILT / file).read_text(encoding="utf-8").replace(_NONCE, nonce)
    return HTMLResponse(html, headers={"Content-Security-Policy": _policy(nonce, framed_by)})


def _policy(nonce: str, framed_by: str) -> str:
    """No script has a nonce. The components write style sheets, and those do."""
    return (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
        "img-src 'self' blob: data:; font-src 'self'; connect-src 'self'; form-action 'self'; "
        f"base-uri 'none'; frame-ancestors {framed_by}"
    )
