"""The script that another site loads, and the page that it puts in a frame."""

from fastapi import Response
from starlette.responses import PlainTextResponse

from deskhand.server.bodies import new_router
from deskhand.server.console.addresses import EMBED_FRAME, EMBED_SCRIPT
from deskhand.server.console.document import BUILT, NOT_BUILT, page
from deskhand.server.settings import Server
from deskhand.server.site import TheSite

router = new_router("console", prefix="", include_in_schema=False)

_NOT_LISTED = "This site may not embed Deskhand. Add its origin to `embed_in` in the `server` kind."


@router.get(EMBED_SCRIPT)
def get_embed_script() -> Response:
    if not (script := BUILT / "embed.js").exists():
        return PlainTextResponse(NOT_BUILT, 404)
    headers = {"Cache-Control": "public, max-age=300"}
    return Response(script.read_bytes(), media_type="text/javascript", headers=headers)


@router.get(EMBED_FRAME)
def get_embed_frame(site: TheSite, origin: str = "") -> Response:
    """The page takes messages from `origin` alone, and the browser lets no other frame it."""
    if origin not in Server.of(site.visitor().workspace).hosts():
        # Any site may show these words: whoever sets up the embedding has to read them.
        return PlainTextResponse(
            _NOT_LISTED, 403, {"Content-Security-Policy": "default-src 'none'"}
        )
    return page("embed.html", framed_by=origin)
