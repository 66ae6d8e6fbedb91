"""The limits on what is said to an agent, what goes into a prompt, and what a model asks for."""

import io
import struct
import zlib
from functools import reduce
from operator import add

from PIL import Image

from benchmarks.limits.bench import ECHO, TALKER, Bench, Work, output_of
from benchmarks.limits.service import Crowd
from benchmarks.limits.trials import trial
from deskhand import DeskhandError
from deskhand.testing import Turn, call, say

_PLANNER = "{kind: agent, name: Talker, reasoning: plan, max_steps: 200, tools: [Echo, Things]}"
_THINGS = "{kind: retrieve, name: Things, table: things}"
_WIDTH = 8_000


def _deciding(bench: Bench, *decisions: Turn) -> Work:
    """A decision that is refused is not the end of the run: the model is told why."""
    bench.model.begin(*decisions, say("Done."))
    desk = bench.desk

    def ask() -> None:
        output_of(desk.ask("Go on", agent="Talker"))
        told = [each.text for each in bench.model.requests[-1].messages]
        if errors := [each for each in told if "Error: " in each]:
            raise DeskhandError(errors[0])

    return ask


def _is_kept_from_the_model(bench: Bench, text: str, *turns: Turn) -> Work:
    bench.model.begin(*turns, say("Done."))
    desk = bench.desk

    def ask() -> bool:
        output_of(desk.ask("Go on", agent="Talker"))
        return text not in repr(bench.model.requests[-1])

    return ask


def _fails_with(bench: Bench, code: str, *turns: Turn) -> Work:
    bench.model.begin(*turns)
    desk = bench.desk

    def ask() -> bool:
        result = desk.ask("Go on", agent="Talker")
        if result.status == "failed" and result.error["code"] == code:
            return True
        output_of(result)
        return False

    return ask


def _talker(**settings: object) -> dict[str, object]:
    return {"kind": "agent", "name": "Talker", "description": "Talks.", **settings}


def _prompting(bench: Bench, declared: str, value: object, text: str = "${it}") -> Work:
    bench.model.begin(say("Fine."))
    prompt = {"kind": "prompt", "name": "P", "user": text, "inputs": {"it": {"type": declared}}}
    return bench.define(prompt).calling("P", it=value)


def _png(width: int, height: int) -> bytes:
    """Black, at one bit a pixel. Pillow would need a byte for each."""

    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(bytes((1 + -(-width // 8)) * height), 1)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, pixels, b"IEND")))


@trial("Characters in a message to an agent", 9)
def a_long_message(bench: Bench, size: int) -> Work:
    bench.model.begin(say("Fine."))
    desk, message = bench.define(ECHO, TALKER).desk, "Tea, since May 2030." * (size // 20)
    return lambda: output_of(desk.ask(message, agent="Talker"))


@trial("Calls in one decision of an agent")
def many_calls(bench: Bench, size: int) -> Work:
    calls = [call("Echo", {"text": f"tea {n}"}) for n in range(size)]
    return _deciding(bench.define(ECHO, TALKER), reduce(add, calls))


@trial("Steps in a plan", 100)
def a_long_plan(bench: Bench, size: int) -> Work:
    steps = [{"id": f"s{n}", "action": "Echo", "input": {"text": f"t{n}"}} for n in range(size)]
    bench.things(1).define(ECHO, _THINGS, _PLANNER)
    return _deciding(bench, call("run_plan", {"steps": steps}))


@trial("Rows that a step of a plan is repeated for", 50)
def a_repeated_step(bench: Bench, size: int) -> Work:
    each = {"id": "b", "action": "Echo", "each": "a", "input": {"text": "${item.id}"}}
    bench.things(size).define(ECHO, _THINGS, _PLANNER)
    return _deciding(bench, call("run_plan", {"steps": [{"id": "a", "action": "Things"}, each]}))


@trial("Characters in a `prompt` as sent", 100)
def a_repeated_input(bench: Bench, size: int) -> Work:
    return _prompting(bench, "string", "x" * 999_999, "${it}" * (size // 1_000_000))


@trial("Rows of a joined table in a prompt", 100)
def many_joined_rows(bench: Bench, size: int) -> Work:
    bench.model.begin(say("Fine."))
    prompt = {"kind": "prompt", "name": "P", "table": "owners", "user": "${things$name}"}
    bench.things(size).define(prompt | {"inputs": {"id": {"type": "integer"}}})
    return bench.calling("P", id=1)


@trial("Images in a prompt")
def many_pages(bench: Bench, size: int) -> Work:
    page = Image.new("L", (8, 8))
    page.save(content := io.BytesIO(), "TIFF", save_all=True, append_images=[page] * (size - 1))
    return _prompting(bench, "file", bench.file("scan.tiff", content.getvalue()))


@trial("Pixels in an image")
def a_packed_image(bench: Bench, size: int) -> Work:
    return _prompting(bench, "file", bench.file("scan.png", _png(_WIDTH, size // _WIDTH)))


@trial("Pixels along an image that a model gets", 100, is_cut=True)
def a_long_image(bench: Bench, size: int) -> Work:
    prompt = _prompting(bench, "file", bench.file("strip.png", _png(size, 100)))

    def is_scaled() -> bool:
        prompt()
        return bench.model.requests[-1].messages[-1].images[0].width < size

    return is_scaled


@trial("Rows of a result that a model gets", 500, is_cut=True)
def many_rows(bench: Bench, size: int) -> Work:
    bench.things(size, "'tea' || id").define(_THINGS, _talker(tools="Things"))
    return _is_kept_from_the_model(bench, f"tea{size}", call("Things"))


@trial("Characters of a result that a model gets", 100, is_cut=True)
def a_long_value(bench: Bench, size: int) -> Work:
    data = {"a": "Oolong".rjust(size - len('{"value": ""}'), "o")}
    bench.define({"kind": "json", "name": "A", "data": data, "select": "a"}, _talker(tools="A"))
    return _is_kept_from_the_model(bench, "Oolong", call("A"))


def _with_columns(bench: Bench, characters: int) -> str:
    """Tables with one long name each, of up to so many characters in all. Gives the last name."""
    names = {f"t{characters}_{n:05}": f"c{n:05}".ljust(150, "x") for n in range(characters // 250)}
    bench.db.run("".join(f"CREATE TABLE {t} ({c} INTEGER PRIMARY KEY);" for t, c in names.items()))
    bench.connect(bench.db, *names)
    return max(names.values())


@trial("Characters of schema in a prompt", is_cut=True)
def many_tables(bench: Bench, size: int) -> Work:
    last = _with_columns(bench, size)
    bench.define("{kind: explore, name: Data, source: db}", _talker(tools="Data"))
    return _is_kept_from_the_model(bench, last)


@trial("Characters in a variable's columns", 4, is_cut=True)
def many_columns(bench: Bench, size: int) -> Work:
    last = _with_columns(bench, size)
    bench.define(_talker(persona="${all}", variables={"all": {"columns": "*.*"}}))
    return _is_kept_from_the_model(bench, last)


@trial("Failed steps over one message", is_cut=True)
def wrong_calls(bench: Bench, size: int) -> Work:
    wrong = [call("Echo", {"list": [f"tea {n}"]}) for n in range(size)]
    bench.define(ECHO, _talker(tools="Echo", max_steps=100))
    return _fails_with(bench, "too_many_failures", *wrong, say("Done."))


@trial("Tries at an agent's outputs", is_cut=True)
def wrong_outputs(bench: Bench, size: int) -> Work:
    bench.define(_talker(outputs={"n": {"type": "integer"}}))
    return _fails_with(bench, "invalid_output", *[say("No.")] * size, say('{"n": 1}'))


@trial("Series in a chart", 100)
def many_series(bench: Bench, size: int) -> Work:
    agent = _talker(tools="Things", outputs={":plotly:": {}})
    bench.things(size, "'tea' || id").define(_THINGS, agent)
    chart = {"x": "owner", "y": ["id"], "by": "name"}
    return _deciding(bench, call("Things"), call("draw_chart", chart))


@trial("Characters of data in an ask step", 9, is_cut=True)
def much_data(bench: Bench, size: int) -> Work:
    data = {"kind": "json", "name": "A", "data": {"a": "Oolong".rjust(size - 100, "o")}}
    steps = [
        {"id": "a", "call": "A"},
        {"id": "b", "ask": "Talker", "instruction": "Sum it up.", "data": True},
    ]
    bench.define(data, _talker(), {"kind": "workflow", "name": "W", "steps": steps})
    bench.model.begin(say("Done."))
    run = bench.calling("W")
    return lambda: run() and "Oolong" not in repr(bench.model.requests[-1])


@trial("Characters of tables read into records", is_cut=True)
def a_long_table(bench: Bench, size: int) -> Work:
    step = {"id": "a", "ask": "Talker", "instruction": "List them.", "fields": {"Colour": {}}}
    bench.things(size // 1_100, "hex(zeroblob(500))").define(
        _THINGS, _talker(tools="Things"), {"kind": "workflow", "name": "W", "steps": step}
    )
    bench.model.begin(call("Things"), say("Done."), say('{"records": [{"Colour": "green"}]}'))
    run = bench.calling("W")
    return lambda: run()["truncated"]


@trial("Failures that a batch lists", 2, is_cut=True)
def a_failing_batch(bench: Bench, size: int) -> Work:
    prompt = {"kind": "prompt", "name": "P", "table": "things", "user": "${id}"}
    prompt |= {"inputs": {"id": {"type": "integer"}}}
    prompt |= {"outputs": {"tea": {"options": ["green"]}}, "save": {"name": "tea"}}
    bench.model.begin(*[say("No.")] * 4 * size)
    batch = bench.things(size, "NULL").define(prompt).calling("P.batch")
    return lambda: len(batch()["failures"]) < size


@trial("Reads of a plan at once", 5, is_cut=True)
def many_reads(bench: Bench, size: int) -> Work:
    url = bench.service(crowd := Crowd()) + "/${n}"
    get = {"kind": "rest", "name": "Get", "url": url, "inputs": {"n": {"type": "integer"}}}
    steps = [{"id": f"s{n}", "action": "Get", "input": {"n": n}} for n in range(size)]
    bench.define(get, _talker(reasoning="plan", max_steps=200, tools="Get"))
    ask = _deciding(bench, call("run_plan", {"steps": steps}))
    return lambda: ask() or crowd.most in range(1, size)
