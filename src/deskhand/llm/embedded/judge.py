"""Judges how well each sentence of a passage answers a question, with two small models.

One was trained to tell whether a text is on a question's subject. The other was trained to find
the answer in it, or to see that there is none. Each makes up for mistakes of the other.
"""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from tokenizers import Tokenizer, Truncation

from deskhand.llm.embedded.encoder import onnx_session
from deskhand.llm.embedded.fetching import fetched
from deskhand.llm.embedded.roberta import MAX_TOKENS, Roberta

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
READER = "deepset/tinyroberta-squad2"
FILES = {
    RANKER: ("tokenizer.json", "onnx/model.onnx"),
    READER: ("tokenizer.json", "model.safetensors"),
}

_READERS_WEIGHT = 0.5
_LONGEST_QUESTION = _LONGEST_HEADING = 64
_UNREAD = -20.0
"""The reader's logit for a sentence that lies beyond its window."""
_START, _BREAK = 0, 2

_loading = threading.Lock()


def judged(question: str, heading: str, sentences: Sequence[str]) -> list[float]:
    """A logit for each sentence."""
    with _loading:
        ranker, reader = _models()
    heading = f"{heading}." if heading else ""
    return [
        ranker.logit(question, f"{heading} {sentence}") + _READERS_WEIGHT * read
        for sentence, read in zip(
            sentences, reader.logits(question, heading, sentences), strict=True
        )
    ]


@cache
def _models() -> tuple["_Ranker", "_Reader"]:
    return _Ranker(), _Reader()


class _Ranker:
    def __init__(self) -> None:
        tokenizer, model = fetched(RANKER, FILES[RANKER], "ranking model")
        settings = Tokenizer.from_file(tokenizer)
        settings.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer, self._session = settings.compile(), onnx_session(model)

    def logit(self, question: str, text: str) -> float:
        pair = self._tokenizer.encode((question, text))
        ids, sides = (np.array([each], dtype=np.int64) for each in (pair.ids, pair.type_ids))
        fed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": sides}
        return float(self._session.run(None, fed)[0].item())


class _Reader:
    def __init__(self) -> None:
        tokenizer, model = fetched(READER, FILES[READER], "reading model")
        self._tokenizer, self._model = Tokenizer.from_file(tokenizer).compile(), Roberta(model)

    def logits(self, question: str, heading: str, sentences: Sequence[str]) -> list[float]:
        """How much likelier the best answer within each sentence is than no answer."""
        as_trained = f"{question[:1].upper()}{question[1:].rstrip('?.')}?"
        asked = [_START, *self._tokens(as_trained)[:_LONGEST_QUESTION], _BREAK, _BREAK]
        parts = [asked + self._tokens(heading)[:_LONGEST_HEADING]]
        parts += [self._tokens(f" {sentence}") for sentence in sentences]
        read = [token for part in parts for token in part][: MAX_TOKENS - 1]
        starts, ends = self._model.starts_and_ends([*read, _BREAK])
        starts, ends = (starts - starts[0])[:-1], (ends - ends[0])[:-1]
        return [
            float((np.maximum.accumulate(starts[at:to]) + ends[at:to]).max())
            if at < min(to, len(read))
            else _UNREAD
            for at, to in pairwise(accumulate(map(len, parts)))
        ]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
