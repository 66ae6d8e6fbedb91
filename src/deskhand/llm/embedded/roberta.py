"""Runs a RoBERTa model for questions with NumPy, straight from its safetensors."""

from collections.abc import Sequence
from pathlib import Path

import gguf
import numpy as np

from deskhand.llm.vectors import Vectors

MAX_TOKENS = 512
_HEAD_WIDTH = 64
_FIRST_POSITION = 2


class Roberta:
    def __init__(self, safetensors: Path) -> None:
        with gguf.utility.SafetensorsLocal(safetensors) as tensors:
            self._weights = {
                name.removeprefix("roberta."): np.frombuffer(each.mmap_bytes(), "<f4")
                .reshape(each.shape)
                .copy()
                for name, each in tensors.items()
                if each.dtype == "F32"
            }
        self._layers = sum(name.endswith("query.bias") for name in self._weights)

    def starts_and_ends(self, tokens: Sequence[int]) -> Vectors:
        """Two rows of logits: that the answer starts at each token, and that it ends there."""
        places = {"word": list(tokens), "token_type": [0]}
        places["position"] = list(range(_FIRST_POSITION, _FIRST_POSITION + len(tokens)))
        parts = [self._weights[f"embeddings.{n}_embeddings.weight"][at] for n, at in places.items()]
        state = self._normed(parts[0] + parts[1] + parts[2], "embeddings")
        for number in range(self._layers):
            state = self._layer(state, f"encoder.layer.{number}")
        return self._linear(state, "qa_outputs").T

    def _layer(self, state: Vectors, name: str) -> Vectors:
        attended = self._attended(state, f"{name}.attention.self")
        state = self._added(state, attended, f"{name}.attention.output")
        widened = _gelu(self._linear(state, f"{name}.intermediate.dense"))
        return self._added(state, widened, f"{name}.output")

    def _attended(self, state: Vectors, name: str) -> Vectors:
        query, key, value = (
            self._linear(state, f"{name}.{part}")
            .reshape(len(state), -1, _HEAD_WIDTH)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        logits = query @ key.swapaxes(1, 2) / _HEAD_WIDTH**0.5
        shares = np.exp(logits - logits.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return np.asarray((shares @ value).swapaxes(0, 1).reshape(state.shape))

    def _added(self, state: Vectors, found: Vectors, name: str) -> Vectors:
        return self._normed(state + self._linear(found, f"{name}.dense"), name)

    def _linear(self, rows: Vectors, name: str) -> Vectors:
        return np.asarray(rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normed(self, rows: Vectors, name: str) -> Vectors:
        centred = rows - rows.mean(axis=-1, keepdims=True)
        unit = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-5)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(unit * scale + shift)


def _gelu(rows: Vectors) -> Vectors:
    return np.asarray(rows / 2 * (1 + np.tanh(0.7978846 * rows * (1 + 0.044715 * rows * rows))))
