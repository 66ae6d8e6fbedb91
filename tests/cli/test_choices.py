"""The commands around searches and choices."""

import json

import pytest
from typer.testing import CliRunner

from deskhand import Deskhand
from deskhand.cli.main import app
from deskhand.testing import ScriptedModel, call, say


@pytest.fixture
def command(visits):
    def run(*arguments, typed=None):
        return CliRunner().invoke(app, ["-C", str(visits.office.folder), *arguments], input=typed)

    return run


def test_sync_tells_what_it_did_and_then_finds_nothing_to_do(command):
    assert "Names: 6 embedded" in command("sync").stdout
    again = command("sync", "Names", "--json")
    assert (again.exit_code, json.loads(again.stdout)["output"]["Names"]["embedded"]) == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["sync", "Name"], 2, "Did you mean 'Names'"),
        (["sync", "--as", "rita"], 1, "may not sync"),
        (["answer", "nothing", "--choose", "1"], 2, "There is no run"),
        (["answer", "nothing", "--approve", "--reject"], 2, "not both"),
        (["call", "Book", "--input", '{"person": "99"}'], 1, "No person matches"),
        (["ask", "Hello", "--attach", "gone.pdf"], 2, "There is no file"),
        (["ask", "Hello", "--text", "Glossary"], 2, "NAME=FILE"),
    ],
)
def test_a_mistake_is_named(command, arguments, status, said):
    result = command(*arguments)
    assert (result.exit_code, said in result.stderr) == (status, True), result.stderr


def test_a_waiting_call_shows_the_options_and_how_to_answer(command, visits):
    asked = command("call", "Book", "--input", '{"person": "Robrt Jnes"}', "--as", "rita")
    [run] = visits.office.open().runs()
    assert (asked.exit_code, "Robert Jones" in asked.stdout) == (3, True)
    assert "None of these" in asked.stdout
    assert f"answer {run['run']} --choose KEY --as rita" in asked.stderr


def test_each_line_may_wait_by_itself(command, visits, tmp_path):
    lines = tmp_path / "people.jsonl"
    lines.write_text('{"person": "Maria Garcia"}\n{"person": "Robert Jones"}\n')
    result = command("call", "Book", "--each", str(lines))
    waiting, done = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, waiting["status"], done["status"]) == (3, "waiting", "done")
    assert command("answer", waiting["run"], "--reject").exit_code == 1
    assert command("answer", waiting["run"], "--choose", "3").exit_code == 1
    assert visits.booked() == [1]


def test_in_a_chat_the_next_line_is_the_choice_and_a_slip_can_be_mended(
    command, visits, monkeypatch
):
    open_desk = Deskhand.open
    with ScriptedModel(call("Book", {"person": "Maria Garcia"}), say("Booked.")) as model:
        monkeypatch.setattr(Deskhand, "open", lambda folder: open_desk(folder, model=model))
        result = command("chat", typed="Book Maria Garcia\n9\n4\n")
    assert "Which person do you mean" in result.stdout
    assert "'9' was not offered" in result.stderr
    assert visits.booked() == [4]
