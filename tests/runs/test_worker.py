import json
import signal

from tests.runs.processes import ended, started, wait_until, working
from tests.support.directory import Directory
from tests.support.visits import offered
from tests.support.workspaces import failure_of


def test_a_background_run_waits_for_a_worker_and_runs_as_its_user(notes, state_url, written):
    desk = notes.open()
    left = desk.start("AddTwo", user="ann")
    assert (left.status, desk.recover(silent_for=0), written()) == ("running", [], [])
    with working(desk):
        assert ended(desk, left.run).status == "done"
    assert (written(), desk.runs()[0]["user"]) == (["first", "second"], "ann")


def test_a_wrong_background_call_is_turned_away_at_once(notes):
    desk = notes.open()
    assert failure_of(desk.start("Ad"))[0] == "unknown_action"
    assert failure_of(desk.start("Add", {"txt": "a"}))[0] == "invalid_input"
    assert failure_of(desk.start("Add", user="nobody"))[0] == "unknown_user"
    assert desk.runs() == []


def test_a_background_run_can_wait_for_a_choice(visits):
    desk = visits.office.open()
    with working(desk):
        waiting = ended(desk, desk.start("Book", {"person": "Maria Garcia"}).run)
    assert offered(waiting) == [3, 4, None]
    assert desk.answer(waiting.run, choose=3).status == "done"


def test_a_stopped_worker_first_ends_its_runs(notes, written, tmp_path):
    go = tmp_path / "go"
    given = json.dumps({"wait_for": str(go)})
    left = json.loads(
        notes.command("call", "AddTwo", "--input", given, "--background", "--json").stdout
    )
    with started(notes, "worker") as worker:
        wait_until(written)
        worker.send_signal(signal.SIGTERM)
        go.touch()
        assert worker.wait(120) == 0
    assert notes.open().result(left["run"]).status == "done"


def test_the_daily_sync_runs_once_however_often_workers_start(office, sqlite_db):
    Directory(office, sqlite_db).define()
    for _ in range(2):
        desk = office.open()
        with working(desk):
            marker = ended(desk, desk.start("Find", {"text": "Robert"}).run)
            wait_until(lambda d=desk: "Names.sync" in [each["action"] for each in d.runs()])
        assert marker.status == "done"
    assert [each["action"] for each in desk.runs()].count("Names.sync") == 1


def test_a_worker_outlives_a_broken_definition(notes, written):
    desk = notes.open()
    with working(desk):
        ended(desk, desk.start("Add", {"text": "before"}).run)
        notes.write("kind: [", "broken.yaml")
        ended(desk, desk.start("Add", {"text": "after"}).run)
    assert written() == ["before", "after"]
