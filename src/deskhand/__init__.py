"""Agents on the database that you already have, with each user's own rights."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.core.errors import DeskhandError, Refused
    from deskhand.core.files import File
    from deskhand.records.handle import Handle, Transaction
    from deskhand.runs.result import Result

__all__ = ["Deskhand", "DeskhandError", "File", "Handle", "Refused", "Result", "Transaction"]

# Imported at first use, so that `deskhand --help` loads no database or model library.
_HOMES = {
    "Deskhand": "deskhand.app",
    "DeskhandError": "deskhand.core.errors",
    "File": "deskhand.core.files",
    "Handle": "deskhand.records.handle",
    "Refused": "deskhand.core.errors",
    "Result": "deskhand.runs.result",
    "Transaction": "deskhand.records.handle",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'deskhand' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
