import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from deskhand.cli.main import app
from tests.llm.hosted.servers import Call, CompatibleServer, Failure, Reply
from tests.runs.processes import started
from tests.support.workspaces import COMMAND

DEFINITIONS = """
kind: retrieve
name: Items
description: List items.
table: item
inputs: {id: {type: integer, required: false}}
where: id = :id
---
kind: write
name: Add
table: item
operation: create
inputs: {name: {}}
values: {name: "${name}"}
---
{kind: sql, name: Echo, source: db, inputs: {n: {type: decimal}}, query: "SELECT :n AS n"}
---
{kind: python, name: Chatty, function: "tools:chatty"}
---
{kind: agent, name: Assistant, persona: You keep stock., tools: Items}
---
{kind: role, name: reader, actions: [Items, Assistant], tables: {item: {allow: read}}}
---
{kind: user, name: ann, roles: reader}
"""
TOOLS = """
from decimal import Decimal

print("importing")


def chatty(n: Decimal = Decimal(1)):
    print("working")
    return n
"""
HOSTILE = "[bold]:smile:[/x] \x1b[2J\x07\r\u202e"
HOSTILE_AS_SHOWN = r"[bold]:smile:[/x] \x1b[2J\x07\r\u202e"


@pytest.fixture
def shop(office, sqlite_db):
    sqlite_db.run(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT, price REAL);"
        "INSERT INTO item VALUES (1, 'Bolt', 0.5), (2, 'Blåbær', 12.25)"
    )
    return office.connect(sqlite_db, "item").write(DEFINITIONS).write(TOOLS, "tools.py")


@pytest.fixture
def run(shop):
    def run(*arguments, stdin=None):
        arguments = ["-C", str(shop.folder), *map(str, arguments)]
        return CliRunner().invoke(app, arguments, stdin, {"COLUMNS": "200"}, catch_exceptions=False)

    return run


@pytest.fixture
def model(monkeypatch):
    with CompatibleServer() as server:
        monkeypatch.setenv("DESKHAND_MODEL", "openai-compatible:small")
        monkeypatch.setenv("DESKHAND_MODEL_URL", server.url)
        yield server


def words(ended):
    return [line.split() for line in ended.stdout.splitlines()]


def test_check_prints_mistakes_and_only_they_fail_it(shop, run):
    shop.write("{kind: role, name: reader}")
    assert run("check").stdout.endswith("The workspace is valid.\n")
    shop.write("{kind: model, name: m, provider: openai, api_key: sk-literal}", "m.yaml")
    advised = run("check")
    assert advised.exit_code == 0
    assert advised.stdout.startswith("m.yaml:1: advice: ")
    shop.write("kind: user\nname: bob\nroles: raeder", "m.yaml")
    message = "There is no role 'raeder'. Did you mean 'reader'?"
    assert run("check").stdout.endswith(f"m.yaml:3: {message}\n1 mistake.\n")
    ended = run("check", "--json")
    problem = {"file": "m.yaml", "line": 3, "message": message, "advice": False}
    assert (ended.exit_code, json.loads(ended.stdout)) == (2, {"ok": False, "problems": [problem]})
    ended = run("call", "Items")
    assert (ended.exit_code, ended.stderr) == (2, f"m.yaml:3: {message}\n")


@pytest.mark.parametrize(
    ("arguments", "status", "code", "said"),
    [
        (["call", "Add", "--input", '{"name": "a"}', "--as", "ann"], 1, "forbidden", "may not"),
        (["--as", "ann", "call", "Echo"], 1, "forbidden", "ann may not use Echo"),
        (["--as", "", "call", "Items"], 2, "unknown_user", "no user ''"),
        (["call", "Itmes"], 2, "unknown_action", "Did you mean 'Items'?"),
        (["call", "Add"], 2, "invalid_input", "'name' is required."),
        (["call", "Add", "--input", "{name: a}"], 2, "invalid_input", "quotes at character 2."),
        (["call", "Add", "--input", "[" * 5000], 2, "invalid_input", "64 levels"),
        (["call", "Echo", "--input", "1e" + "9" * 30], 2, "invalid_input", "too large"),
        (["call", "Echo", "--input", '{"n": 1, "n": 2}'], 2, "invalid_input", "given twice"),
        (["call", "Add", "--each", "none.jsonl"], 2, "invalid_input", "cannot be read"),
        (["call", "Add", "--each", "a", "--input", "{}"], 2, "invalid_input", "not both"),
        (["call"], 2, "invalid_input", "Missing argument"),
        (["cal"], 2, "invalid_input", "No such command"),
        (["--colour", "runs"], 2, "invalid_input", "No such option"),
        (["runs", "--limit", "0"], 2, "invalid_input", "--limit"),
        (["runs", "-C", "nowhere"], 2, "invalid_definition", "no definitions in"),
        (["trace"], 2, "unknown_run", "no runs yet"),
        (["trace", "abc"], 2, "unknown_run", "no run 'abc'"),
        (["ask", " "], 2, "invalid_input", "empty"),
        (["ask", "Hi", "--agent", "Asistant"], 2, "unknown_action", "Did you mean 'Assistant'?"),
        (["ask", "Hi", "--conversation", "abc"], 2, "unknown_conversation", "'abc'"),
        (["chat", "--as", "anne"], 2, "unknown_user", "Did you mean 'ann'?"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_failure_has_its_status_and_one_message(run, model, arguments, status, code, said):
    as_json, for_people = run(*arguments, "--json"), run(*arguments)
    result = json.loads(as_json.stdout)
    assert (result["status"], result["error"]["code"]) == ("failed", code)
    assert (as_json.exit_code, for_people.exit_code, for_people.stdout) == (status, status, "")
    assert said in result["error"]["message"]
    assert said in for_people.stderr


def test_call_shows_rows_and_receipts(run):
    heading, _, *rows = words(run("call", "Items"))
    assert heading == ["id", "name", "price"]
    assert rows == [["1", "Bolt", "0.50"], ["2", "Blåbær", "12.25"]]
    assert run("call", "Items", "--input", '{"id": 9}').stdout == "(no rows)\n"
    added = run("call", "Add", "--input", '{"name": "Nut"}')
    assert (added.exit_code, words(added)[-1]) == (
        0,
        "Saved: created 1 row of item (id 3).".split(),
    )


def test_json_keeps_every_digit_and_a_functions_prints_out(run):
    ended = run("--json", "call", "Chatty", "--input", '{"n": 12345678901234567.89}')
    assert json.loads(ended.stdout)["output"] == {"value": "12345678901234567.89"}
    assert ended.stderr == "importing\nworking\n"


def test_each_prints_a_result_for_every_line_in_order(run, tmp_path):
    file = tmp_path / "calls.jsonl"
    file.write_bytes(b'\xef\xbb\xbf{"n": 1}\r\n\r\n{"n": "x"}\r\n{"n": 3},\r\n[4]\r\n {"n": "5"}')
    ended = run("call", "Chatty", "--each", file)
    results = [json.loads(line) for line in ended.stdout.splitlines()]
    assert [each["output"].get("value") for each in results] == [1, None, None, None, 5]
    assert results[2]["error"]["message"].startswith("Line 4 of calls.jsonl is not valid JSON")
    assert ended.exit_code == 1
    file.write_text('{"n": 1}\n{}\n')
    assert run("call", "Chatty", "--each", file).exit_code == 0


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b'[\n{"name": "a"},\n{"name": "b"}\n]', "one JSON value"),
        (b'{\n "name": "a"\n}', "one JSON value"),
        ('{"name": "a"}\n{"name": "å"}'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_each_runs_nothing_from_a_file_of_another_form(run, tmp_path, sqlite_db, saved, said):
    (tmp_path / "calls.jsonl").write_bytes(saved)
    ended = run("call", "Add", "--each", tmp_path / "calls.jsonl")
    assert (ended.exit_code, said in ended.stderr) == (2, True)
    assert sqlite_db.rows("SELECT count(*) FROM item") == [(2,)]


def test_the_listings_show_what_the_user_may_see(run):
    run("call", "Echo")
    anns = json.loads(run("call", "Items", "--as", "ann", "--json").stdout)["run"]
    assert [line[3:6] for line in words(run("runs"))[2:]] == [
        ["ann", "Items", "done"],
        ["admin", "Echo", "failed"],
    ]
    assert [line[0] for line in words(run("runs", "--as", "ann"))[2:]] == [anns]
    assert len(json.loads(run("runs", "--limit", 1, "--json").stdout)["runs"]) == 1
    assert json.loads(run("trace", "--json").stdout)["run"] == anns
    assert {line[0] for line in words(run("actions", "--as", "ann"))[2:]} == {"Assistant", "Items"}
    assert json.loads(run("recover", "--json").stdout) == {"results": []}
    assert json.loads(run("schema", "--json").stdout)["required"] == ["kind", "name"]


def test_ask_shows_the_words_once_then_the_table_and_trace_explains(run, model):
    model.will(Reply(calls=[Call("Items", '{"id": 1}')]), "One item matches.")
    asked = run("ask", "Show", "item", "1", "--as", "ann")
    assert (words(asked)[0], words(asked)[-1]) == (
        ["One", "item", "matches."],
        ["1", "Bolt", "0.5"],
    )
    assert asked.stdout.count("matches") == 1
    assert "Show item 1" in run("conversations", "--as", "ann").stdout
    brief, full = run("trace").stdout, run("trace", "--full").stdout
    assert "2 model calls, 60 tokens in and 10 out" in " ".join(brief.split())
    assert brief.index("agent Assistant") < brief.index("retrieve Items") < brief.index("1 row")
    assert ("You keep stock." in brief, "You keep stock." in full) == (False, True)


def test_chat_remembers_until_new_and_outlasts_a_failure(run, model):
    model.will("First.", Failure(400, "Not now."), "Second.", "Third.")
    ended = run("chat", stdin="one\n\nagain\ntwo\n/trace\n/new\nthree\n/quit\nfour\n")
    assert [len(request.body["messages"]) for request in model.requests] == [2, 4, 4, 2]
    assert ended.stdout.startswith("First.\nSecond.\nRun ")
    assert (ended.exit_code, ended.stdout.endswith("Third.\n")) == (0, True)
    assert "Not now" in ended.stderr
    model.will("Fourth.")
    carry_on = ended.stderr.split("To carry on: deskhand ")[1].split()
    result = json.loads(run(*carry_on, "--json", stdin="four\n").stdout)
    assert (result["output"]["text"], len(model.requests[-1].body["messages"])) == ("Fourth.", 4)


def test_stored_text_is_never_markup_or_a_control_code(run, model):
    model.will(HOSTILE)
    added = run("call", "Add", "--input", json.dumps({"name": HOSTILE}))
    asked = run("ask", HOSTILE)
    assert HOSTILE_AS_SHOWN in added.stdout
    assert HOSTILE_AS_SHOWN in asked.stdout
    others = [run("runs"), run("conversations"), run("trace"), run("trace", "--full")]
    for ended in (added, asked, *others, run("call", HOSTILE)):
        assert "[bold]:smile:[/x]" in ended.output
        assert not set(ended.output) & set("\x1b\x07\r\u202e")


def test_a_long_table_says_what_it_leaves_out(run, sqlite_db):
    sqlite_db.run("INSERT INTO item (name) VALUES " + ", ".join(["('Nut')"] * 103))
    assert run("call", "Items").stdout.endswith("The first 100 of 105 rows. --json has all.\n")


def on_a_terminal(*arguments):
    """What a command shows on a terminal that has 80 columns and no colours."""
    screen, terminal = os.openpty()
    subprocess.run([COMMAND, *arguments], stdout=terminal, env={"TERM": "dumb"}, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    return shown.decode()


def test_a_wide_table_fits_a_terminal_and_is_whole_in_a_pipe(shop, run):
    columns = ", ".join(f"'value_{n:02}' AS column_{n:02}" for n in range(30))
    shop.write(f"kind: sql\nname: Wide\nsource: db\nquery: SELECT {columns}", "wide.yaml")
    assert words(run("call", "Wide"))[2] == [f"value_{n:02}" for n in range(30)]
    _, _, row, *note = on_a_terminal("call", "Wide", "-C", shop.folder).splitlines()
    assert row.split() == [f"value_{n:02}" for n in range(len(row.split()))]
    assert 70 < len(row) <= 80
    assert note[0].startswith(f"No room for column_{len(row.split()):02}, ")


def test_a_closed_pipe_ends_a_command_quietly(shop, run, model):
    model.will("Words that nobody reads.")
    with started(shop, "ask", "Hello") as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()
    assert json.loads(run("trace", "--json").stdout)["status"] == "done"


@pytest.mark.parametrize(
    ("command", "unloaded"),
    [("--help", {"sqlalchemy", "sqlglot", "pydantic"}), ("runs", {"dbos", "openai"})],
)
def test_a_command_imports_no_library_that_it_does_not_need(shop, command, unloaded):
    profiled = [sys.executable, "-X", "importtime", COMMAND, "-C", shop.folder, command]
    ended = subprocess.run(profiled, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert imported & {"typer", *unloaded} == {"typer"}
