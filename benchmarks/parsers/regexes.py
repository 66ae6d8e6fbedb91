"""Looks for a text on which one of the source's regular expressions takes more than linear time."""

import ast
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import deskhand
from benchmarks.parsers.fuzzing import Hang, stopped_after

_SOURCE = Path(deskhand.__file__).parent
_ANCHORED = ("match", "fullmatch")
_METHODS = (*_ANCHORED, "search", "findall", "finditer", "sub", "split")
_CATEGORIES = {"DIGIT": "1", "SPACE": " \n", "WORD": "aA1_", "NOT_WORD": " .-"}
_ANY = 'aA1 .\n\\"'
_TRIES = 100
_LENGTH = 3_000
_SUSPECT_SECONDS = 0.003

ON_SHORT_TEXTS = {
    "core.environment:://[^:/]*:(.+)@": "the operator's URL of the state",
    "core.scalars:_NUMBER": "200 characters",
    "core.yaml_files:_HINTS": "1,000 characters",
    "data.shape:_QUOTED_OR_COMMENT": "a table's definition, whose quotes are closed",
    "files.tables.dates:_CLEAR": "60 characters",
    "files.tables.numbers:_WRITTEN": "200 characters",
    "starter.exploring:_SPECIAL_IN_A_PATTERN": "a column's name",
}
"""By module and name, those that are slow on a long text and never get one, with the reason."""


@dataclass(frozen=True)
class Use:
    name: str
    pattern: re.Pattern[Any]
    method: str

    def seconds_on(self, text: str) -> float:
        given = text.encode() if isinstance(self.pattern.pattern, bytes) else text
        began = time.process_time()
        with suppress(Hang), stopped_after(1):
            getattr(self.pattern, self.method)(given)
        return time.process_time() - began


def uses() -> Iterator[Use]:
    """All but those that are put together from a function's own variables."""
    for path in sorted(_SOURCE.rglob("*.py")):
        if re.search(r"^import re$", source := path.read_text("utf-8"), re.MULTILINE):
            module = ".".join(path.relative_to(_SOURCE).with_suffix("").parts)
            yield from dict.fromkeys(_uses_in(module, ast.parse(source)))


def _uses_in(module: str, tree: ast.Module) -> Iterator[Use]:
    names = vars(import_module(f"deskhand.{module}"))
    called = set()
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), how), [first, *_]) if how in _METHODS:
                with suppress(NameError):
                    written = eval(ast.unparse(first), dict(names))
                    yield Use(f"{module}:{written}", re.compile(written), _method(how))
            case ast.Attribute(ast.Name(name), how) if isinstance(names.get(name), re.Pattern):
                called.add(name)
                if how in _METHODS:
                    yield Use(f"{module}:{name}", names[name], _method(how))
    for name in sorted(names.keys() - called):
        yield from (Use(f"{module}:{name}", each, "findall") for each in _patterns_in(names[name]))


def _method(name: str) -> str:
    return name if name in _ANCHORED else "findall"


def _patterns_in(value: Any) -> Iterator[re.Pattern[Any]]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from _patterns_in(each)


def slow_text(use: Use, seed: int) -> str | None:
    """Repeats a part of a text that fits, and lets the match fail after it."""
    chance, tree = (
        Random(f"{use.name} {seed}"),
        _parser.parse(use.pattern.pattern, use.pattern.flags),
    )
    for _ in range(_TRIES):
        fitting = _sample(tree, chance) or "a"
        start = chance.choice((0, chance.randrange(len(fitting))))
        part = fitting[start : start + chance.choice((1, 1, 2, chance.randint(1, len(fitting))))]
        end = chance.choice(("", "\0", "\0a{"))
        short, long = (fitting[:start] + part * (n * _LENGTH // len(part)) + end for n in (1, 4))
        seconds = use.seconds_on(short)
        if seconds > 0.1 or (seconds > _SUSPECT_SECONDS and use.seconds_on(long) > 9 * seconds):
            return f"{fitting[:start]!a}, then {part!a} many times, then {end!a}"
    return None


def _sample(tree: Any, chance: Random) -> str:
    return "".join(_sample_of(str(operation), given, chance) for operation, given in tree)


def _sample_of(operation: str, given: Any, chance: Random) -> str:
    match operation:
        case "LITERAL":
            return chr(given)
        case "RANGE":
            return chr(given[0])
        case "CATEGORY":
            return chance.choice(_CATEGORIES.get(str(given).removeprefix("CATEGORY_"), _ANY))
        case "IN" if str(given[0][0]) != "NEGATE":
            return _sample([chance.choice(given)], chance)
        case "IN" | "ANY" | "NOT_LITERAL":
            return chance.choice(_ANY)
        case "BRANCH":
            return _sample(chance.choice(given[1]), chance)
        case "SUBPATTERN" | "ASSERT" | "ATOMIC_GROUP":
            return _sample(given if operation == "ATOMIC_GROUP" else given[-1], chance)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            times = min(given[1], given[0] + chance.randrange(3), 30)
            return "".join(_sample(given[2], chance) for _ in range(times))
    return ""
