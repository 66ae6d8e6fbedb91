"""Routes for the files that users hand in, and for what agents make."""

from pathlib import PureWindowsPath
from urllib.parse import quote

from fastapi import Depends, Request, Response, UploadFile

from deskhand.core.errors import InputError
from deskhand.core.files import MAX_ATTACHMENT_BYTES
from deskhand.runs.artifacts import Artifacts
from deskhand.runs.uploads import Uploads
from deskhand.server.api import shapes
from deskhand.server.api.parameters import APage
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("files")

MAX_NAME_CHARACTERS = 255


class Download(Response):
    """Never the file's own type: a browser would run an uploaded page with this site's rights."""

    media_type = "application/octet-stream"


class Picture(Response):
    media_type = "image/*"


async def _one_file(request: Request) -> None:
    sent = (await request.form()).getlist("file")
    if len(sent) > 1:
        raise InputError(f"'file' was sent {len(sent):,} times. Upload one file in each request.")
    if sent and isinstance(sent[0], str):
        raise InputError("'file' must be a file with a name, as from curl -F file=@orders.csv.")


@router.post(
    "/uploads", response_model=shapes.Upload, status_code=201, dependencies=[Depends(_one_file)]
)
def upload(file: UploadFile, asker: Asker) -> Reply:
    """Keep a file. Give the reply as the value of a `file` input, or among a message's `files`."""
    name = PureWindowsPath(file.filename or "").name
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError(f"The file needs a name, of at most {MAX_NAME_CHARACTERS} characters.")
    if (file.size or 0) > MAX_ATTACHMENT_BYTES:
        raise InputError(f"The file is over {MAX_ATTACHMENT_BYTES:,} bytes.", code="too_large")
    kept = asker.services[Uploads].keep_bytes(name, file.file.read(), asker.principal.name)
    return Reply(dict(kept), 201)


@router.get("/uploads", response_model=shapes.Listing[shapes.ListedUpload])
def list_uploads(asker: Asker, page: APage) -> Reply:
    """Your own, the newest first."""
    return Reply(asker.services[Uploads].page(asker.principal.name, page))


@router.get("/uploads/{id}", response_class=Download)
def download(id: str, asker: Asker) -> Download:
    file = asker.services[Uploads].fetch(id, asker.principal.name)
    disposition = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
    return Download(file.content, headers={"Content-Disposition": disposition})


@router.get("/artifacts", response_model=shapes.Listing[shapes.ListedArtifact])
def list_artifacts(asker: Asker, page: APage) -> Reply:
    """Those that your runs made, the newest first."""
    return Reply(asker.services[Artifacts].page(asker.principal.name, page))


@router.get("/artifacts/{id}", response_model=shapes.Artifact)
def get_artifact(id: str, asker: Asker) -> Reply:
    return Reply(asker.services[Artifacts].fetch(id, asker.principal.name))


@router.get("/artifacts/{id}/image", response_class=Picture)
def get_image(id: str, asker: Asker) -> Picture:
    """The bytes of an artifact that is an image."""
    file = asker.services[Artifacts].file(id, asker.principal.name)
    return Picture(file.content, media_type=f"image/{file.name.rpartition('.')[2]}")
