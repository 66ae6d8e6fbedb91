import base64
import json
import math

import numpy as np
import pytest

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.embedder import MAX_CHARACTERS, TEXTS_PER_REQUEST, HostedEmbedder
from tests.llm.hosted import servers
from tests.llm.hosted.asking import found
from tests.llm.hosted.servers import KEY, Failure, Raw, Silence
from tests.support.workspaces import rows_of


def vector_of(text):
    return [float(len(text)), 10.0, 0.0]


class OpenAIEmbeddings(servers.OpenAIServer):
    model_id = "text-embedding-3-small"
    route = "/v1/embeddings"

    def texts_of(self, request):
        return request.body["input"]

    def reply(self, request, vectors):
        if request.body["encoding_format"] == "base64":
            vectors = [base64.b64encode(np.float32(each).tobytes()).decode() for each in vectors]
        data = [{"index": n, "embedding": each} for n, each in enumerate(vectors)]
        return Raw(json.dumps({"object": "list", "model": self.model_id, "data": data[::-1]}))

    def vectors(self, request):
        return self.reply(request, [vector_of(text) for text in self.texts_of(request)])


class CompatibleEmbeddings(OpenAIEmbeddings):
    provider = "openai-compatible"
    model_id = "local-embedder"


class GoogleEmbeddings(servers.GoogleServer):
    model_id = "gemini-embedding-001"
    route = r"/v1beta/models/[\w.-]+:batchEmbedContents"
    vectors = OpenAIEmbeddings.vectors

    def texts_of(self, request):
        return found(request.body, "text")

    def reply(self, request, vectors):
        return Raw(json.dumps({"embeddings": [{"values": each} for each in vectors]}))


@pytest.fixture(
    params=[OpenAIEmbeddings, CompatibleEmbeddings, GoogleEmbeddings], ids=lambda s: s.provider
)
def server(request):
    with request.param() as running:
        yield running


def failure(server, texts=("a", "b"), **settings):
    with pytest.raises(ModelError) as raised:
        HostedEmbedder(server.model(**settings)).embed(texts)
    assert f"{server.provider}:{server.model_id}" in raised.value.message
    assert KEY not in raised.value.message
    return raised.value


def test_each_text_gets_its_own_vector_across_batches_and_retries(server):
    texts = ["x" * length for length in range(1, TEXTS_PER_REQUEST + 4)]
    server.will(server.vectors, Failure(429), Failure(503), server.vectors)
    vectors = HostedEmbedder(server.model()).embed(texts)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert 10 * vectors[:, 0] / vectors[:, 1] == pytest.approx([len(text) for text in texts])
    assert [len(server.texts_of(each)) for each in server.requests] == [TEXTS_PER_REQUEST, 3, 3, 3]
    assert KEY in str(server.requests[0].headers)
    assert "store" not in server.requests[0].body


def test_nothing_empty_or_endless_is_sent(server):
    server.will(server.vectors)
    embedder = HostedEmbedder(server.model())
    assert len(embedder.embed([])) == 0
    assert len(embedder.embed([" ", "x" * 50_000])) == 2
    (request,) = server.requests
    assert [len(text) for text in server.texts_of(request)] == [1, MAX_CHARACTERS]


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        (Failure(401, f"Bad key {KEY}"), "model_key", "did not accept its key"),
        (Failure(429), "rate_limited", "rate limit"),
        (Failure(400, "Over the maximum context length"), "prompt_too_long", "A text is too long"),
        (Raw("<html>Welcome</html>", "text/html"), "model_unavailable", "could not be read"),
        (Silence(), "model_timeout", "within 0.5 seconds"),
    ],
    ids=["key", "rate", "length", "page", "silence"],
)
def test_a_failure_names_its_cause(server, answer, code, words):
    server.will(answer)
    error = failure(server, retries=0, timeout=0.5 if isinstance(answer, Silence) else 60)
    assert error.code == code
    assert words in error.message


@pytest.mark.parametrize("vectors", [[[1, 2]], [[1, 2], [0, 0]], [[1, 2], [math.nan, 1]]])
def test_unusable_vectors_are_refused(server, vectors):
    server.will(lambda request: server.reply(request, vectors))
    assert "one usable vector for each text" in failure(server).message


def test_a_width_that_changes_between_batches_is_refused(server):
    server.will(server.vectors, lambda request: server.reply(request, [[1, 2]]))
    assert "one usable vector" in failure(server, ["a"] * (TEXTS_PER_REQUEST + 1)).message


def test_the_identity_follows_the_model_and_holds_no_secret():
    with CompatibleEmbeddings() as server:

        def identity(base_url="http://me:hunter2@one.example/v1", **settings):
            return HostedEmbedder(server.model(base_url=base_url, **settings)).identity

        assert identity() == identity("http://one.example/v1/?key=k", api_key="${env:UNSET}")
        assert len({identity(), identity(id="other"), identity("http://two.example/v1")}) == 3
        assert not any(secret in identity() for secret in (KEY, "hunter2", "one.example"))


def test_a_search_uses_a_hosted_model(server, sqlite_db, office):
    sqlite_db.run("""
        CREATE TABLE firms (id INTEGER PRIMARY KEY, name TEXT);
        INSERT INTO firms VALUES (1, 'Hilltop Dairy'), (2, 'Harbor Freight');
    """)
    server.will(*[server.vectors] * 2)
    office.connect(sqlite_db, "firms").write(f"""
        kind: model
        name: Vectors
        provider: {server.provider}
        id: {server.model_id}
        base_url: {server.url}
        api_key: {KEY}
        ---
        {{kind: embedding, name: Firms, table: firms, fields: name, model: Vectors}}
        ---
        {{kind: search, name: FindFirm, embedding: Firms}}
    """)
    rows = rows_of(office.open().call("FindFirm", {"text": "harbour fraight"}))
    assert [row["key"] for row in rows] == [2, 1]
    assert server.texts_of(server.requests[-1]) == ["harbour fraight"]
