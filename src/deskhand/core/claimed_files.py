"""Files that hold no definitions, and that a kind claims, such as diagrams.

A kind claims them by their suffix. It may also have `file_keys`, and then claims any YAML file that
has one of those keys and no `kind`.
"""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from deskhand.core.errors import shortened, suggestion
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document, Problem
from deskhand.core.values import to_text
from deskhand.core.yaml_files import EVALS_FOLDER, YAML_SUFFIXES, files_ending_in, read_bytes
from deskhand.core.yaml_values import Unreadable

_LONGEST_NAME = 48

Files = Mapping[str, Path | Document]
"""One that was claimed by its keys has been read already."""


def definition_files(folder: Path) -> list[Path]:
    """The YAML files and the claimed ones."""
    found = files_ending_in(folder, (*YAML_SUFFIXES, *_kinds_by_suffix()))
    return [path for path in found if path.parts[len(folder.parts)] != EVALS_FOLDER]


def claimant(file: str) -> str | None:
    """The kind that reads this file, unless it is YAML."""
    return _kinds_by_suffix().get(_suffix_of(file))


def with_claimed_files(
    documents: list[tuple[Document, bool]], files: Mapping[str, Path], problems: list[Problem]
) -> list[tuple[Document, bool]]:
    """Each document with the content of its `file`. A file that none names gets a document."""
    named = [each.data.get("file") for each, _ in documents if _kind_with_a_file(each)]
    taken = {_normal(each) for each in named}
    alone = [(_document_for(file), True) for file in files if file not in taken]
    by_keys = {each.file: each for each, _ in documents if _kind_by_keys(each)}
    definitions = [(each, whole) for each, whole in documents if not _kind_by_keys(each)]
    return [*_filled([*definitions, *alone], {**files, **by_keys}, problems)]


def _filled(
    documents: list[tuple[Document, bool]], files: Files, problems: list[Problem]
) -> Iterator[tuple[Document, bool]]:
    for document, whole in documents:
        if not (whole and _kind_with_a_file(document) and document.data.get("file")):
            yield document, whole
        elif problem := _misnamed(document, files):
            problems.append(problem)
            yield document, False
        else:
            yield _with_content(document, files, problems)


def _misnamed(document: Document, files: Files) -> Problem | None:
    kind, file = document.data["kind"], _normal(document.data["file"])
    own = [name for name, each in files.items() if (_kind_by_keys(each) or claimant(name)) == kind]
    if "content" in document.data:
        return document.problem(("content",), "`content` is read from the `file`. Take it out.")
    if file in own:
        return None
    suffixes = kinds()[kind].file_suffixes
    suffix = next((each for each in suffixes if each.endswith(Path(file).suffix)), suffixes[0])
    rule = f" Give its path from the workspace. It ends in {suffix}."
    cause = f"The workspace has no {kind} file {shortened(file)}."
    return document.problem(("file",), cause + (suggestion(file, own) or rule))


def _with_content(
    document: Document, files: Files, problems: list[Problem]
) -> tuple[Document, bool]:
    file = _normal(document.data["file"])
    try:
        content = base64.b64encode(_bytes_of(files[file])).decode()
    except Unreadable as error:
        problems.append(Problem(file, error.line, error.message))
        return document, False
    return replace(document, data=document.data | {"file": file, "content": content}), True


def _bytes_of(source: Path | Document) -> bytes:
    return read_bytes(source) if isinstance(source, Path) else to_text(source.data).encode()


def _kind_by_keys(source: Path | Document) -> str | None:
    data = source.data if isinstance(source, Document) else None
    if not isinstance(data, dict) or "kind" in data:
        return None
    claims = ((name, getattr(kind, "file_keys", ())) for name, kind in kinds().items())
    return next((name for name, keys in claims if not data.keys().isdisjoint(keys)), None)


def _document_for(file: str) -> Document:
    stem = PurePosixPath(file).name[: -len(_suffix_of(file))]
    name = re.sub(r"[^\w-]+", "_", re.sub(r"^[\W\d]+", "", stem)).rstrip("_")[:_LONGEST_NAME]
    return Document(file, {"kind": claimant(file), "name": name or stem, "file": file})


def _kind_with_a_file(document: Document) -> bool:
    data = document.data
    return isinstance(data, dict) and data.get("kind") in [*_kinds_by_suffix().values()]


def _normal(file: object) -> str:
    return PurePosixPath(str(file).replace("\\", "/")).as_posix()


def _suffix_of(file: str) -> str:
    return next((each for each in _kinds_by_suffix() if file.lower().endswith(each)), "")


def _kinds_by_suffix() -> dict[str, str]:
    return {suffix: name for name, kind in kinds().items() for suffix in kind.file_suffixes}
