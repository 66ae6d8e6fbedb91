"""The way to an embedding model, on this machine or hosted."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from deskhand.core.workspace import Workspace

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """The same for two embedders only where their vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. It blocks, so a run calls it on a thread."""


class Embedders:
    def of(self, workspace: Workspace, model: str | None = None) -> Embedder:
        """The embedder of a `model` definition, or else the embedded MiniLM."""
        raise NotImplementedError
