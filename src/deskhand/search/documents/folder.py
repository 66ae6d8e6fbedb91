"""Lists the documents in a folder, with what tells cheaply whether each has changed."""

import os
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from deskhand.core.errors import SourceError
from deskhand.files.documents.reader import SUFFIXES

MAX_FILES = 20_000

# Whoever put one of these in the folder meant it to be read, and is told that it is not.
_OTHER_DOCUMENTS = (".doc", ".docm", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx")
_SKIPPED = (".", "~$", "__MACOSX")


@dataclass(frozen=True)
class Origin:
    """Where a document's bytes are: at a path, or else among the uploads."""

    stamp: str
    path: Path | None = None
    problem: str | None = None
    """Why it is not to be opened."""


def tidy_name(name: str) -> str:
    """The same name however the system or the person spelled it, and fit to be stored."""
    name = unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))


def documents_in(folder: Path, shown: str) -> dict[str, Origin]:
    """A folder that is missing is an error, and not an empty one: a drive may only be offline."""
    found: dict[str, Origin] = {}
    root = Path(os.path.realpath(folder))
    try:
        for name, origin in _walk(root):
            found[name] = origin
            if len(found) > MAX_FILES:
                raise SourceError(
                    f"The folder '{shown}' holds more than {MAX_FILES:,} documents. Split it."
                )
    except OSError as error:
        raise SourceError(f"The folder '{shown}' cannot be read: {error.strerror}.") from None
    return found


def _walk(root: Path) -> Iterator[tuple[str, Origin]]:
    waiting = [("", path) for path in root.iterdir()]
    while waiting:
        within, path = waiting.pop()
        if path.name.startswith(_SKIPPED):
            continue
        name = tidy_name(f"{within}/{path.name}")
        is_document = path.suffix.lower() in (*SUFFIXES, *_OTHER_DOCUMENTS)
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                waiting += [(name, each) for each in path.iterdir()]
            elif origin := _origin(root, path, name, is_document=is_document):
                yield name, origin
        except OSError as error:
            if os.path.lexists(path):
                yield name, _refused(f"{name} cannot be read: {error.strerror}.")


def _origin(root: Path, path: Path, name: str, *, is_document: bool) -> Origin | None:
    if path.is_symlink() and (is_document or path.is_dir()):
        path = Path(os.path.realpath(path))
        if not path.is_relative_to(root):
            return _refused(f"{name} is a link that leads out of the folder, and is not followed.")
    if not is_document or not stat.S_ISREG((status := path.stat()).st_mode):
        return None
    # A copy may keep the size and the time of change. It cannot keep the inode's time too.
    return Origin(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}", path)


def _refused(problem: str) -> Origin:
    return Origin(stamp=problem, problem=problem)
