"""The limits on evals, and on the cases that are made from runs."""

from benchmarks.limits.bench import ECHO, TALKER, Bench, Work
from benchmarks.limits.trials import trial
from deskhand.testing import say


def _is_left_out(bench: Bench, run: str, text: str) -> Work:
    return lambda: text not in bench.desk.to_case(run, name=run)["text"]


@trial("Repeats of an eval case", 1_000, only_beyond=True)
def many_repeats(bench: Bench, size: int) -> Work:
    bench.write("cases: [{call: Echo, input: {text: tea}}]", "evals/echo.yaml")
    desk = bench.define(ECHO).desk
    return lambda: desk.evaluate(repeat=size)


@trial("Earlier turns in a case made from a run", 4, is_cut=True)
def a_long_conversation(bench: Bench, size: int) -> Work:
    bench.model.begin(*[say("Fine.")] * (size + 1))
    last = bench.define(ECHO, TALKER).desk.ask("Oolong", agent="Talker")
    for n in range(size):
        last = bench.desk.ask(f"Tea {n}", agent="Talker", conversation=last.conversation)
    return _is_left_out(bench, last.run, "Oolong")


@trial("Rows of a table in such a case", 500, is_cut=True)
def many_rows(bench: Bench, size: int) -> Work:
    bench.things(size, "'Oolong'").define("{kind: retrieve, name: Things, table: things}")
    return _is_left_out(bench, bench.desk.call("Things").run, "Oolong")


@trial("Changed rows of a turn in such a case", 40, is_cut=True)
def many_changes(bench: Bench, size: int) -> Work:
    write = {"kind": "write", "name": "Rename", "table": "things", "operation": "update"}
    write |= {"where": "id > 0", "values": {"name": "Oolong"}, "expect": "many"}
    return _is_left_out(bench, bench.things(size).define(write).desk.call("Rename").run, "Oolong")
