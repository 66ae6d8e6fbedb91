"""Builds plain values from YAML nodes. Dates, and numbers such as 00501, stay as typed."""

import re
from decimal import Decimal
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from deskhand.core.errors import shortened
from deskhand.core.problems import KeyPath, Problem
from deskhand.core.values import MAX_DEPTH, plain

MAX_VALUES = 200_000
MAX_CHARACTERS = 10_000_000
TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep."

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][+-]?\d{1,3})?")


class Unreadable(Exception):
    """A document cannot be read. `line` counts from the document's own start."""

    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message

    @classmethod
    def at(cls, node: Node, message: str) -> "Unreadable":
        return cls(node.start_mark.line + 1, message)


class TooLarge(Unreadable):
    """The rest of the file is not read either."""


class Allowance:
    """What one file may grow to once its aliases are written out."""

    def __init__(self) -> None:
        self._values = self._characters = 0

    def spend(self, node: Node) -> None:
        self._values += 1
        self._characters += len(node.value) if isinstance(node, ScalarNode) else 0
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise TooLarge.at(node, f"With its aliases written out, the file is over {limits}.")


class Builder:
    """Builds one document, and notes the line of each key."""

    def __init__(
        self, file: str, lines_before: int, allowance: Allowance, problems: list[Problem]
    ) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._file, self._lines_before = file, lines_before
        self._allowance, self._problems = allowance, problems

    def value(self, node: Node, path: KeyPath) -> Any:
        self._allowance.spend(node)
        if len(path) > MAX_DEPTH:
            raise Unreadable.at(node, TOO_DEEP)
        if not str(node.tag).startswith("tag:yaml.org"):
            raise Unreadable.at(node, "Quote a value that starts with '!'.")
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
            key = self._key(key_node)
            if key in own:
                self._repeated(key_node, (*path, key))
            self.lines[(*path, key)] = self._line(key_node)
            own[key] = self.value(value_node, (*path, key))
        return _merged(own)

    def _key(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise Unreadable.at(node, "A key must be plain text. Quote a value that holds '{'.")
        self._allowance.spend(node)
        return _text(node)

    def _repeated(self, node: Node, path: KeyPath) -> None:
        message = f"The key {shortened(path[-1])} is given twice."
        if path == ("kind",):
            raise Unreadable.at(node, f"{message} Put a line of `---` between two definitions.")
        self._problems.append(Problem(self._file, self._line(node), message))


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
    return _text(node)


def _text(node: Node) -> str:
    text = str(node.value)
    try:
        if "\x00" not in text:
            # JSON writes a character such as an emoji as two escapes, which YAML leaves apart.
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        pass
    raise Unreadable.at(node, "This holds an escape, such as \\0, that is not a character of text.")
