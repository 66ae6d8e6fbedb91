"""The console's one page, at each of its addresses, and the files that it loads."""

from fastapi import Request, Response
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from deskhand.server.bodies import new_router
from deskhand.server.console import embedding
from deskhand.server.console.addresses import ASSETS, HOME, SECTIONS
from deskhand.server.console.document import BUILT, page

router = new_router("console", prefix="", include_in_schema=False)
router.include_router(embedding.router)

_assets = StaticFiles(directory=BUILT / "assets", check_dir=False)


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
