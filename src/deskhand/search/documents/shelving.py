"""Adds documents to a collection, and takes them out again."""

from deskhand.core.errors import InputError, Refused, shortened
from deskhand.core.values import Json
from deskhand.search.documents import upkeep
from deskhand.search.documents.folder import MAX_FILES, tidy_name
from deskhand.search.documents.shelf import Progress, Shelf
from deskhand.search.documents.uploads import read_content

MAX_NAME_CHARACTERS = 255


def add(shelf: Shelf, name: str, content: bytes, progress: Progress) -> Json:
    """Replaces an upload of the same name, but only by a document that can be read."""
    file = _fit_name(shelf, name)
    if len(shelf.uploaded().keys() - {file}) >= MAX_FILES:
        raise InputError(f"{shelf.name} holds {MAX_FILES:,} uploads, and can take no more.")
    document = read_content(content, file)
    origin = shelf.uploads.put(file, content)
    upkeep.store(shelf, file, origin.stamp, origin.stamp, document)
    upkeep.sync(shelf, progress)
    added = {"file": file, "pages": document.pages, "passages": len(document.passages)}
    return added | ({"problems": [document.warning]} if document.warning else {})


def remove(shelf: Shelf, name: str, progress: Progress, *, resumed: bool) -> Json:
    """Takes the exact name, so that a second try cannot reach another file."""
    file, uploaded = tidy_name(name.strip()), shelf.uploaded()
    if file in uploaded:
        shelf.uploads.remove(file)
    elif not resumed:
        meant = shelf.named(name, shelf.in_the_folder() | uploaded)
        if meant in uploaded:
            raise InputError(f"Give the whole name of the document to remove: '{meant}'.")
        raise InputError(f"{meant} is not an upload. Delete it from the folder '{shelf.folder}'.")
    upkeep.sync(shelf, progress)
    return {"removed": file}


def _fit_name(shelf: Shelf, name: str) -> str:
    file = tidy_name(name.strip())
    if (
        ".." in file.split("/")
        or not file.isprintable()
        or not 0 < len(file) <= MAX_NAME_CHARACTERS
    ):
        raise InputError(
            f"{shortened(name)} cannot name a document. Use a name such as 'sales/terms.pdf', "
            f"of at most {MAX_NAME_CHARACTERS} characters."
        )
    if not shelf.shows(file):
        raise Refused(
            f"{shelf.caller.principal.name} may not add {file}: "
            f"the `access` of {shelf.name} gives none of their roles a file of that name."
        )
    if file in shelf.in_the_folder():
        raise InputError(f"{file} is in the folder already. Change it there, or give another name.")
    return file
