"""The limits on searches and lookups. A loopback service stands in for the embedding model."""

from benchmarks.limits.bench import Bench, Work
from benchmarks.limits.service import Reply
from benchmarks.limits.trials import trial


def _searchable(bench: Bench, count: int, name: str) -> list[str]:
    """Gives a list that fills with the texts that are embedded."""
    texts: list[str] = []

    def embeddings(path: str, request: dict) -> Reply:
        texts.extend(request["input"])
        data = [{"index": n, "embedding": [1, len(e) % 7]} for n, e in enumerate(request["input"])]
        return Reply({"data": data, "model": "any", "usage": {"prompt_tokens": 1}})

    (bench.folder / "papers").mkdir(exist_ok=True)
    bench.file("papers/teas.md", "".join(f"# Tea {n}\n\nA tea.\n\n" for n in range(60)))
    model = {"kind": "model", "name": "embedder", "provider": "openai-compatible", "id": "any"}
    bench.things(count, name).define(
        model | {"base_url": bench.service(embeddings)},
        "{kind: embedding, name: Names, table: things, fields: name, model: embedder}",
        "{kind: search, name: Find, embedding: Names}",
        "{kind: documents, name: Papers, folder: papers, embedding_model: embedder}",
        "{kind: json, name: Pick, inputs: {it: {type: integer, lookup: Find}}, select: $it}",
    )
    return texts


def _searching(bench: Bench, action: str, **given: object) -> Work:
    _searchable(bench, 200, "'tea ' || id")
    return bench.calling(action, **given)


def _ending_in_tea(size: int) -> str:
    return f"substr(hex(zeroblob({size})), 1, {size - 4}) || ' tea'"


@trial("Characters in a search's text", 1_000)
def a_long_name(bench: Bench, size: int) -> Work:
    return _searching(bench, "Find", text="tea " * (size // 4))


@trial("Rows from a search of records", 1_000)
def many_records(bench: Bench, size: int) -> Work:
    return _searching(bench, "Find", text="tea", limit=size)


@trial("Characters in a question to documents", 500)
def a_long_question(bench: Bench, size: int) -> Work:
    return _searching(bench, "Papers.search", text="tea " * (size // 4))


@trial("Rows from a search of documents", 1_000)
def many_passages(bench: Bench, size: int) -> Work:
    return _searching(bench, "Papers.search", text="tea", limit=size)


@trial("Characters of a record that are embedded", 40, is_cut=True)
def a_long_record(bench: Bench, size: int) -> Work:
    texts = _searchable(bench, 1, _ending_in_tea(size))
    find = bench.calling("Find", text="green")
    return lambda: find() and not any(each.endswith("tea") for each in texts)


@trial("Characters in a label", 400, is_cut=True)
def a_long_label(bench: Bench, size: int) -> Work:
    _searchable(bench, 1, _ending_in_tea(size))
    find = bench.calling("Find", text="tea")
    return lambda: len(find()["rows"][0]["label"]) < size


@trial("Namesakes in one choice", 100, is_cut=True)
def many_namesakes(bench: Bench, size: int) -> Work:
    _searchable(bench, size, "'tea'")
    desk = bench.desk
    return lambda: "There are more" in desk.call("Pick", {"it": "tea"}).waiting["text"]


@trial("Records that a lookup suggests", 100, is_cut=True)
def many_suggestions(bench: Bench, size: int) -> Work:
    _searchable(bench, size, "'tea'")
    suggest = bench.sending("GET", "/api/lookups/action/Pick/matches?input=it&text=tea")
    return lambda: len(suggest().json()["items"]) < size
