"""The way to an embedding model, on this machine or hosted."""

from collections.abc import Sequence
from typing import Protocol

from deskhand.core.context import Services
from deskhand.core.workspace import Workspace
from deskhand.llm.embedded.embedder import local_embedder
from deskhand.llm.model import Model
from deskhand.llm.vectors import Vectors

__all__ = ["Embedder", "Embedders", "Vectors"]


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """The same for two embedders only where their vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. It blocks, so a run calls it on a thread."""


class Embedders:
    @classmethod
    def for_services(cls, services: Services) -> "Embedders":
        return cls()

    def of(self, workspace: Workspace, model: str | None = None) -> Embedder:
        """The embedder of a `model` definition, or else the embedded MiniLM."""
        model_id = None if model is None else workspace.get(Model, model).id
        return local_embedder(model_id, workspace.folder)
