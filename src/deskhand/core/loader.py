"""Loads a folder into a workspace, collecting every mistake on the way."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from deskhand.core.claimed_files import claimant, definition_files, with_claimed_files
from deskhand.core.context import Caller
from deskhand.core.definition import ACTION, Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document, InvalidWorkspace, Problem, Report
from deskhand.core.validation import validate
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.core.yaml_files import read_documents
from deskhand.core.yaml_values import Unreadable

Stamps = dict[Path, tuple[int, int]]
Edits = dict[Path, Path | None]
"""Files to be read as if they had another's text, or with None as if they were gone."""

logger = logging.getLogger("deskhand")


def read_workspace(folder: Path, edits: Edits | None = None) -> tuple[Workspace, list[Problem]]:
    """Whatever could be loaded, and the mistakes that show without a database."""
    problems: list[Problem] = []
    documents, all_were_read = _read_folder(folder, edits or {}, problems)
    if not documents and not problems:
        raise DefinitionError(
            f"There are no definitions in {folder}. Name the workspace with -C FOLDER, "
            "or make one with `deskhand init URL` or `deskhand init --demo`."
        )
    workspace = _assemble(folder, documents, problems)
    if not all_were_read:
        # Any name may be in the unread file, so references cannot be judged.
        return _assemble(folder, [], []), in_file_order(problems)
    for definition, document in workspace.written():
        report = Report(document, problems)
        with report.catching():
            definition.check(workspace, report)
    return workspace, in_file_order(problems)


def _read_folder(
    folder: Path, edits: Edits, problems: list[Problem]
) -> tuple[list[tuple[Document, bool]], bool]:
    documents: list[tuple[Document, bool]] = []
    all_were_read = True
    sources: Edits = {path: path for path in definition_files(folder)} | edits
    files = {
        path.relative_to(folder).as_posix(): source
        for path, source in sorted(sources.items())
        if source
    }
    claimed = {file: source for file, source in files.items() if claimant(file)}
    for file, source in files.items():
        try:
            documents += () if file in claimed else read_documents(source, file, problems)
        except Unreadable as error:
            problems.append(Problem(file, error.line, error.message))
            all_were_read = False
    return with_claimed_files(documents, claimed, problems), all_were_read


def load_workspace(folder: Path) -> Workspace:
    workspace, problems = read_workspace(folder)
    if errors := [problem for problem in problems if not problem.advice]:
        raise InvalidWorkspace(errors)
    return workspace


def live_problems(
    caller: Caller,
    also: Callable[[Definition, Caller, Report], None],
    of: Iterable[tuple[Definition, Document]] | None = None,
) -> list[Problem]:
    """`also` checks the keys that every kind shares, where that needs a database."""
    problems: list[Problem] = []
    for definition, document in caller.workspace.written() if of is None else of:
        report = Report(document, problems)
        with report.catching():
            definition.check_live(caller, report)
        with report.catching():
            also(definition, caller, report)
    secrets = caller.workspace.secrets()
    return [replace(each, message=secrets.mask_message(each.message)) for each in problems]


def in_file_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))


def restore_workspace(snapshot: list[Json], current: Workspace) -> Workspace:
    """A stored snapshot, with today's rights and credentials."""
    documents = [Document("snapshot", data) for data in snapshot]
    documents += [origin for each, origin in current.written() if each.read_afresh]
    problems: list[Problem] = []
    workspace = _assemble(current.folder, [(each, True) for each in documents], problems)
    if problems:
        raise InvalidWorkspace(problems)
    return workspace


def _assemble(
    folder: Path, documents: Iterable[tuple[Document, bool]], problems: list[Problem]
) -> Workspace:
    entries: dict[tuple[str, str], tuple[Definition, Document]] = {}
    broken = []
    for document, whole in documents:
        definition, document = validate(document, problems) if whole else (None, document)
        if definition is None:
            broken += _claimed_names(document.data)
        elif (key := (definition.namespace, definition.name)) in entries:
            problems.append(_repeated(definition, document, entries[key][1]))
        else:
            entries[key] = (definition, document)
    built_in = [(each, None) for kind in kinds().values() for each in kind.built_in()]
    return Workspace(folder, [*built_in, *entries.values()], broken)


def _claimed_names(data: Any) -> list[tuple[str, str]]:
    if isinstance(data, list):
        return [claim for entry in data for claim in _claimed_names(entry)]
    if not isinstance(data, dict) or "name" not in data:
        return []
    kind = kinds().get(str(data.get("kind")))
    spaces = {kind.namespace} if kind else {ACTION, *(each.namespace for each in kinds().values())}
    return [(space, str(data["name"])) for space in spaces]


def _repeated(definition: Definition, document: Document, first: Document) -> Problem:
    place = first.problem(("name",), "")
    message = f"The name '{definition.name}' is already taken, at {place.file}:{place.line}."
    return document.problem(("name",), message)


class LiveWorkspace:
    """Follows a folder's edits. While an edit is broken, the last good definitions serve."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._looks_begun = 0
        self._stamps: Stamps
        self._load(self._read_stamps())

    def current(self) -> Workspace:
        """Callers who have waited together share one look, which began after they all asked."""
        begun_before = self._looks_begun
        with self._lock:
            if self._looks_begun != begun_before:
                return self._workspace
            self._looks_begun += 1
            try:
                self._follow_edits()
            except (DefinitionError, FileNotFoundError) as error:
                logger.warning("The edited definitions are not in use yet:\n%s", error)
            return self._workspace

    def _follow_edits(self) -> None:
        if (stamps := self._read_stamps()) != self._stamps:
            self._load(stamps)

    def _load(self, stamps: Stamps) -> None:
        try:
            self._workspace = load_workspace(self._folder)
        finally:
            # Loading tells of more files. For the others the earlier stamp counts, so that an edit
            # in between is not missed.
            self._stamps = self._read_stamps() | stamps

    def _read_stamps(self) -> Stamps:
        loaded = [path for kind in kinds().values() for path in kind.files_loaded(self._folder)]
        paths = [*definition_files(self._folder), *loaded]
        found = {path: path.stat() for path in paths if path.exists()}
        return {path: (status.st_mtime_ns, status.st_size) for path, status in found.items()}
