"""A new workspace, held in memory until it can be written whole."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.core.errors import DeskhandError
from deskhand.core.kinds import editor_schema

SCHEMA_FILE = "deskhand.schema.json"


@dataclass(frozen=True)
class Draft:
    files: dict[str, bytes]
    """By path within the workspace."""
    summary: str
    questions: list[tuple[str, str | None]]
    """What to try first, and as whom."""
    variables: dict[str, str] = field(default_factory=dict)
    """What the workspace needs in the environment, each with what it should hold."""
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        """All of the files, or none of them."""
        if taken := [name for name in self.files if os.path.lexists(folder / name)]:
            raise DeskhandError(
                f"Nothing was written, because {folder} already has {', '.join(taken)}. "
                "Choose another folder with -C.",
                code="file_exists",
            )
        try:
            with ExitStack() as undo:
                for name, content in self.files.items():
                    _create(folder / name, content, undo)
                undo.pop_all()
        except OSError as error:
            raise DeskhandError(
                f"Nothing was written, because {error.filename or folder} cannot be made: "
                f"{error.strerror}.",
                code="cannot_write",
            ) from None


def editor_schema_file() -> dict[str, bytes]:
    return {SCHEMA_FILE: json.dumps(editor_schema(), indent=1).encode() + b"\n"}


def _create(file: Path, content: bytes, undo: ExitStack) -> None:
    for parent in reversed(file.parents):
        if not parent.is_dir():
            parent.mkdir()
            undo.callback(parent.rmdir)
    with file.open("xb") as opened:
        undo.callback(file.unlink)
        opened.write(content)
