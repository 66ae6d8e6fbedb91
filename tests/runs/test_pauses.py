import json
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from deskhand.runs.crash_points import CRASH_STATUS
from tests.support.visits import offered
from tests.support.workspaces import failure_of

NAMESAKE = {"person": "Maria Garcia"}
MISSPELT = {"person": "Robrt Jnes"}


def test_a_new_process_carries_a_run_on_with_its_own_definitions_and_repeats_no_write(
    visits, state_url
):
    given = json.dumps({"names": ["Robert Jones", "Maria Garcia"]})
    asked = visits.office.command("call", "BookInTurn", "--input", given, "--json")
    waiting = json.loads(asked.stdout)
    assert (asked.returncode, waiting["status"], len(waiting["receipts"])) == (3, "waiting", 1)

    visits.office.write("", "actions.yaml").write("", "rights.yaml")
    answered = visits.office.command("answer", waiting["run"], "--choose", "4", "--json")
    assert (answered.returncode, json.loads(answered.stdout)["status"]) == (0, "done")
    assert visits.booked() == [1, 4]


@pytest.mark.parametrize(
    "answer",
    [{"choose": 1}, {"choose": "4 "}, {"choose": [4]}, {"approve": True}, {"text": "4"}, {}],
    ids=repr,
)
def test_an_answer_that_was_not_offered_is_refused_and_the_run_still_waits(visits, answer):
    desk = visits.office.open()
    run = desk.call("Book", NAMESAKE).run
    code, message = failure_of(desk.answer(run, **answer))
    assert code == "invalid_input"
    assert "3 for Maria Garcia (Madrid); 4 for Maria Garcia (Lima); or none." in message
    assert desk.answer(run, choose=4).status == "done"
    assert visits.booked() == [4]


def test_of_answers_at_once_one_counts(visits, state_url):
    desk = visits.office.open()
    run = desk.call("Book", NAMESAKE).run
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda key: desk.answer(run, choose=key), [3, 4] * 3))
    [done] = [each for each in results if each.status == "done"]
    assert {each.error["code"] for each in results if each is not done} == {"not_waiting"}
    assert visits.booked() == [done.output["rows"][0]["person"]]


def test_a_late_answer_does_not_settle_the_next_question(visits):
    desk = visits.office.open()
    first = desk.call("BookAll", {"people": ["Maria Garcia", "Mara Garsia"]})
    answer = {"choose": 3, "pause": first.waiting["id"]}
    assert 3 in offered(desk.answer(first.run, **answer))
    assert failure_of(desk.answer(first.run, **answer))[0] == "not_waiting"
    assert visits.booked() == []


def test_another_user_cannot_answer_and_admin_answers_with_the_askers_rights(visits):
    desk = visits.office.open()
    run = desk.call("Book", MISSPELT, user="rita").run
    assert failure_of(desk.answer(run, choose=1, user="sam"))[0] == "unknown_run"
    rights = (visits.office.folder / "rights.yaml").read_text()
    visits.office.write(rights.replace("[read, create]", "read"), "rights.yaml")
    assert failure_of(visits.office.open().answer(run, choose=1))[0] == "forbidden"
    assert visits.booked() == []


def test_waiting_runs_hold_no_thread_and_are_not_recovered(visits):
    desk = visits.office.open()
    desk.call("BookInTurn", {"names": ["Maria Garcia"]})
    threads = threading.active_count()
    for _ in range(20):
        assert desk.call("BookInTurn", {"names": ["Maria Garcia"]}).status == "waiting"
    assert threading.active_count() < threads + 10
    assert desk.recover(silent_for=0) == []


def test_code_that_catches_a_pause_cannot_go_on_without_the_answer(visits):
    desk = visits.office.open()
    waiting = desk.call("BookOrElse", {"name": "Maria Garcia"})
    assert (offered(waiting), visits.booked()) == ([3, 4, None], [])
    assert desk.answer(waiting.run, choose=3).status == "done"
    assert visits.booked() == [3]


@pytest.mark.parametrize("point", ["before_journal:pause", "before_journal:commit"])
def test_an_answer_survives_a_crash(visits, point):
    desk = visits.office.open()
    run = desk.call("Book", NAMESAKE).run
    crashed = visits.office.command("answer", run, "--choose", "4", DESKHAND_CRASH_AT=point)
    assert crashed.returncode == CRASH_STATUS
    [result] = desk.recover(silent_for=0)
    assert (result.run, result.status, visits.booked()) == (run, "done", [4])


def test_the_trace_says_what_was_offered_and_who_chose(visits):
    desk = visits.office.open()
    run = desk.call("Book", MISSPELT, user="rita").run
    desk.answer(run, choose=1)
    lookup = desk.trace(run)["steps"][0]["steps"][0]
    [pause] = [step for step in lookup["steps"] if step["kind"] == "pause"]
    assert pause["input"]["options"][0]["key"] == 1
    assert pause["output"] == {"choose": 1, "by": "admin", "at": ANY}


def test_code_that_takes_another_course_after_the_pause_is_stopped(visits):
    desk = visits.office.open()
    run = desk.call("BookInTurn", {"names": ["Robert Jones", "Maria Garcia"]}).run
    tools = (visits.office.folder / "tools.py").read_text()
    visits.office.write(tools.replace("in names:", "in reversed(names):"), "tools.py")
    assert failure_of(desk.answer(run, choose=3))[0] == "run_diverged"
    assert visits.booked() == [1]


def test_no_answer_is_taken_while_the_database_is_away(visits):
    with visits.office.open() as desk:
        run = desk.call("Book", NAMESAKE).run
    away = visits.db.file.rename(visits.db.file.with_name("away.db"))
    desk = visits.office.open()
    assert failure_of(desk.answer(run, choose=3))[0] == "source_unavailable"
    away.rename(visits.db.file)
    assert desk.answer(run, choose=3).status == "done"
