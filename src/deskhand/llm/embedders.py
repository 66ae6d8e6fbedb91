"""The way to an embedding model, on this machine or hosted."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from deskhand.core.context import Services
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import EMBEDDED
from deskhand.llm.embedded.embedder import local_embedder
from deskhand.llm.hosted.embedder import HostedEmbedder
from deskhand.llm.model import Model
from deskhand.llm.vectors import Vectors

__all__ = ["Embedder", "Embedders", "Vectors", "check_embedding_model"]


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """The same for two embedders only where their vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. It blocks, so a run calls it on a thread."""


class Embedders:
    def __init__(self) -> None:
        self._made: dict[tuple[Model, Path], Embedder] = {}

    @classmethod
    def for_services(cls, services: Services) -> "Embedders":
        return cls()

    def of(self, workspace: Workspace, model: str | None = None) -> Embedder:
        """The embedder of a `model` definition, or else the embedded MiniLM."""
        wanted = EMBEDDED if model is None else workspace.get(Model, model), workspace.folder
        if wanted not in self._made:
            self._made[wanted] = _embedder(*wanted)
        return self._made[wanted]


def check_embedding_model(workspace: Workspace, name: str, report: Report) -> None:
    """Reports a name that is no `model`, or one that cannot embed. It contacts nothing."""
    if workspace.expect(Model.namespace, name, report):
        with report.catching():
            _embedder(workspace.get(Model, name), workspace.folder)


def _embedder(model: Model, folder: Path) -> Embedder:
    if model.provider == "embedded":
        return local_embedder(model.id, folder)
    if model.provider == "anthropic":
        raise DefinitionError(
            f"{model.name} cannot make embeddings, because its provider, anthropic, has no "
            "embedding models. Use embedded, openai, google, azure, bedrock or openai-compatible."
        )
    if not model.id:
        raise DefinitionError(
            f"{model.name} needs the `id` of an embedding model to make embeddings."
        )
    return HostedEmbedder(model)
