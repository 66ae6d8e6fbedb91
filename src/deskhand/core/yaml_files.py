"""Finds a workspace's YAML files, and reads them into documents with line numbers."""

import io
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import Node

from deskhand.core.problems import Document, Problem
from deskhand.core.yaml_values import TOO_DEEP, Allowance, Builder, TooLarge, Unreadable

MAX_FILE_BYTES = 2_000_000
YAML_SUFFIXES = (".yaml", ".yml")
IGNORE_MARK = ".deskhand-ignore"
"""A folder that holds a file of this name holds no definitions."""
EVALS_FOLDER = "evals"
"""At the top of a workspace, it holds eval cases and no definitions."""

_LONGEST_KEPT = 5_000
_DOCUMENT_START = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
_DIRECTIVE = re.compile(r"^%YAML .*", re.MULTILINE)
_IDENTITY = re.compile(r"(?:^|[{,])\s{0,8}\"?(kind|name)\"?:\s?[\"' ]*([\w-]+)", re.MULTILINE)
_MISPLACED_NO_BREAK_SPACE = re.compile(r"^[ -]*(?:\w+:)?\u00a0", re.MULTILINE)
_HINTS = (
    (re.compile(r"\t"), "YAML is indented with spaces, not tabs."),
    (re.compile(r"^```"), "Take out the ``` lines, which belong to Markdown."),
    (re.compile(r"^\s*\w+:\S"), "Put a space after the colon."),
    (re.compile(r"\".*\\"), "Put a value that holds a backslash in single quotes."),
    (re.compile(r"\$\{|\[\]|[ \[,][*!@`%]|: .*: "), "Put the value in double quotes."),
)


def yaml_files(folder: Path) -> list[Path]:
    return files_ending_in(folder, YAML_SUFFIXES)


def files_ending_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not os.path.lexists(Path(parent, name, IGNORE_MARK))
        ]
        found += [
            Path(parent, name)
            for name in files
            if name.lower().endswith(suffixes) and not name.startswith(".")
        ]
    return sorted(found)


def read_documents(
    path: Path, file: str, problems: list[Problem]
) -> Iterator[tuple[Document, bool]]:
    """Each document, and whether it is whole. A broken one holds only a kind and a name.

    Raises Unreadable where nothing can be said of what the file defines.
    """
    lines_before, allowance = 0, Allowance()
    # Documents are parsed one by one, so that a syntax error hides no mistake after it.
    for chunk in _DOCUMENT_START.split(_DIRECTIVE.sub("", read_text(path))):
        try:
            for node in (_parse_again if len(chunk) <= _LONGEST_KEPT else _parse)(chunk):
                builder = Builder(file, lines_before, allowance, problems)
                if (data := builder.value(node, ())) is not None:
                    yield Document(file, data, builder.lines), True
        except TooLarge as error:
            raise Unreadable(lines_before + error.line, error.message) from None
        except Unreadable as error:
            problems.append(Problem(file, lines_before + error.line, error.message))
            yield from ((Document(file, each), False) for each in _identities(chunk))
        lines_before += chunk.count("\n")


def _identities(chunk: str) -> list[dict[str, str | None]]:
    """What a broken document may have been meant to define."""
    found = _IDENTITY.findall(chunk)
    kinds = {value for key, value in found if key == "kind"}
    kind = kinds.pop() if len(kinds) == 1 else None
    return [{"kind": kind, "name": value} for key, value in found if key == "name"]


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Unreadable(line, "The file is not UTF-8 text. Save it as UTF-8.") from None


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(1, f"The file is over {MAX_FILE_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(1, f"The file cannot be read: {error.strerror}.") from None


class _Composer(Composer):
    """Stops at the limit, since a file has room for five times as many values."""

    def __init__(self, loader: YAML | None = None) -> None:
        super().__init__(loader)
        self.warn_double_anchors = False  # YAML allows them, and the later one counts.
        self._allowance = Allowance()

    def compose_node(self, parent: Any, index: Any) -> Node:
        node: Node = super().compose_node(parent, index)
        self._allowance.spend(node)
        return node


def _parse(chunk: str) -> list[Node]:
    yaml = YAML(typ="safe", pure=True)
    yaml.Composer = _Composer
    try:
        return list(yaml.compose_all(chunk))
    except MarkedYAMLError as error:
        raise _syntax_error(error, chunk) from None
    except (YAMLError, ValueError, OverflowError) as error:
        line = chunk[: getattr(error, "position", 0)].count("\n") + 1
        raise Unreadable(line, f"This is not valid YAML: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise Unreadable(1, TOO_DEEP) from None


# An editor has the whole workspace checked as one types, and parsing is most of that time.
_parse_again = lru_cache(maxsize=1024)(_parse)


def _syntax_error(error: MarkedYAMLError, chunk: str) -> Unreadable:
    if space := _MISPLACED_NO_BREAK_SPACE.search(chunk):
        message = "The line holds a no-break space: type it again as a plain one."
        return Unreadable(chunk[: space.end()].count("\n") + 1, message)
    problem = str(error.problem)
    began_earlier = "expected ':'" in problem or ("end" in problem and "block" not in problem)
    context, at_fault = error.context_mark, error.problem_mark
    mark = (context or at_fault) if began_earlier else (at_fault or context)
    line = "".join(chunk.split("\n")[mark.line : mark.line + 1])[:1000]
    hint = next((f" {hint}" for pattern, hint in _HINTS if pattern.search(line)), "")
    cause = ", ".join(str(part) for part in (error.context, error.problem) if part)
    return Unreadable(mark.line + 1, f"This is not valid YAML: {cause}.{hint}")
