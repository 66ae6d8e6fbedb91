"""Finds files of cases, and reads them with the line of every key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from deskhand.core.errors import InputError
from deskhand.core.principal import ADMIN
from deskhand.core.problems import Document, KeyPath, Problem, Report
from deskhand.core.validation import validate_as
from deskhand.core.yaml_files import EVALS_FOLDER, read_documents, yaml_files
from deskhand.core.yaml_values import Unreadable
from deskhand.evals.cases import Case, CaseFile, Stub, Turn

_NO_CASES = "A file of cases has the key `cases`, with a list beneath it."


@dataclass(frozen=True)
class Entry:
    """A case, with its file's settings and its place there."""

    case: Case
    shared: CaseFile
    document: Document
    position: int
    folder: Path
    """Its file's, to which attached files are relative."""

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys([*self.shared.tags, *self.case.tags]))

    @property
    def now(self) -> datetime | None:
        return self.case.now or self.shared.now

    @property
    def stubs(self) -> list[Stub]:
        return [*self.case.stubs, *self.shared.stubs]

    @property
    def line(self) -> int:
        return self.document.problem(("cases", self.position), "").line

    def turns(self) -> list[tuple[Turn, KeyPath]]:
        earlier = [(turn, ("after", position)) for position, turn in enumerate(self.case.after)]
        return [*earlier, (self.case, ())]

    def user_of(self, turn: Turn) -> str:
        return turn.as_ or self.case.as_ or self.shared.as_ or ADMIN

    def agent_of(self, turn: Turn) -> str | None:
        return turn.agent or self.case.agent or self.shared.agent

    def report(self, problems: list[Problem]) -> Report:
        return Report(self.document, problems, ("cases", self.position))


def read_cases(
    workspace: Path, paths: Sequence[str | Path], problems: list[Problem]
) -> list[Entry]:
    """Those in the workspace's folder of evals, unless files or folders are named."""
    named = [file for path in paths for file in _files_at(workspace, Path(path).expanduser())]
    files = list(dict.fromkeys(named)) if paths else yaml_files(workspace / EVALS_FOLDER)
    entries = [entry for file in files for entry in _entries(file, workspace, problems)]
    if not entries and not problems:
        place = ", ".join(map(str, paths)) or f"{workspace / EVALS_FOLDER}"
        raise InputError(
            f"There are no cases in {place}. Write some, or make one with `deskhand to-case RUN`."
        )
    return entries


def _files_at(workspace: Path, path: Path) -> list[Path]:
    for place in (path, workspace / path):
        if place.exists():
            return yaml_files(place.resolve()) if place.is_dir() else [place.resolve()]
    raise InputError(f"There is no file or folder {path}.", code="unknown_file")


def _entries(file: Path, workspace: Path, problems: list[Problem]) -> Iterator[Entry]:
    base = next((each for each in (workspace, Path.cwd()) if file.is_relative_to(each)), None)
    shown = (file.relative_to(base) if base else file).as_posix()
    try:
        documents = [each for each, whole in read_documents(file, shown, problems) if whole]
    except Unreadable as error:
        problems.append(Problem(shown, error.line, error.message))
        return
    for document in documents:
        if shared := _validated(document, problems):
            for position, case in enumerate(shared.cases):
                yield Entry(case, shared, document, position, file.parent)


def _validated(document: Document, problems: list[Problem]) -> CaseFile | None:
    data = document.data
    if isinstance(data, dict) and "kind" in data:
        cause = f"{EVALS_FOLDER}/ holds no definitions. {_NO_CASES}"
    elif not isinstance(data, dict) or not data.keys().isdisjoint({"ask", "call"}):
        cause = _NO_CASES
    else:
        return validate_as(CaseFile, document, problems)[0]
    problems.append(document.problem((), cause))
    return None
