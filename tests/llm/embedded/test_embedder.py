"""The embedded MiniLM, and other ONNX models by folder or repository."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from deskhand.core.errors import DeskhandError, ModelError
from deskhand.core.loader import load_workspace
from deskhand.core.problems import Report
from deskhand.llm.embedded.cache import cache_folder
from deskhand.llm.embedded.embedder import DEFAULT_REPOSITORY, local_embedder
from deskhand.llm.embedders import Embedders, check_embedding_model
from tests.llm.embedded.test_download import hub  # noqa: F401

TEXTS = ["a cat", "The invoice is overdue.", "a kitten", "", "顧客", "a dog", "word " * 2000]


@pytest.fixture(scope="module")
def minilm(tmp_path_factory):
    return local_embedder(None, tmp_path_factory.mktemp("workspace"))


@pytest.fixture
def own_copy(minilm, tmp_path):
    minilm.embed(["fetch it"])
    fetched, folder = cache_folder("models") / DEFAULT_REPOSITORY, tmp_path / "mine"
    folder.mkdir()
    shutil.copy(fetched / "tokenizer.json", folder)
    (folder / "model.onnx").symlink_to(fetched / "onnx/model.onnx")
    return folder


def test_like_meanings_get_near_vectors_of_length_one(minilm):
    vectors = minilm.embed(TEXTS)
    assert (vectors.dtype, vectors.shape) == (np.float32, (len(TEXTS), 384))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] > 0.7 > 0.3 > vectors[0] @ vectors[1]
    assert minilm.embed([]).shape == (0, 384)


def test_a_vector_depends_on_neither_batch_nor_thread(minilm):
    with ThreadPoolExecutor(4) as threads:
        alone = np.vstack(list(threads.map(lambda text: minilm.embed([text]), TEXTS)))
    assert minilm.embed(TEXTS * 5) == pytest.approx(np.tile(alone, (5, 1)), abs=1e-5)


def test_a_passage_counts_up_to_256_tokens(minilm):
    within, beyond = ([f"{'the ' * n}{end}" for end in ("cat", "tax")] for n in (250, 260))
    assert not np.allclose(*minilm.embed(within), atol=1e-4)
    assert np.allclose(*minilm.embed(beyond), atol=1e-5)


def test_the_libraries_wait_until_a_text_is_embedded():
    code = (
        "import sys, deskhand.search.ranking.names;"
        "print({'onnxruntime', 'tokenizers', 'rapidfuzz', 'pydantic_ai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_folder_is_known_by_its_content(minilm, own_copy, tmp_path):
    embedder = local_embedder("mine", tmp_path)
    assert embedder.embed(TEXTS[:2]) == pytest.approx(minilm.embed(TEXTS[:2]), abs=1e-5)
    moved = own_copy.rename(tmp_path / "moved")
    assert local_embedder("moved", tmp_path).identity == embedder.identity
    with (moved / "tokenizer.json").open("a") as file:
        file.write("\n")
    assert local_embedder("moved", tmp_path).identity != embedder.identity


@pytest.mark.parametrize(
    ("file", "words"),
    [("model.onnx", "cannot be run as an embedding model"), ("tokenizer.json", "as a tokenizer")],
)
def test_a_damaged_file_is_named(own_copy, tmp_path, file, words):
    (own_copy / file).unlink()
    (own_copy / file).write_text("version https://git-lfs.example/spec/v1")
    with pytest.raises(ModelError, match=f"{file} .*{words}"):
        local_embedder("mine", tmp_path).embed(["a"])


def test_a_repository_that_cannot_be_fetched_is_named(hub, tmp_path):  # noqa: F811
    hub.file = "/acme/vectors/resolve/main/tokenizer.json"
    embedder = local_embedder("acme/vectors", tmp_path)
    assert (embedder.identity, hub.requests) == ("embedded:acme/vectors", [])
    with pytest.raises(ModelError, match=r"onnx/model\.onnx .* acme/vectors .* status 403"):
        embedder.embed(["a"])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("provider: anthropic, id: any", "anthropic, has no embedding models"),
        ("provider: openai", "needs the `id` of an embedding model"),
        ("provider: embedded, id: acme/tiny/tiny.gguf", "names no embedding model"),
        ("provider: embedded, id: .", "holds no embedding model"),
    ],
)
def test_a_model_that_cannot_embed_is_reported(office, settings, words):
    workspace = load_workspace(office.write(f"{{kind: model, name: Vectors, {settings}}}").folder)
    ((_, document),), problems = workspace.written(), []
    check_embedding_model(workspace, "Vectors", Report(document, problems))
    assert [words in str(each) for each in problems] == [True]
    with pytest.raises(DeskhandError, match=words):
        Embedders().of(workspace, "Vectors")
