import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskhand import DeskhandError
from deskhand.testing import ScriptedModel, call, say
from tests.llm.hosted.servers import Call, CompatibleServer, Reply
from tests.runs.processes import wait_until
from tests.support.workspaces import Office, failure_of, rows_of


def outline(steps):
    return [(step["path"], step["kind"], step["name"], outline(step["steps"])) for step in steps]


def test_a_result_is_the_same_json_when_it_is_read_again(notes, state_url):
    desk = notes.open()
    desk.call("Add", {"text": "Blåbær 🫐"})
    result = desk.call("Notes", user="ann")
    assert json.loads(json.dumps(result.to_json())) == {
        "run": result.run,
        "conversation": None,
        "status": "done",
        "output": {"rows": [{"text": "Blåbær 🫐"}], "truncated": False},
        "waiting": None,
        "error": None,
        "usage": {"model_calls": 0, "input_tokens": 0, "output_tokens": 0},
        "receipts": [],
    }
    assert notes.open().result(result.run) == result
    assert not (notes.folder / ".deskhand").exists()
    for text in ("a\x00b", "\ud800"):
        failed = desk.call("Add", {"text": text, text: 1})
        assert failure_of(failed)[0] == "invalid_input"
        assert desk.trace(failed.run)["input"] == {"text": text, text: 1}


def test_a_trace_holds_every_step_in_order_with_whole_requests(notes, state_url, monkeypatch):
    calls = [Call("Notes")] + [Call("Add", json.dumps({"text": f"n{n}"})) for n in range(10)]
    with CompatibleServer(Reply(calls=calls), Reply("Noted.", usage=(70, 0, 2))) as server:
        monkeypatch.setenv("DESKHAND_MODEL", "openai-compatible:small")
        monkeypatch.setenv("DESKHAND_MODEL_URL", server.url)
        desk, events = notes.open(), []
        result = desk.ask("Note n0 to n9", agent="Clerk", user="ann", on_event=events.append)
    assert result.usage == {"model_calls": 2, "input_tokens": 100, "output_tokens": 7}
    [agent] = desk.trace(result.run, user="ann")["steps"]
    first, *_, last = steps = agent["steps"]
    assert [step["kind"] for step in steps] == ["model", "retrieve", *["write"] * 10, "model"]
    assert [step["input"] for step in steps[2:-1]] == [{"text": f"n{n}"} for n in range(10)]
    assert outline(steps[2:3]) == [("1.4", "write", "Add", [("1.4.1", "commit", "db", [])])]
    assert "You keep notes." in first["input"]["messages"][0]["text"]
    assert [tool["name"] for tool in first["input"]["tools"]] == ["Notes", "Add"]
    assert len(first["output"]["calls"]) == 11
    assert len(last["input"]["messages"]) == len(server.requests[1].body["messages"])
    assert (last["output"]["text"], last["input_tokens"], last["output_tokens"]) == (
        "Noted.",
        70,
        2,
    )
    assert all(0 < step["seconds"] <= agent["seconds"] for step in steps)
    assert "".join(each.data["text"] for each in events if each.type == "text") == "Noted."


def test_users_see_only_their_own_runs_and_conversations(notes):
    with ScriptedModel(say("Hello.")) as model:
        desk = notes.open(model)
        anns = desk.ask("Hello", agent="Clerk", user="ann")
    bobs = desk.call("Notes", user="bob")
    assert [each["run"] for each in desk.runs()] == [bobs.run, anns.run]
    assert [each["run"] for each in desk.runs(user="bob")] == [bobs.run]
    assert [each["name"] for each in desk.conversations(user="ann")] == ["Hello"]
    for read in (desk.result, desk.trace):
        with pytest.raises(DeskhandError, match="There is no run"):
            read(anns.run, user="bob")
    for other in ("bob", "admin"):
        assert desk.conversations(user=other) == []
        carried_on = desk.ask("More", conversation=anns.conversation, user=other)
        assert failure_of(carried_on)[0] == "unknown_conversation"


def edit(office, file, old, new):
    office.write((office.folder / file).read_text().replace(old, new), file)


def after_the_first_commit(change):
    def listener(event):
        if (event.type, event.path) == ("finished", "1.1"):
            change()

    return listener


def test_a_run_keeps_its_definitions(notes, written):
    desk = notes.open()
    change = after_the_first_commit(lambda: edit(notes, "definitions.yaml", "${text}", "${text}!"))
    desk.call("AddTwo", on_event=change)
    desk.call("Add", {"text": "third"})
    assert written() == ["first", "second", "third!"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"*"', "AddTwo", "forbidden"),
        ("[read, create]", "read", "forbidden"),
        ("name: ann", "name: annette", "unknown_user"),
    ],
)
def test_a_right_that_is_taken_away_holds_from_the_next_step(notes, written, old, new, code):
    change = after_the_first_commit(lambda: edit(notes, "rights.yaml", old, new))
    result = notes.open().call("AddTwo", user="ann", on_event=change)
    assert failure_of(result)[0] == code
    assert written() == ["first"]
    assert [receipt["count"] for receipt in result.receipts] == [1]


def test_a_listener_that_fails_does_not_end_the_run(notes):
    assert notes.open().call("AddTwo", on_event=lambda event: 1 / 0).status == "done"


def test_many_threads_share_one_desk(notes, state_url, written):
    desk, texts = notes.open(), [str(number) for number in range(40)]
    with ThreadPoolExecutor(40) as threads:
        results = list(threads.map(lambda text: desk.call("Add", {"text": text}), texts))
    assert [rows_of(result)[0]["text"] for result in results] == texts
    assert sorted(written()) == sorted(texts)
    assert len(desk.runs(limit=100)) == 40


def test_two_workspaces_take_turns_in_one_process(notes, sqlite_db, tmp_path):
    with Office(tmp_path / "other 100%?#å") as other:
        other.connect(sqlite_db).write("{kind: sql, name: Notes, source: db, query: SELECT 1 AS n}")
        desks = [notes.open(), other.open()]
        with ThreadPoolExecutor(4) as threads:
            results = list(threads.map(lambda desk: desk.call("Notes"), desks * 3))
        assert [rows_of(result) for result in results] == [[], [{"n": 1}]] * 3
        assert [len(desk.runs()) for desk in desks] == [3, 3]
    assert [path.name for path in tmp_path.glob("other*")] == ["other 100%?#å"]


def test_closing_waits_for_a_run_and_leaves_another_desk_open(notes, written, tmp_path):
    desk, other, go = notes.open(), notes.open(), tmp_path / "go"
    with ThreadPoolExecutor(2) as threads:
        running = threads.submit(desk.call, "AddTwo", {"wait_for": str(go)})
        wait_until(written)
        closing = threads.submit(desk.close)
        wait_until(lambda: desk.call("Notes").status == "failed")
        go.touch()
        closing.result()
    assert running.result().status == "done"
    assert failure_of(desk.call("Notes"))[1].startswith("This desk is closed.")
    assert len(rows_of(other.call("Notes"))) == 2


def test_a_scripted_conversation_is_named_and_carried_on(notes):
    script = [call("Notes"), say("None yet."), say("Still none.").expecting("None yet.")]
    with ScriptedModel(*script) as model:
        desk = notes.open(model)
        first = desk.ask("Any notes?", agent="Clerk")
        second = desk.ask("And now?", conversation=first.conversation)
    assert (second.conversation, second.output["text"]) == (first.conversation, "Still none.")
    assert [each["name"] for each in desk.conversations()] == ["Any notes?"]
