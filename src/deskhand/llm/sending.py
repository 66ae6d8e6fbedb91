"""What a definition says that it sends to a model, and where that model is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, Protocol, runtime_checkable
from urllib.parse import urlsplit

from deskhand.core.action import Action
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import EMBEDDED
from deskhand.llm.model import Model

Job = Literal["language", "embedding", "image"]


@dataclass(frozen=True)
class Sending:
    job: Job
    models: Sequence[Model]
    """In the order in which they are tried."""
    data: Sequence[str]
    """In words for the user."""
    tables: Sequence[str] = ()
    """Those whose records it reads itself."""
    uses: Sequence[str] = ()
    """Further actions that it may set off, besides the action's own `uses`."""

    @classmethod
    def to_embed(cls, workspace: Workspace, model: str | None, *data: str) -> "Sending":
        return cls("embedding", [workspace.get(Model, model) if model else EMBEDDED], data)


@runtime_checkable
class Sender(Protocol):
    """A kind that asks a model."""

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]: ...


def destination_of(model: Model) -> Json:
    """An address is cut down to its host, and left out where it comes from the environment."""
    is_here = model.provider == "embedded"
    return {
        "provider": model.provider,
        "id": PurePath(model.id).name if is_here and model.id else model.id,
        "stays_here": is_here,
        "has_own_address": bool(model.base_url) and not is_here,
        "host": None if is_here else _host_in(model.base_url or ""),
    }


def _host_in(address: str) -> str | None:
    try:
        return None if "${" in address else urlsplit(address).hostname
    except ValueError:
        return None
