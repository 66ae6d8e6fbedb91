"""Turns texts into vectors with an ONNX model."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer, Truncation

from deskhand.core.errors import ModelError
from deskhand.llm.vectors import Vectors, unit_rows

MAX_TOKENS = 256
"""The rest of a longer text has no part in its vector."""

_TOKENS_PER_BATCH = 1024
_TEXTS_TOKENIZED_AT_ONCE = 2048


class Encoder:
    """Any number of threads may use it at once."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        try:
            settings = Tokenizer.from_file(tokenizer)
            settings.padding = None
            settings.truncation = Truncation(max_length=MAX_TOKENS)
            self._tokenizer = settings.compile()
        except (OSError, ValueError) as error:
            raise ModelError(f"{tokenizer} cannot be read as a tokenizer: {error}") from None
        try:
            self._session = onnx_session(model)
            self._inputs = [each.name for each in self._session.get_inputs()]
            outputs = [each.name for each in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            self._width: int = self._pooled([self._tokenizer.encode("a").ids]).shape[1]
        except Exception as error:  # ONNX Runtime's errors have no other base class.
            raise ModelError(f"{model} cannot be run as an embedding model: {error}") from None

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self._width), dtype=np.float32)
        for start in range(0, len(texts), _TEXTS_TOKENIZED_AT_ONCE):
            some = texts[start : start + _TEXTS_TOKENIZED_AT_ONCE]
            tokens = [self._tokenizer.encode(text).ids for text in some]
            for places in _batches_of_one_length(tokens):
                pooled = self._pooled([tokens[place] for place in places])
                vectors[np.add(places, start)] = unit_rows(pooled)
        return vectors

    def _pooled(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        fed = {name: value for name, value in known.items() if name in self._inputs}
        (output,) = self._session.run([self._output], fed)
        return np.asarray(output.mean(axis=1) if output.ndim == 3 else output, dtype=np.float32)


def _batches_of_one_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """So nothing is padded, which would take time and could change a vector."""
    places_by_length = defaultdict(list)
    for place, ids in enumerate(tokens):
        places_by_length[len(ids)].append(place)
    for length, places in places_by_length.items():
        size = _TOKENS_PER_BATCH // max(length, 1)
        for start in range(0, len(places), size):
            yield places[start : start + size]


def onnx_session(model: Path) -> Any:
    # Unless this is set before the import, the library reports its use to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # A thread that spins while it waits takes a core from the rest of a search.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
