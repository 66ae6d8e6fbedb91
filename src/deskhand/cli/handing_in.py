"""The files and texts that a command hands in with a call."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deskhand.core.errors import InputError, shortened

if TYPE_CHECKING:
    from deskhand.core.values import Json

Texts = Annotated[
    list[str] | None,
    typer.Option("--text", metavar="NAME=FILE", help="Use this file as the text NAME, this once."),
]


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None


def json_lines(file: Path) -> list[tuple[str, str]]:
    """Each line that is not blank, after the words for where it stands."""
    text = read_text(file)
    if _is_one_json_value_and_not_lines(text):
        raise InputError(f"{file} is one JSON value. Write one object on each line, with no [ ].")
    lines = enumerate(text.split("\n"), 1)
    return [(f"Line {number} of {file.name}", line) for number, line in lines if line.strip()]


def _is_one_json_value_and_not_lines(text: str) -> bool:
    """Some lines of an indented file are objects by themselves, and only those would run."""
    try:
        return isinstance(json.loads(text), list) or "\n" in text.strip()
    except (ValueError, RecursionError):
        return False


def supplied_texts(pairs: list[str] | None) -> dict[str, str]:
    from deskhand.files.documents.reader import read_whole_text

    texts = {}
    for pair in pairs or ():
        name, _, file = pair.partition("=")
        if not name or not file:
            raise InputError(f"--text takes NAME=FILE, not {shortened(pair)}.")
        texts[name] = read_whole_text(Path(file).expanduser(), file)
    return texts


def with_paths(value: Any, schema: "Json") -> Any:
    """On the command line, text that is given for a file is its path."""
    if isinstance(value, str) and schema.get("format") == "file":
        return Path(value).expanduser()
    if isinstance(value, list):
        return [with_paths(each, schema.get("items", {})) for each in value]
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        return {name: with_paths(each, fields.get(name, {})) for name, each in value.items()}
    return value
