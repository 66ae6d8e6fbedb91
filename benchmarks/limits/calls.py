"""The limits on a call's input, and on the rows that it reads and writes."""

from benchmarks.limits.bench import ECHO, Bench, Work, output_of
from benchmarks.limits.service import Reply
from benchmarks.limits.trials import trial

_EXPLORE = "{kind: explore, name: Data, source: db}"
_THINGS = "{kind: retrieve, name: Things, table: things, show: [name]}"
_CASE = """
kind: case
name: Claim
inputs: {notes: {type: "string[]", required: false}}
intents: {name: Never, description: Any., on: document, reply: No.}
"""
_AROUND_AN_OBJECT = len('{"object": {"a": ""}}')
_AROUND_THE_NOTES = len('{"notes": ["", ""]}')


def _searching(bench: Bench, action: str, **given: object) -> Work:
    def embeddings(path: str, request: dict) -> Reply:
        data = [{"index": n, "embedding": [1, len(e) % 7]} for n, e in enumerate(request["input"])]
        return Reply({"data": data, "model": "any", "usage": {"prompt_tokens": 1}})

    (bench.folder / "papers").mkdir(exist_ok=True)
    bench.file("papers/teas.md", "".join(f"# Tea {n}\n\nA tea.\n\n" for n in range(60)))
    model = {"kind": "model", "name": "embedder", "provider": "openai-compatible", "id": "any"}
    bench.things(200, "'tea ' || id").define(
        model | {"base_url": bench.service(embeddings)},
        "{kind: embedding, name: Names, table: things, fields: name, model: embedder}",
        "{kind: search, name: Find, embedding: Names}",
        "{kind: documents, name: Papers, folder: papers, embedding_model: embedder}",
    )
    return bench.calling(action, **given)


@trial("Characters in an input")
def a_large_object(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).calling("Echo", object={"a": "x" * (size - _AROUND_AN_OBJECT)})


@trial("Characters in a string", 9)
def a_long_string(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).calling("Echo", text="x" * size)


@trial("Entries in a list", 50)
def a_long_list(bench: Bench, size: int) -> Work:
    return bench.define(ECHO).calling("Echo", list=[1] * size)


@trial("Levels of calls within calls", 5)
def a_line_of_calls(bench: Bench, size: int) -> Work:
    callers = [{"kind": "json", "name": f"A{n}", "call": f"A{n + 1}"} for n in range(1, size)]
    ending = {"kind": "json", "name": f"A{size}", "data": [1]}
    return bench.define(*callers, ending).calling("A1")


@trial("Characters of SQL", 9)
def a_long_query(bench: Bench, size: int) -> Work:
    keys = "1000000000000001, " * (size // 18 - 3)
    query = f"SELECT id FROM things WHERE id IN ({keys}1)".ljust(size)
    return bench.things(1).define(_EXPLORE).calling("Data.query", sql=query)


@trial("Values bound in a statement", 2)
def long_lists(bench: Bench, size: int) -> Work:
    lists = {name: list(range(size // 8)) for name in "abcdefgh"}
    query = "SELECT id FROM things WHERE " + " OR ".join(f"id IN :{name}" for name in lists)
    inputs = {name: {"type": "integer[]"} for name in lists}
    action = {"kind": "sql", "name": "Among", "source": "db", "inputs": inputs, "query": query}
    return bench.things(1).define(action).calling("Among", **lists)


@trial("Conditions in a generated list's `where`", 100)
def many_conditions(bench: Bench, size: int) -> Work:
    bench.things(1).define("{kind: table_toolset, name: Edit, tables: things}")
    where = [{"field": "id", "test": "not_equals", "value": n} for n in range(size)]
    return bench.calling("Edit.list_things", where=where)


@trial("Rows in one update or delete", 5)
def a_large_delete(bench: Bench, size: int) -> Work:
    write = (
        "{kind: write, name: Clear, table: things, operation: delete, where: id > 0, expect: many}"
    )
    return bench.things(size).define(write).calling("Clear")


@trial("Rows that a workflow's step is repeated for", 5, only_beyond=True)
def a_repeated_step(bench: Bench, size: int) -> Work:
    steps = '[{id: all, call: Things}, {id: told, each: "${all}", notify: Hello}]'
    bench.things(size, max_rows=10**6).define(
        _THINGS, f"{{kind: workflow, name: W, steps: {steps}}}"
    )
    return bench.calling("W")


@trial("Rows that a step saves", 2, only_beyond=True)
def a_large_save(bench: Bench, size: int) -> Work:
    steps = "[{id: all, call: Things}, {id: saved, save: things}]"
    bench.things(size, max_rows=10**6).define(
        _THINGS, f"{{kind: workflow, name: W, steps: {steps}}}"
    )
    return bench.calling("W")


def _is_truncated(bench: Bench) -> Work:
    call = bench.define(_THINGS).calling("Things")
    return lambda: call()["truncated"]


@trial("Characters in a cell", 500, is_cut=True)
def a_long_cell(bench: Bench, size: int) -> Work:
    return _is_truncated(bench.things(1, f"hex(zeroblob({size // 2}))"))


@trial("Characters in a result", is_cut=True)
def many_long_cells(bench: Bench, size: int) -> Work:
    return _is_truncated(bench.things(size // 50_000, "hex(zeroblob(25000))"))


@trial("Attachments of one record", 100)
def many_attachments(bench: Bench, size: int) -> Work:
    bench.things(size).write(
        f"""
        {{kind: source, name: db, url: '{bench.db.url}'}}
        ---
        {{kind: table, name: things, source: db}}
        ---
        kind: table
        name: owners
        source: db
        attachments: {{table: things, link: owner, field: name}}
        """,
        "source.yaml",
    )
    bench.define("{kind: json, name: Size, inputs: {file: {type: file}}, select: $file.size}")
    file = {"table": "owners", "key": 1, "attachment": "things.1.name"}
    return bench.calling("Size", file=file)


@trial("Characters in an answer or a reason", 1_000)
def a_long_reason(bench: Bench, size: int) -> Work:
    run = bench.define("{kind: workflow, name: W, steps: {id: a, task: Look}}").desk.call("W").run
    return lambda: output_of(bench.desk.answer(run, approve=True, text="x" * size))


@trial("Characters in a case's message or instruction", 40)
def a_long_message(bench: Bench, size: int) -> Work:
    case = bench.define(_CASE).calling("Claim")()["case"]
    return bench.calling("Claim.message", case=case, message="tea " * (size // 4))


@trial("Cases in one list", 1_000)
def a_long_page(bench: Bench, size: int) -> Work:
    return bench.define(_CASE).calling("Claim.list", limit=size)


@trial("Characters of a case's variables", 2)
def large_variables(bench: Bench, size: int) -> Work:
    notes = ["x" * ((size - _AROUND_THE_NOTES) // 2)] * 2
    return bench.define(_CASE).calling("Claim", notes=notes)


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
