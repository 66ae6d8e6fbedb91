"""The vector store. Two stores on one state stand for two processes."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
import sqlalchemy as sa

from deskhand.runs.state import State
from deskhand.search.vectors import matrix, store
from deskhand.search.vectors.store import VectorStore
from tests.support.postgres import require_pgvector

EAST, NORTH = np.array([1, 0], dtype=np.float32), np.array([0, 1], dtype=np.float32)


@pytest.fixture
def new_process(tmp_path):
    states = []

    def start():
        states.append(State(tmp_path))
        return VectorStore(states[-1])

    yield start
    for state in states:
        state.close()


@pytest.fixture
def without_the_extension(postgres_db, monkeypatch):
    """The state's user may not add an extension, whether or not the server has it."""
    user = f"user_{uuid.uuid4().hex[:12]}"
    postgres_db.run(f"CREATE ROLE {user}; GRANT ALL ON SCHEMA public TO {user}")
    url = sa.make_url(postgres_db.url).update_query_dict({"options": f"-c role={user}"})
    monkeypatch.setenv("DESKHAND_STATE_URL", url.render_as_string(hide_password=False))
    yield user
    postgres_db.run(f"DROP OWNED BY {user}; DROP ROLE {user}")


@pytest.fixture(params=["sqlite", "postgres", "pgvector"])
def any_state(request, monkeypatch):
    if request.param == "postgres":
        request.getfixturevalue("without_the_extension")
    elif request.param == "pgvector":
        require_pgvector(db := request.getfixturevalue("postgres_db"))
        monkeypatch.setenv("DESKHAND_STATE_URL", db.url)
    return request.param


def keys_near(collection, vector, limit=10, among=None):
    return [key for key, _ in collection.nearest(vector, limit, among)]


def test_another_process_sees_each_change(any_state, new_process):
    writer, reader = new_process().collection("a"), new_process().collection("a")
    assert new_process().has_pgvector == (any_state == "pgvector")
    assert (keys_near(reader, EAST), reader.digests()) == ([], {})
    writer.put([("e", "1", EAST), ("n", "2", NORTH)])
    new_process().collection("other").put([("x", "1", EAST)])
    assert reader.nearest(EAST * 2, 5) == [("e", 2.0), ("n", 0.0)]
    writer.put([("e", "3", -EAST)])
    assert keys_near(reader, EAST) == ["n", "e"]
    writer.remove(["n", "never there"])
    assert (keys_near(reader, EAST), reader.digests()) == (["e"], {"e": "3"})
    writer.drop()
    writer.put([("longer", "1", np.ones(3))])
    assert keys_near(reader, np.ones(3)) == ["longer"]
    assert keys_near(new_process().collection("other"), EAST) == ["x"]


def test_the_nearest_are_those_of_a_plain_product(any_state, new_process, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_SIZE", 300)
    chance, kept = np.random.default_rng(7), {}
    collection = new_process().collection("a")
    for _ in range(4):
        new = {str(key): chance.normal(size=12) for key in chance.integers(900, size=400)}
        collection.put((key, "digest", vector) for key, vector in new.items())
        collection.remove(gone := [str(key) for key in chance.integers(900, size=60)])
        kept = {key: vector for key, vector in (kept | new).items() if key not in gone}
        dense = chance.normal(size=12)
        for query in (dense, dense * [1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0]):
            for among in (None, [], ["absent", *list(kept)[::150]], list(kept)[::2]):
                eligible = [key for key in kept if among is None or key in among]
                best = sorted(eligible, key=lambda key: -kept[key] @ query)[:5]
                expected = [(key, pytest.approx(kept[key] @ query, abs=1e-4)) for key in best]
                assert collection.nearest(query, 5, among) == expected


def test_a_process_that_slept_through_a_sweep_forgets_what_was_removed(new_process, monkeypatch):
    monkeypatch.setattr(store, "SWEEP_AFTER", 2)
    writer, sleeper = new_process().collection("a"), new_process().collection("a")
    writer.put((key, "1", EAST) for key in "abcd")
    assert len(keys_near(sleeper, EAST)) == 4
    writer.remove("abc")
    assert keys_near(sleeper, EAST) == ["d"]
    with new_process().state.transaction() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM deskhand_vectors")) == 1


def test_a_reader_misses_nothing_of_writers_who_race(any_state, new_process):
    reader = new_process().collection("a")

    def write(number, collection):
        for batch in range(8):
            collection.put([(f"{number}.{batch}", "1", EAST)])
            reader.nearest(EAST, 1)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3), [new_process().collection("a") for _ in range(3)]))
    assert len(keys_near(reader, EAST, 100)) == 24


def test_a_collection_outlives_the_coming_of_pgvector(
    without_the_extension, postgres_db, new_process, tmp_path
):
    require_pgvector(postgres_db)
    new_process().collection("early").put([("e", "1", EAST)])
    postgres_db.run("CREATE EXTENSION vector")
    with closing(State(tmp_path)) as state:
        later = VectorStore(state)
        later.collection("early").put([("n", "1", NORTH)])
        later.collection("late").put([("l", "1", NORTH)])
        assert keys_near(later.collection("early"), EAST) == ["e", "n"]
    assert postgres_db.rows("SELECT key FROM deskhand_pgvectors") == [("l",)]
