"""Lists, searches and reads the documents of a collection."""

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.core.words import folded
from deskhand.files.documents.passages import Passage, as_text
from deskhand.search.documents.ranking import best_passages
from deskhand.search.documents.shelf import Shelf

PART_CHARACTERS = 3_000
"""With its headings, a part fits what an agent's model is shown of a result."""


def list_files(shelf: Shelf, given: Json) -> Json:
    rows = [
        {"file": each.file, "pages": each.pages, "passages": each.passages, "problem": each.problem}
        for each in shelf.entries().values()
    ]
    return {"rows": rows, "truncated": False}


def search(shelf: Shelf, given: Json) -> Json:
    if not given["text"].strip():
        raise InputError("There is nothing to search for: the text is empty.")
    files = set(shelf.entries())
    if "file" in given:
        files = {shelf.named(given["file"], sorted(files))}
    return {"rows": best_passages(shelf, given["text"], given["limit"], files), "truncated": False}


def read(shelf: Shelf, given: Json) -> Json:
    entries = shelf.entries()
    entry = entries[shelf.named(given["file"], entries)]
    if not (passages := shelf.index.passages_of(entry.file)):
        raise InputError(entry.problem or f"{entry.file} was removed.")
    if "section" in given:
        passages = _in_section(passages, given["section"], entry.file)
    if "page" in given:
        if entry.pages is None:
            raise InputError(f"{entry.file} has no pages. Ask for a section, or for a part.")
        if given["page"] > entry.pages:
            raise InputError(f"{entry.file} ends at page {entry.pages}.")
        if not (passages := [each for each in passages if each.page == given["page"]]):
            what = "nothing of that section" if "section" in given else "no text"
            cause = f"Page {given['page']} of {entry.file} holds {what}. {entry.problem or ''}"
            raise InputError(cause.strip())
    parts = _parts(passages)
    if given["part"] > len(parts):
        raise InputError(f"There is no part {given['part']}: the last is {len(parts)}.")
    text = as_text(parts[given["part"] - 1])
    return {"file": entry.file, "part": given["part"], "parts": len(parts), "text": text}


def _in_section(passages: list[Passage], wanted: str, file: str) -> list[Passage]:
    """A heading, or several as a search shows them. The sections below it come along."""
    path = f" > {folded(wanted)} > "
    found = [each for each in passages if path in f" > {' > '.join(map(folded, each.trail))} > "]
    if not found:
        headings = [heading for each in passages for heading in each.trail]
        raise InputError(
            f"{file} has no section {shortened(wanted)}.{suggestion(wanted, headings)}"
        )
    return found


def _parts(passages: list[Passage]) -> list[list[Passage]]:
    parts: list[list[Passage]] = [[]]
    for passage in passages:
        if parts[-1] and len(as_text([*parts[-1], passage])) > PART_CHARACTERS:
            parts.append([])
        parts[-1].append(passage)
    return parts
