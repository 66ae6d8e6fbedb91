"""Brings a collection's index in step with its files, and embeds only what changed."""

import hashlib
import threading
from collections import defaultdict
from pathlib import Path

from deskhand.core.context import Services
from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.files.documents.reader import Document, read_document, refuse_unfit
from deskhand.search.documents.folder import Origin
from deskhand.search.documents.index import Entry, in_context, key_of
from deskhand.search.documents.shelf import Progress, Shelf

# Raise it when passages are cut or their terms made in another way: every file is then read again.
_EDITION = 1
_BATCH = 32


class Turns:
    """Lets one thread at a time work on a collection, so that two do not embed the same file."""

    def __init__(self) -> None:
        self.locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @classmethod
    def for_services(cls, services: Services) -> "Turns":
        return cls()


def is_behind(shelf: Shelf) -> bool:
    """Opens no document."""
    entries = shelf.entries()
    stamps = {file: _marked(origin.stamp) for file, origin in _origins(shelf).items()}
    is_changed = stamps != {file: entry.stamp for file, entry in entries.items()}
    return is_changed or bool(_unembedded(shelf, entries))


def catch_up(shelf: Shelf, progress: Progress) -> None:
    if is_behind(shelf):
        sync(shelf, progress)


def sync(shelf: Shelf, progress: Progress) -> Json:
    """The counts are of documents, except for `embedded`, which is of passages."""
    with shelf.caller.services[Turns].locks[shelf.name]:
        origins, before = _origins(shelf), shelf.entries()
        gone = before.keys() - origins.keys()
        for file in gone:
            shelf.index.remove(file)
        read = _read_changes(shelf, origins, before, progress)
        embedded = _embed(shelf, progress)
        _discard_vectors(shelf, {entry.vectors for entry in before.values() if entry.vectors})
        entries = shelf.entries()
    loaded = {file for file, entry in entries.items() if entry.passages}
    counts: Json = {
        "read": len(loaded & read),
        "removed": len(gone),
        "unchanged": len(loaded - read),
        "embedded": embedded,
    }
    problems = [entry.problem for entry in entries.values() if entry.problem]
    problems += [
        f"{file} is both an upload and in the folder. The one in the folder is used."
        for file in shelf.uploaded()
        if file in origins and origins[file].path
    ]
    return counts | ({"problems": problems} if problems else {})


def store(shelf: Shelf, file: str, stamp: str, digest: str, document: Document) -> None:
    entry = Entry(file, _marked(stamp), _marked(digest), document.warning, pages=document.pages)
    shelf.index.replace(entry, document.passages)


def _origins(shelf: Shelf) -> dict[str, Origin]:
    return shelf.uploaded() | shelf.in_the_folder()


def _marked(text: str) -> str:
    return f"{_EDITION} {text}"


def _read_changes(
    shelf: Shelf, origins: dict[str, Origin], before: dict[str, Entry], progress: Progress
) -> set[str]:
    """Returns the files whose content was new."""
    changed = [
        file
        for file, origin in sorted(origins.items())
        if file not in before or before[file].stamp != _marked(origin.stamp)
    ]
    read = set()
    for done, file in enumerate(changed, 1):
        try:
            if _read(shelf, file, origins[file], before.get(file)):
                read.add(file)
        except InputError as error:
            entry = Entry(file, _marked(origins[file].stamp), problem=error.message)
            shelf.index.replace(entry, ())
        progress(f"Reading {shelf.name}", done, len(changed))
    return read


def _read(shelf: Shelf, file: str, origin: Origin, before: Entry | None) -> bool:
    if origin.problem:
        raise InputError(origin.problem)
    digest = _digest(origin.path, file) if origin.path else origin.stamp
    if before and before.digest == _marked(digest):
        shelf.index.mark(before, stamp=_marked(origin.stamp))
        return False
    document = read_document(origin.path, file) if origin.path else shelf.uploads.read(file)
    store(shelf, file, origin.stamp, digest, document)
    return True


def _digest(path: Path, file: str) -> str:
    try:
        refuse_unfit(path, file)
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None


def _unembedded(shelf: Shelf, entries: dict[str, Entry]) -> list[Entry]:
    return [e for e in entries.values() if e.passages and e.vectors != shelf.vectors_name]


def _embed(shelf: Shelf, progress: Progress) -> int:
    """Each batch is stored as it is made, so that work which was interrupted is not done again."""
    if not (waiting := _unembedded(shelf, shelf.entries())):
        return 0
    vectors, total = shelf.vectors(), sum(entry.passages for entry in waiting)
    known, done, embedded = set(vectors.digests()), 0, 0
    for entry in waiting:
        texts = [in_context(entry.file, each) for each in shelf.index.passages_of(entry.file)]
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            if new := {key: text for text in batch if (key := key_of(text)) not in known}:
                vectors.put(zip(new, new, shelf.embedder.embed(list(new.values())), strict=True))
            known.update(new)
            done, embedded = done + len(batch), embedded + len(new)
            progress(f"Embedding {shelf.name}", min(done, total), total)
        shelf.index.mark(entry, vectors=shelf.vectors_name)
    return embedded


def _discard_vectors(shelf: Shelf, used_before: set[str]) -> None:
    in_use = {entry.vectors for entry in shelf.index.entries().values()}
    for name in used_before - in_use - {shelf.vectors_name}:
        shelf.vectors(name).drop()
    # A passage is stored before its vector. So read in this order, no new vector looks unused.
    stored = shelf.vectors().digests().keys()
    shelf.vectors().remove(stored - shelf.index.keys())
