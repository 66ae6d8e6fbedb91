"""The console's one page, at each of its addresses, and the files that it loads."""

import secrets
from pathlib import Path

from fastapi import Request, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from deskhand.server.bodies import new_router
from deskhand.server.console.addresses import ASSETS, HOME, SECTIONS

BUILT = Path(__file__).with_name("built")

router = new_router("console", prefix="", include_in_schema=False)

_NONCE = "DESKHAND_STYLE_NONCE"
_NOT_BUILT = (
    "This Deskhand was installed without its console, which needs Node.js to build.\n"
    "Install Node.js 20.19 or later, and then Deskhand again. The API works without it.\n"
)
_assets = StaticFiles(directory=BUILT / "assets", check_dir=False)


def page(file: str = "index.html", *, framed_by: str = "'none'") -> Response:
    if not (BUILT / file).exists():
        return PlainTextResponse(_NOT_BUILT, 404)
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


def show_console() -> Response:
    return page()


for _path in (HOME, *(f"/{it}{rest}" for it in SECTIONS for rest in ("", "/{rest:path}"))):
    router.add_api_route(_path, show_console)


class _Compressed(Response):
    def __init__(self, reply: Response) -> None:
        super().__init__()
        self._reply = GZipMiddleware(reply, compresslevel=6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._reply(scope, receive, send)


@router.get(ASSETS + "/{name}")
async def get_asset(name: str, request: Request) -> Response:
    reply = await _assets.get_response(name, request.scope)
    # A file's name holds the hash of its content.
    reply.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return _Compressed(reply)
