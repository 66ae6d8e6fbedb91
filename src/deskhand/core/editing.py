"""Changes a workspace's files for someone who does not hold its folder."""

import hashlib
import os
import re
import shutil
import tempfile
import threading
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from deskhand.core.claimed_files import claimant, definition_files
from deskhand.core.environment import Secrets
from deskhand.core.errors import DeskhandError, InputError, Refused, shortened
from deskhand.core.line_endings import in_the_manner_of
from deskhand.core.loader import Edits, read_workspace
from deskhand.core.problems import InvalidWorkspace, Problem
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.core.yaml_files import EVALS_FOLDER, YAML_SUFFIXES, read_text
from deskhand.core.yaml_values import Unreadable

_NEW_FILE = re.compile(r"(?:\w[\w -]{0,59}/){0,8}\w[\w .-]{0,59}\.\w{1,9}")
_one_edit_at_a_time = threading.Lock()


class DefinitionFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._serving, self._folder = workspace, workspace.folder

    def names(self) -> list[str]:
        paths = definition_files(self._folder)
        return [path.relative_to(self._folder).as_posix() for path in paths]

    def problems(self) -> list[Problem]:
        return _mistakes(read_workspace(self._folder)[1])

    def read(self, file: str) -> Json:
        """The version is taken first, so that it never stands for an edit that the text lacks."""
        path = self._existing(file)
        try:
            version, text = self._version(file), read_text(path)
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from None
        except Unreadable as error:
            raise InputError(f"{file}: {error.message}") from None
        for workspace in (self._serving, read_workspace(self._folder)[0]):
            refuse_secrets(workspace, file, text)
        return {"file": file, "text": text, "version": version}

    def save(self, file: str, text: str, version: str | None) -> Json:
        """`version` is that of the file as it was read, and None for a new one."""
        path = self._path(file)
        with _one_edit_at_a_time, self._draft(path, text) as draft:
            refuse_secrets(self._checked_with({path: draft}), file, text)
            self._insist_on(file, version)
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path.resolve())
            return {"file": file, "text": text, "version": self._version(file)}

    def delete(self, file: str, version: str | None) -> None:
        with _one_edit_at_a_time, _explaining():
            self._checked_with({(path := self._existing(file)): None})
            self._insist_on(file, version)
            path.unlink()

    def with_unsaved(self, texts: Mapping[str, str]) -> Workspace:
        """The workspace as if these files had these texts. It refuses what `save` would."""
        with self._aside(texts) as edits:
            workspace = self._checked_with(edits)
        for file, text in texts.items():
            refuse_secrets(workspace, file, text)
        return workspace

    def read_unsaved(self, texts: Mapping[str, str]) -> tuple[Workspace, list[Problem]]:
        """Like `with_unsaved`, but whatever could be loaded, with all mistakes and advice."""
        with self._aside(texts) as edits:
            return read_workspace(self._folder, edits)

    def added(self, problems: list[Problem]) -> list[Problem]:
        """The mistakes that the saved files do not have. One that stands already, perhaps on
        another line, must not keep the others from their mending."""
        mistakes = _mistakes(problems)
        standing = Counter(map(_apart_from_its_line, self.problems() if mistakes else ()))
        more = Counter(map(_apart_from_its_line, mistakes)) - standing
        return [each for each in mistakes if _apart_from_its_line(each) in more]

    def _checked_with(self, edits: Edits) -> Workspace:
        workspace, problems = read_workspace(self._folder, edits)
        if mistakes := self.added(problems):
            raise InvalidWorkspace(mistakes)
        return workspace

    def _path(self, file: str) -> Path:
        return self._folder / file if file in self.names() else self._new(file)

    def _existing(self, file: str) -> Path:
        if file not in self.names():
            raise InputError(f"The workspace has no file {shortened(file)}.", code="not_found")
        return self._folder / file

    def _new(self, file: str) -> Path:
        path = self._folder / file
        has_a_reader = file.endswith(YAML_SUFFIXES) or claimant(file)
        is_read = has_a_reader and not file.startswith(f"{EVALS_FOLDER}/")
        if not (is_read and _NEW_FILE.fullmatch(file)) or path.resolve() != path:
            raise InputError(
                f"{shortened(file)} cannot name a file of definitions. "
                "Use one such as sales/orders.yaml, within the workspace."
            )
        return path

    def _version(self, file: str) -> str | None:
        path = self._folder / file
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.exists() else None

    def _insist_on(self, file: str, version: str | None) -> None:
        if version != self._version(file):
            what = "exists already" if version is None else "has changed since you read it"
            cause = f"{file} {what}. Read it, and send its `version` as If-Match."
            raise Refused(cause, code="edited_meanwhile")

    @contextmanager
    def _aside(self, texts: Mapping[str, str]) -> Iterator[Edits]:
        with _explaining(), tempfile.TemporaryDirectory() as folder:
            yield {
                self._path(file): _write(Path(folder, str(number)), text)
                for number, (file, text) in enumerate(texts.items())
            }

    @contextmanager
    def _draft(self, path: Path, text: str) -> Iterator[Path]:
        """A dot-file, which no loader reads."""
        draft = self._folder / f".draft-{uuid.uuid4().hex}"
        with _explaining():
            try:
                old = path.read_bytes().decode(errors="replace") if path.exists() else ""
                yield _write(draft, in_the_manner_of(old, text))
            finally:
                draft.unlink(missing_ok=True)


def _write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8", errors="surrogatepass", newline="")
    return path


def _apart_from_its_line(problem: Problem) -> tuple[object, ...]:
    return problem.file, problem.path, problem.message


def _mistakes(problems: list[Problem]) -> list[Problem]:
    return [each for each in problems if not each.advice]


def refuse_secrets(workspace: Workspace, file: str, text: str) -> None:
    """A secret from the environment is not in the file, even where the file has the same word."""
    own = [each for each, origin in workspace.written() if origin.file == file]
    secrets = [secret for each in own for secret in each.secrets()]
    written = [each for each in secrets if not any(each in v for v in os.environ.values())]
    if Secrets(written).mask_message(text) != text:
        raise Refused(
            f"{file} holds a password or a key, which this server never sends. "
            "Write ${env:NAME} in its place.",
            code="holds_a_secret",
        )


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"The workspace cannot be written: {error.strerror}."
        raise DeskhandError(cause, code="cannot_write") from None
