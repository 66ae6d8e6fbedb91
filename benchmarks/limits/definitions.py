"""The limits on what is written in a workspace's YAML."""

from benchmarks.limits.bench import ECHO, TALKER, Bench, Work
from benchmarks.limits.trials import trial

_NOTE = "{kind: text, name: Note, text: Any}\n#"
_VALUES_AROUND = 7


def _with_data(bench: Bench, data: str) -> Work:
    return bench.define(f"{{kind: json, name: Data, data: {data}}}").check


def _with_a_step(bench: Bench, **step: object) -> Work:
    return bench.define(
        ECHO, TALKER, {"kind": "workflow", "name": "W", "steps": {"id": "a", **step}}
    ).load


def _with_types(bench: Bench, levels: int, fields: int) -> Work:
    """Each field of one type is of the next."""
    inner = [*({"type": f"T{n}"} for n in range(1, levels)), {}]
    types = [
        {"kind": "type", "name": f"T{n}", "fields": {f"f{at}": each for at in range(fields)}}
        for n, each in enumerate(inner)
    ]
    action = "{kind: json, name: A, inputs: {it: {type: T0}}, select: $it}"
    return bench.define(action, *types).check


def _with_segments(bench: Bench, *rules: object) -> Work:
    segments = [{"name": f"S{n}", "rules": each} for n, each in enumerate(rules)]
    audience = {"kind": "audience", "name": "Club", "table": "owners"}
    audience |= {"behaviours": {"things": {"customer": "owner"}}}
    bench.things(1).define(audience | {"folders": {"name": "All", "segments": segments}})

    def count() -> None:
        bench.check()
        bench.calling("Club.get_segment", segment=segments[-1]["name"])()

    return count


@trial("Bytes in a YAML file", 100)
def a_comment(bench: Bench, size: int) -> Work:
    bench.padded("note.yaml", _NOTE, size)
    return bench.check


@trial("Values in a YAML file", 4)
def a_long_list(bench: Bench, size: int) -> Work:
    return _with_data(bench, f"[{'0,' * (size - _VALUES_AROUND)}]")


@trial("Values in a YAML file", 10**6)
def aliases_of_aliases(bench: Bench, size: int) -> Work:
    entries, sizes, left = ["&n0 0"], [1], size - _VALUES_AROUND - 1
    while (larger := 10 * sizes[-1] + 1) <= left:
        entries.append(f"&n{len(sizes)} [{f'*n{len(sizes) - 1}, ' * 10}]")
        sizes, left = [*sizes, larger], left - larger
    for level, each in reversed(list(enumerate(sizes))):
        times, left = divmod(left, each)
        entries += [f"*n{level}"] * times
    return _with_data(bench, f"[{', '.join(entries)} ]")


@trial("Levels in YAML or JSON", 10_000)
def lists_in_lists(bench: Bench, size: int) -> Work:
    return _with_data(bench, "[" * (size - 1) + "]" * (size - 1))


@trial("Fields in a type", 5)
def many_fields(bench: Bench, size: int) -> Work:
    return _with_types(bench, 1, size)


@trial("Fields in a type", 10**9, only_beyond=True)
def types_that_multiply(bench: Bench, size: int) -> Work:
    return _with_types(bench, len(str(size)), 10)


@trial("Levels in a type")
def types_in_types(bench: Bench, size: int) -> Work:
    return _with_types(bench, size, 1)


@trial("Rows of those at work at once", 1_000)
def together(bench: Bench, size: int) -> Work:
    return _with_a_step(bench, notify="Hello", each=[1], together=size)


@trial("Retries of a step", 1_000)
def retries(bench: Bench, size: int) -> Work:
    return _with_a_step(bench, notify="Hello", retries=size)


@trial("Fields of an ask step")
def asked_fields(bench: Bench, size: int) -> Work:
    fields = {f"f{n}": {} for n in range(size)}
    return _with_a_step(bench, ask="Talker", instruction="List them.", fields=fields)


@trial("Levels of agents")
def a_line_of_agents(bench: Bench, size: int) -> Work:
    agents = [
        f"{{kind: agent, name: A{n}, description: Any., parents: A{n - 1}}}" for n in range(1, size)
    ]
    return bench.define("{kind: agent, name: A0}", *agents).load


@trial("Characters in a skill", 5)
def a_skill(bench: Bench, size: int) -> Work:
    return bench.define({"kind": "skill", "name": "S", "instructions": "word " * (size // 5)}).check


@trial("Characters in a `text`", 5)
def a_text(bench: Bench, size: int) -> Work:
    return bench.define({"kind": "text", "name": "T", "text": "words" * (size // 5)}).check


@trial("Lines of a form's field", 1_000)
def a_tall_field(bench: Bench, size: int) -> Work:
    form = {"kind": "form", "name": "F", "action": "Echo", "fields": {"text": {"lines": size}}}
    return bench.define(ECHO, form).check


@trial("Seconds in a training's budget", 1_000)
def a_budget(bench: Bench, size: int) -> Work:
    predictor = {"kind": "predictor", "name": "P", "table": "things", "target": "name"}
    return bench.things(1).define(predictor | {"seconds": size}).load


@trial("Fields that a detector checks", 9)
def a_wide_table(bench: Bench, size: int) -> Work:
    columns = "".join(f", c{n} REAL" for n in range(size))
    bench.db.run(f"CREATE TABLE t{size} (id INTEGER PRIMARY KEY{columns})")
    detector = {"kind": "anomaly", "name": "Odd", "table": f"t{size}"}
    return bench.connect(bench.db, f"t{size}").define(detector).check


@trial("Bytes in a `json` action's file", 100)
def a_json_file(bench: Bench, size: int) -> Work:
    bench.padded("data.json", "[1]", size)
    return bench.define("{kind: json, name: Data, file: data.json}").calling("Data")


@trial("Levels in a `select`", 1_000)
def steps_in_a_row(bench: Bench, size: int) -> Work:
    bench.define({"kind": "json", "name": "Data", "data": [1], "select": "|".join("@" * size)})
    return lambda: (bench.check(), bench.calling("Data")())


@trial("Names that column patterns spell out", 10**6)
def choices_that_multiply(bench: Bench, size: int) -> Work:
    pattern = "things, !" + "{0,1,2,3,4,5,6,7,8,9}" * (len(str(size)) - 2) + "{1,2,3,4,5,6,7,8,9}"
    bench.things(1).define("{kind: explore, name: Data, source: db}")
    return bench.calling("Data.list_columns", table=pattern)


@trial("Levels in a segment's rules", 4)
def rules_in_rules(bench: Bench, size: int) -> Work:
    rule: object = {"attribute": "id", "is": 1}
    for _ in range(size - 1):
        rule = {"not": rule}
    return _with_segments(bench, rule)


@trial("Tests in a segment or a journey")
def many_tests(bench: Bench, size: int) -> Work:
    return _with_segments(bench, [{"attribute": "id", "is_not": n} for n in range(size)])


@trial("Tests in a segment or a journey", 10**9, only_beyond=True)
def segments_that_multiply(bench: Bench, size: int) -> Work:
    tenfold = [[{"segment": f"S{n}"}] * 10 for n in range(len(str(size)))]
    return _with_segments(bench, {"attribute": "id", "is": 1}, *tenfold)


@trial("Tests of behaviour among those", 4)
def many_behaviours(bench: Bench, size: int) -> Work:
    return _with_segments(bench, [{"behaviour": "things", "below": n + 2} for n in range(size)])


@trial("Values in a segment or a journey", 3)
def many_values(bench: Bench, size: int) -> Work:
    return _with_segments(bench, {"attribute": "id", "is": list(range(size))})


@trial("Years in a rule's window", 10**6)
def a_long_window(bench: Bench, size: int) -> Work:
    where = {"field": "name", "within": f"{size} years"}
    return _with_segments(bench, {"behaviour": "things", "where": where})


@trial("Characters in a name sought in an audience", 1_000)
def a_long_name(bench: Bench, size: int) -> Work:
    _with_segments(bench, {"behaviour": "things"})
    return bench.calling("Club.find_segment", text="tea " * (size // 4))


@trial("Characters in those names", 15)
def long_choices(bench: Bench, size: int) -> Work:
    choices = "{0,1,2,3,4,5,6,7,8,9}" * 3 + "{1,2,3,4,5,6,7,8,9}"
    pattern = "things, !" + "x" * (size // 9_000 - 10) + choices
    bench.things(1).define("{kind: explore, name: Data, source: db}")
    return bench.calling("Data.list_columns", table=pattern)
