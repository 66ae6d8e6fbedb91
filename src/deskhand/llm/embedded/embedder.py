"""An embedding model on this machine: found in a folder or fetched once, and loaded once."""

import hashlib
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.core.errors import ModelError
from deskhand.llm.embedded.fetching import fetched
from deskhand.llm.vectors import Vectors

if TYPE_CHECKING:
    from deskhand.llm.embedded.encoder import Encoder

DEFAULT_REPOSITORY = "Xenova/all-MiniLM-L6-v2"

_MODEL = "onnx/model.onnx"
_TOKENIZER = "tokenizer.json"
FILES = (_TOKENIZER, _MODEL)
_WITHOUT_THE_HUB = (
    f", or use an `embedded` model whose `id` is a folder with {_TOKENIZER} and model.onnx"
)
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")

_loading = threading.Lock()
_loaded: dict[str, "Encoder"] = {}


class LocalEmbedder(ABC):
    @property
    @abstractmethod
    def identity(self) -> str: ...

    @abstractmethod
    def _files(self) -> tuple[Path, Path]:
        """The model and its tokenizer."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        return (_loaded.get(self.identity) or self._load()).encode(texts)

    def _load(self) -> "Encoder":
        with _loading:
            from deskhand.llm.embedded.encoder import Encoder

            if self.identity not in _loaded:
                _loaded[self.identity] = Encoder(*self._files())
            return _loaded[self.identity]


class FromTheHub(LocalEmbedder):
    def __init__(self, repository: str) -> None:
        self._repository = repository

    @property
    def identity(self) -> str:
        return f"embedded:{self._repository}"

    def _files(self) -> tuple[Path, Path]:
        tokenizer, model = fetched(self._repository, FILES, "embedding model", _WITHOUT_THE_HUB)
        return model, tokenizer


class FromAFolder(LocalEmbedder):
    def __init__(self, folder: Path) -> None:
        models = [path for path in (folder / "model.onnx", folder / _MODEL) if path.is_file()]
        if not models or not (folder / _TOKENIZER).is_file():
            raise ModelError(
                f"The folder {folder} holds no embedding model. It needs {_TOKENIZER}, and "
                f"model.onnx or {_MODEL}."
            )
        self._paths = models[0], folder / _TOKENIZER

    @cached_property
    def identity(self) -> str:
        """By content, so that the folder may move, and new files in it make a new model."""
        digest = hashlib.sha256()
        for path in self._paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"embedded:{digest.hexdigest()[:32]}"

    def _files(self) -> tuple[Path, Path]:
        return self._paths


def local_embedder(model_id: str | None, workspace: Path) -> LocalEmbedder:
    if model_id is None:
        return FromTheHub(DEFAULT_REPOSITORY)
    folder = workspace / Path(model_id).expanduser()
    if folder.is_dir():
        return FromAFolder(folder)
    if model_id.endswith((".gguf", ".onnx")) or not _REPOSITORY.fullmatch(model_id):
        raise ModelError(
            f"{model_id} names no embedding model. Give a folder with {_TOKENIZER} and "
            "model.onnx, or owner/repository for one on huggingface.co."
        )
    return FromTheHub(model_id)
