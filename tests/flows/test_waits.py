import json
from concurrent.futures import ThreadPoolExecutor

from deskhand.flows import waits
from tests.runs.processes import wait_until
from tests.support.depot import told
from tests.support.serving import Served
from tests.support.workspaces import failure_of, rows_of

TASK = """
- id: count
  task: Count the ${part}s.
  roles: manager
  form: {found: {type: integer, min: 0}, remark: {required: false}}
- id: made
  call: Order
  with: {part: "${count.done_by}${count.remark}", quantity: "${count.found}"}
"""
ARRIVED = "{kind: event, name: Arrived, inputs: {order: {type: integer}, part: {}}, key: order}"


def caught_up_until_it_ends(desk, run):
    wait_until(lambda: desk.catch_up() or desk.result(run).status != "waiting")
    return desk.result(run)


def test_a_task_takes_a_valid_form_from_whoever_it_is_for(depot):
    desk = depot.flow(TASK, "{part: {}}").open()
    run = desk.call("Flow", {"part": "Bolt"}, user="cleo").run
    [entry] = desk.waiting(user="mona")
    assert (entry["may_answer"], entry["waiting"]["text"]) == (True, "Count the Bolts.")
    assert told(desk, "max") == ["Flow has a task for you."]
    for user, answer, cause in [
        ("cleo", {"values": {"found": 1}}, "It needs someone with the role manager."),
        ("cleo", {"approve": False}, "cleo may not do this task."),
        ("mona", {"values": {"found": -1}}, "'found' must be at least 0"),
        ("mona", {"values": {"fuond": 1}}, "Did you mean 'found'?"),
        ("mona", {"approve": True}, "'found' is required."),
        ("mona", {"text": "7"}, "Answer with the values of found, remark"),
    ]:
        assert cause in failure_of(desk.answer(run, user=user, **answer))[1]
    depot.flow("- {id: other, fail: Edited}", "{part: {}}")
    done = depot.office.command(
        "answer", run, "--values", '{"found": "7"}', "--as", "mona", "--json"
    )
    assert (done.returncode, json.loads(done.stdout)["output"]) == (0, {})
    assert depot.db.rows("SELECT part, quantity FROM purchase") == [("mona", 7)]
    assert told(desk, "cleo") == ["Flow is done."]
    depot.flow("- {id: lost, task: Count, users: '${who}'}", "{who: {}}")
    assert "Did you mean 'mona'?" in failure_of(depot.open().call("Flow", {"who": "mnoa"}))[1]


def test_a_task_is_declined_or_done_and_a_run_retried_over_http(depot):
    depot.flow("- {id: a, notify: Hello, users: max}\n- {id: b, call: Parts}", name="Tell")
    served = Served(depot.flow(TASK, "{part: {}}").office)
    served.desk.call("Tell", user="cleo")
    link = "/api" + served("max").get("/api/notifications").json()["items"][0]["link"]
    seen = served("max").get(link).json()
    assert (seen["status"], seen["output"], served("mona").get(link).status_code) == (
        "done",
        {},
        404,
    )

    def answered(answer):
        run = served.desk.call("Flow", {"part": "Nut"}, user="cleo").run
        return run, served("max").post(f"/api/runs/{run}/answer", json=answer).json()["status"]

    run, status = answered({"approve": False, "text": "No time"})
    assert status == "rejected"
    assert served.desk.result(run).error["message"].endswith("The reason: No time")
    run, status = answered({"values": {"found": 0}})
    assert status == "failed"
    assert served("max").post(f"/api/runs/{run}/retry").status_code == 403
    assert served("cleo").post(f"/api/runs/{run}/retry").json()["error"]["code"] == "constraint"
    link = "/api" + served("cleo").get("/api/notifications").json()["items"][0]["link"]
    assert served("cleo").get(link).json()["run"] == run


def test_tasks_side_by_side_are_answered_at_the_same_moment(either_depot):
    desk = either_depot.flow(
        """
        - id: each_one
          each: [cleo, mona, max]
          together: 2
          steps:
            - {id: asked, task: Sign, users: "${item}"}
            - {id: made, call: Order, with: {part: "${asked.done_by}"}}
        """
    ).open()
    run = desk.call("Flow").run
    pauses = {user: desk.waiting(user=user)[0]["waiting"]["id"] for user in ("cleo", "mona", "max")}

    def sign(user):
        return desk.answer(run, approve=True, user=user, pause=pauses[user]).status

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(sign, pauses)) <= {"waiting", "running", "done"}
    assert [row["part"] for row in rows_of(desk.result(run))] == ["cleo", "mona", "max"]
    assert sorted(either_depot.ordered()) == ["cleo", "max", "mona"]


def test_events_reach_the_runs_with_their_key_and_none_is_lost(either_depot):
    either_depot.office.write(ARRIVED)
    desk = either_depot.flow(
        """
        - {id: first, wait_for: Arrived, key: "${order}"}
        - {id: second, wait_for: Arrived, key: "${order}"}
        - {id: made, call: Order, with: {part: "${order} ${first.part} ${second.part}"}}
        """,
        "{order: {}}",
    ).open()
    desk.call("Arrived", {"order": 1, "part": "too early"})
    one, two = (desk.call("Flow", {"order": order}) for order in ("1", "2"))
    assert one.waiting["text"] == "The run waits for Arrived with order 1."
    assert failure_of(desk.answer(one.run, approve=True))[0] == "not_waiting"
    assert (
        failure_of(desk.call("Arrived", {"order": 1, "part": "x"}, user="mona"))[0] == "forbidden"
    )
    for order, part in [(1, "Bolt"), (2, "Pin"), (1, "Nut")]:
        desk.call("Arrived", {"order": order, "part": part}, user="cleo")
    desk.catch_up()
    assert (either_depot.ordered(), desk.result(two.run).status) == (["1 Bolt Nut"], "waiting")
    assert told(desk, "admin") == ["Flow is done."]
    assert desk.cancel(two.run).status == "cancelled"


def test_a_worker_wakes_a_run_whose_later_steps_see_their_own_time(depot, monkeypatch):
    depot.flow("- {id: long, wait_until: '2999-01-01'}", name="Long")
    desk = depot.flow(
        """
        - {id: before, call: Order, with: {part: before}}
        - {id: past, wait_until: "${today}"}
        - {id: rest, wait: 1s}
        - {id: after, call: Order, with: {part: after}}
        """
    ).open()
    monkeypatch.setattr(waits, "LONGEST_DELAY_IN_MEMORY", 0)
    long = desk.call("Long")
    assert long.waiting["text"] == "The run waits until 2999-01-01 00:00:00+00:00."
    assert caught_up_until_it_ends(desk, desk.call("Flow").run).status == "done"
    before, after = depot.db.rows("SELECT made_at FROM purchase ORDER BY id")
    assert (before < after, desk.result(long.run).status) == (True, "waiting")


def test_a_time_limit_ends_a_wait_and_no_inner_error_path_hides_it(depot):
    desk = depot.flow(
        """
        - id: review
          timeout: 0.4
          steps:
            - {id: asked, task: Look, roles: manager, on_error: {id: inner, fail: Inner}}
          on_error:
            - {id: again, task: "Look now. ${error.code}", users: max}
        """
    ).open()
    run = desk.call("Flow", user="cleo").run
    wait_until(lambda: not any(each["may_answer"] for each in desk.waiting(user="mona")))
    assert failure_of(desk.answer(run, approve=True, user="mona"))[0] == "not_waiting"
    desk.catch_up()
    assert desk.waiting(user="mona") == []
    assert desk.waiting(user="max")[0]["waiting"]["text"] == "Look now. time_limit"
    assert desk.answer(run, approve=True, user="max").status == "done"
    assert desk.result(run).output == {"done_by": "max"}
