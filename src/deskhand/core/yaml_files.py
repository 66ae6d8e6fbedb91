"""Finds a workspace's YAML files, and reads them into documents with line numbers."""

import os
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from deskhand.core.problems import Document, KeyPath, Problem
from deskhand.core.values import MAX_DEPTH, plain

MAX_FILE_BYTES = 2_000_000
MAX_VALUES = 100_000

_DOCUMENT_START = re.compile(r"^(?=---(?:\s|$))", re.MULTILINE)
_DIRECTIVE = re.compile(r"^%YAML .*", re.MULTILINE)
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][+-]?\d{1,3})?")
_IDENTITY = re.compile(r"(?:^|^\{|, *)(kind|name): *[\"']?([\w-]+)", re.MULTILINE)
_HINTS = (
    (re.compile(r"\t"), "YAML is indented with spaces, not tabs."),
    (re.compile("\u00a0"), "The line holds a no-break space: type it again as a plain one."),
    (re.compile(r"\$\{|\[\]|[ \[,][*!@`%]|: .*: "), "Put the value in double quotes."),
)


def yaml_files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [
            Path(parent, name)
            for name in files
            if name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")
        ]
    return sorted(found)


class Unreadable(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


def read_documents(
    path: Path, file: str, problems: list[Problem]
) -> Iterator[tuple[Document, bool]]:
    """Each document, and whether it is whole. A broken one holds only its kind and name."""
    try:
        text = _read_text(path)
    except Unreadable as error:
        problems.append(Problem(file, error.line, error.message))
        return
    lines_before = 0
    # Documents are parsed one by one, so that a syntax error hides no mistake after it.
    for chunk in _DOCUMENT_START.split(_DIRECTIVE.sub("", text)):
        try:
            yield from ((each, True) for each in _parse(chunk, file, lines_before, problems))
        except Unreadable as error:
            problems.append(Problem(file, lines_before + error.line, error.message))
            yield Document(file, dict(reversed(_IDENTITY.findall(chunk)))), False
        lines_before += chunk.count("\n")


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(1, f"The file is over {MAX_FILE_BYTES:,} bytes. Split it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Unreadable(line, "The file is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise Unreadable(1, f"The file cannot be read: {error.strerror}.") from None


def _parse(chunk: str, file: str, lines_before: int, problems: list[Problem]) -> Iterator[Document]:
    try:
        for node in YAML(typ="safe", pure=True).compose_all(chunk):
            builder = _Builder(file, lines_before, problems)
            if (data := builder.value(node, ())) is not None:
                yield Document(file, data, builder.lines)
    except MarkedYAMLError as error:
        raise _syntax_error(error, chunk) from None
    except YAMLError as error:
        line = chunk[: getattr(error, "position", 0)].count("\n") + 1
        raise Unreadable(line, f"This is not valid YAML: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise Unreadable(1, f"This is nested more than {MAX_DEPTH} levels deep.") from None


def _syntax_error(error: MarkedYAMLError, chunk: str) -> Unreadable:
    unclosed = "end" in str(error.problem) and "block" not in str(error.problem)
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    line = chunk.split("\n")[mark.line]
    hint = next((f" {hint}" for pattern, hint in _HINTS if pattern.search(line)), "")
    cause = ", ".join(str(part) for part in (error.context, error.problem) if part)
    return Unreadable(mark.line + 1, f"This is not valid YAML: {cause}.{hint}")


class _Builder:
    """Builds plain values. Dates, and numbers such as 00501, stay as they were typed."""

    def __init__(self, file: str, lines_before: int, problems: list[Problem]) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._file, self._lines_before, self._problems = file, lines_before, problems
        self._values = 0

    def value(self, node: Node, path: KeyPath) -> Any:
        self._values += 1
        if self._values > MAX_VALUES or len(path) > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
            raise Unreadable(node.start_mark.line + 1, f"A document may not exceed {limits}.")
        if not str(node.tag).startswith("tag:yaml.org"):
            raise Unreadable(node.start_mark.line + 1, "Quote a value that starts with '!'.")
        self.lines.setdefault(path, self._line(node))
        if isinstance(node, MappingNode):
            return self._mapping(node, path)
        if isinstance(node, SequenceNode):
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        return _scalar(node)

    def _line(self, node: Node) -> int:
        return self._lines_before + int(node.start_mark.line) + 1

    def _mapping(self, node: MappingNode, path: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, ScalarNode):
                raise Unreadable(key_node.start_mark.line + 1, "A key must be plain text.")
            key = key_node.value
            if key in own:
                message = f"The key '{key}' is given twice."
                self._problems.append(Problem(self._file, self._line(key_node), message))
            self.lines[(*path, key)] = self._line(key_node)
            own[key] = self.value(value_node, (*path, key))
        return _merged(own)


def _merged(own: dict[str, Any]) -> dict[str, Any]:
    bases = own.get("<<", [])
    bases = bases if isinstance(bases, list) else [bases]
    if not all(isinstance(base, dict) for base in bases):
        return own
    inherited = {key: value for base in reversed(bases) for key, value in base.items()}
    return inherited | {key: value for key, value in own.items() if key != "<<"}


def _scalar(node: Node) -> Any:
    tag = str(node.tag).rpartition(":")[2]
    if tag == "null":
        return None
    if tag == "bool":
        return node.value.lower() == "true"
    if tag in ("int", "float") and _PLAIN_NUMBER.fullmatch(node.value):
        return int(node.value) if node.value.lstrip("-").isdigit() else plain(Decimal(node.value))
    return node.value
