"""The limits on a call's input, and on the rows that it reads and writes."""

from benchmarks.limits.bench import ECHO, Bench, Work, output_of
from benchmarks.limits.service import Reply
from benchmarks.limits.trials import trial

_EXPLORE = "{kind: explore, name: Data, source: db}"
_THINGS = "{kind: retrieve, name: Things, table: things, show: [name]}"
_PREDICTOR = "{kind: predictor, name: P, table: teas, target: name}"
_CASE = """
kind: case
name: Claim
inputs: {notes: {type: "string[]", required: false}}
intents: {name: Never, description: Any., on: document, reply: No.}
"""
_AROUND_AN_OBJECT = len('{"object": {"a": ""}}')
_AROUND_THE_NOTES = len('{"notes": ["", ""]}')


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


@trial("Columns in a `SELECT`", 10**9, only_beyond=True)
def stars_that_multiply(bench: Bench, size: int) -> Work:
    levels = size.bit_length()
    query = "SELECT *, * FROM (" * levels + "SELECT 1 AS one" + ") AS t" * levels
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


def _workflow_over_things(bench: Bench, rows: int, steps: str) -> Work:
    workflow = f"{{kind: workflow, name: W, steps: {steps}}}"
    return bench.things(rows, max_rows=10**6).define(_THINGS, workflow).calling("W")


@trial("Rows that a workflow's step is repeated for", 5, only_beyond=True)
def a_repeated_step(bench: Bench, size: int) -> Work:
    steps = '[{id: all, call: Things}, {id: told, each: "${all}", notify: Hello}]'
    return _workflow_over_things(bench, size, steps)


@trial("Rows that a step saves", 2, only_beyond=True)
def a_large_save(bench: Bench, size: int) -> Work:
    steps = "[{id: all, call: Things}, {id: saved, save: things}]"
    return _workflow_over_things(bench, size, steps)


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


@trial("Runs that each set off the next", 5, is_cut=True)
def a_chain_of_runs(bench: Bench, size: int) -> Work:
    steps = [*({"queue": f"W{n + 1}"} for n in range(size)), {"notify": "Hello"}]
    flows = (
        {"kind": "workflow", "name": f"W{n}", "steps": {"id": "a", **step}}
        for n, step in enumerate(steps)
    )
    first = bench.define(*flows).calling("W0")

    def is_broken_off() -> bool:
        first()
        bench.desk.catch_up()
        return "Hello" not in str(bench.desk.notifications())

    return is_broken_off


@trial("Rows that the command line prints", 100, is_cut=True)
def a_long_table(bench: Bench, size: int) -> Work:
    bench.things(size, "'tea' || id", max_rows=10**6).define(_THINGS)
    return lambda: bench.command("call", "Things").stdout.count("tea") in range(1, size)


@trial("Rows in a page of a detector's models", 1_000, only_beyond=True)
def many_models(bench: Bench, size: int) -> Work:
    bench.things(1).define("{kind: anomaly, name: Odd, table: things, fields: name}")
    return bench.calling("Odd.models", limit=size)


def _predicting(bench: Bench, rows: int, classes: int) -> Bench:
    bench.things(rows, f"'tea' || (id % {classes})").db.run(
        "DROP TABLE IF EXISTS teas; CREATE TABLE teas (id INTEGER PRIMARY KEY, name TEXT, g REAL);"
        "INSERT INTO teas SELECT id, name, id % 7 FROM things;"
    )
    return bench.connect(bench.db, "teas").define(_PREDICTOR)


@trial("Rows that a predictor's analysis or evaluation reads", 5, is_cut=True)
def an_analysis(bench: Bench, size: int) -> Work:
    analyse = _predicting(bench, size, 2).calling("P.analyse")
    return lambda: not analyse()["read_all"]


@trial("Classes of a predictor", only_beyond=True)
def many_classes(bench: Bench, size: int) -> Work:
    return _predicting(bench, 4 * size, size).calling("P.train")


@trial("Images of one call", 1_000, only_beyond=True)
def many_images(bench: Bench, size: int) -> Work:
    model = {"kind": "model", "name": "painter", "provider": "openai", "id": "gpt-image-2.6-flare"}
    model |= {"base_url": bench.service(lambda *_: Reply({}, 500))}
    bench.define(model, "{kind: image, name: Studio, model: painter}")
    return bench.calling("Studio.text_to_image", prompt="Tea", count=size)
