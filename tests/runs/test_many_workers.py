import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskhand.llm.embedded.turns import Turns
from deskhand.runs import durable
from deskhand.runs.lanes import JOBS_A_WORKER
from deskhand.testing import ScriptedModel, say
from tests.runs.processes import ended, started, wait_until, working
from tests.runs.test_state import connected
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: python, name: Toss, function: "coins:toss", share: {tossed_first: is_first}}
---
{kind: python, name: AddByToss, function: "coins:add_by_toss"}
"""
COINS = """
import time
from pathlib import Path

from deskhand import Handle

TOSSED, GO = Path(__file__).with_name("tossed"), Path(__file__).with_name("go")


def toss():
    is_first = not TOSSED.exists()
    TOSSED.touch()
    while is_first and not GO.exists():
        time.sleep(0.01)
    return {"is_first": is_first}


def add_by_toss(desk: Handle):
    if desk.call("Toss")["is_first"]:
        desk.call("Notes")
        desk.call("Notes")
    else:
        desk.call("Notes")
    try:
        return desk.call("Add", {"text": "once"})
    except Exception:
        return desk.call("Add", {"text": "after an error"})
"""


@pytest.fixture
def coins(notes):
    return notes.write(DEFINITIONS, "coins.yaml").write(COINS, "coins.py")


def test_a_frozen_process_that_wakes_writes_nothing_again(coins, postgres_db, monkeypatch, written):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    with started(coins, "call", "AddByToss", "--json") as frozen:
        wait_until((coins.folder / "tossed").exists)
        frozen.send_signal(signal.SIGSTOP)
        [result] = coins.open().recover(silent_for=0)
        coins.write("", "go")
        frozen.send_signal(signal.SIGCONT)
        assert json.loads(frozen.communicate()[0]) == result.to_json()
    assert (result.status, written()) == ("done", ["once"])
    assert postgres_db.rows("SELECT shared FROM deskhand_shared") == [({"value": False},)]


def test_a_run_outlasts_a_restart_of_the_state(coins, postgres_db, monkeypatch, written, caplog):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    monkeypatch.setattr("deskhand.runs.context._SECONDS_TO_RECORD_AN_OUTCOME", 0)
    desk, server = coins.open(), postgres_db.url.replace(postgres_db.name, "postgres")

    def execute(statement):
        with connected(server) as connection:
            connection.exec_driver_sql(statement)

    with ThreadPoolExecutor() as pool:
        call = pool.submit(desk.call, "AddByToss")
        wait_until((coins.folder / "tossed").exists)
        execute(f"ALTER DATABASE {postgres_db.name} ALLOW_CONNECTIONS false")
        execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            f"WHERE datname = '{postgres_db.name}'"
        )
        coins.write("", "go")
        wait_until(lambda: "was interrupted" in caplog.text)
        execute(f"ALTER DATABASE {postgres_db.name} ALLOW_CONNECTIONS true")
    assert (call.result().status, written()) == ("done", ["once"])


def test_a_run_that_keeps_ending_its_process_fails_and_can_be_retried(notes, written):
    notes.command("call", "AddTwo", DESKHAND_CRASH_AT="after_commit")
    with connected(f"sqlite:///{notes.folder}/.deskhand/state.db") as state:
        most = durable.MOST_INTERRUPTIONS
        state.exec_driver_sql(f"UPDATE workflow_status SET recovery_attempts = {most + 1}")
    desk = notes.open()
    [result] = desk.recover(silent_for=0)
    assert (failure_of(result)[0], written()) == ("interrupted", ["first"])
    assert (desk.retry(result.run).status, written()) == ("done", ["first", "second"])


def test_a_chat_does_not_wait_for_jobs(notes, written, tmp_path):
    go = tmp_path / "go"
    with ScriptedModel(say("Hello.")) as model, working(desk := notes.open(model)):
        try:
            jobs = [desk.start("AddTwo", {"wait_for": str(go)}) for _ in range(JOBS_A_WORKER + 1)]
            wait_until(lambda: len(written()) == JOBS_A_WORKER)
            chat = ended(desk, desk.ask("Hello", agent="Clerk", background=True).run)
            assert (chat.output["text"], len(written())) == ("Hello.", JOBS_A_WORKER)
        finally:
            go.touch()
        assert {ended(desk, each.run).status for each in jobs} == {"done"}


def test_the_embedded_model_goes_to_chats_before_jobs():
    turns, order, threads = Turns(), [], []

    def take(name):
        with turns.taken(for_a_chat="chat" in name):
            order.append(name)

    with turns.taken(for_a_chat=False):
        for name in ("job 1", "chat 1", "job 2", "chat 2"):
            threads.append(threading.Thread(target=take, args=(name,)))
            threads[-1].start()
            wait_until(lambda: len(turns._waiting) == len(threads))
    for thread in threads:
        thread.join()
    assert order == ["chat 1", "chat 2", "job 1", "job 2"]
    assert [turns.end(0), turns.end(0)] == [True, False]
    with (busy := Turns()).taken(for_a_chat=True):
        assert not busy.end(0)
