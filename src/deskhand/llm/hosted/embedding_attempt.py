"""One try at the vectors of one batch of texts."""

import json
from collections.abc import Sequence

import numpy as np

from deskhand.core.errors import ModelError
from deskhand.llm.hosted import failures
from deskhand.llm.hosted.attempt import http_client_of
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.vectors import Vectors, unit_rows


async def embed_once(dialect: Dialect, texts: list[str], width: int | None) -> Vectors:
    """`width` is that of earlier batches."""
    http = http_client_of(dialect, chat=False)
    try:
        async with http:
            result = await dialect.connect_embeddings(http).embed(texts, input_type="document")
        vectors = _checked(result.embeddings, len(texts), width, dialect.endpoint)
        if dialect.numbers_vectors:
            vectors = vectors[_order_of(http.received, len(texts))]
        return unit_rows(vectors)
    except Exception as error:
        raise _in_terms_of_embedding(failures.explain(error, http), dialect.endpoint) from None


def _checked(
    rows: Sequence[Sequence[float]], count: int, width: int | None, endpoint: Endpoint
) -> Vectors:
    vectors = np.array(rows, dtype=np.float32)
    is_whole = vectors.ndim == 2 and vectors.shape == (count, width or vectors.shape[1])
    if not (is_whole and np.isfinite(vectors).all() and vectors.any(axis=1).all()):
        raise ModelError(
            f"The model {endpoint.name} did not return one usable vector for each text. "
            "Check that its `id` names an embedding model."
        )
    return vectors


def _order_of(reply: bytearray, count: int) -> list[int]:
    """OpenAI's format numbers the vectors and promises no order, which the library overlooks."""
    numbers = [each.get("index") or 0 for each in json.loads(reply).get("data", [{}] * count)]
    return sorted(range(count), key=numbers.__getitem__)


def _in_terms_of_embedding(error: ModelError, endpoint: Endpoint) -> ModelError:
    if error.code != "prompt_too_long":
        return error
    return ModelError(
        f"A text is too long for the embedding model {endpoint.name}. "
        "Embed shorter fields, or use a model that takes longer texts.",
        code=error.code,
    )
