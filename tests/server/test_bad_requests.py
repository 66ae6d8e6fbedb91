import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from deskhand.core.files import MAX_ATTACHMENT_BYTES
from deskhand.server import backlog, guard
from deskhand.server.guard import MAX_BODY_BYTES
from tests.server.firm import Firm, until
from tests.support.serving import refusal_of

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def firm(office, sqlite_db):
    return Firm(office, sqlite_db)


def test_a_wrong_request_names_its_cause_and_starts_no_run(firm):
    bill, ask = "/api/actions/Bill", "/api/ask"
    for path, body, status, code, named in [
        (bill, '{"input": {"customer": "one", "amount": 1}}', 422, "invalid_input", "'customer'"),
        (bill, '{"input": {"customer": 1, "amount": NaN}}', 422, "invalid_input", "'amount'"),
        (bill, '{"input": {"customer": 1}, "background": true}', 422, "invalid_input", "'amount'"),
        (bill, '{"input": [1]}', 422, "invalid_input", "input"),
        (bill, '{"customer": 1}', 422, "invalid_input", "is no field"),
        (bill, '{"background": "yes"}', 422, "invalid_input", "background"),
        (bill, '{"input": {"\\ud800": 1}}', 422, "invalid_input", "no input"),
        (bill, '{"input": ', 400, "bad_request", "not valid JSON"),
        (bill, '{"input": {}, "input": {"a": 1}}', 400, "bad_request", "twice"),
        (bill, "[" * 100_000, 400, "bad_request", "nested"),
        (bill, '{"input":' * 70 + "1" + "}" * 70, 400, "bad_request", "nested"),
        (bill, b"\xff\xfe{\x00}\x00", 400, "bad_request", "UTF-8"),
        ("/api/actions/Customers", '{"expires": "soon"}', 422, "invalid_input", "expires"),
        ("/api/actions/Bil", "{}", 404, "unknown_action", "Did you mean 'Bill'"),
        (ask, '{"message": 5}', 422, "invalid_input", "message"),
        (ask, '{"message": " "}', 422, "invalid_input", "message"),
        (ask, '{"message": "Hi", "files": [{"a": 1}]}', 422, "invalid_input", "files"),
        (ask, '{"message": "Hi", "conversation": "x"}', 404, "unknown_conversation", "'x'"),
        ("/api/runs", "{}", 405, "wrong_method", "POST"),
        ("/api/nothing", "{}", 404, "not_found", "/api/nothing"),
    ]:
        reply = firm("rita").post(path, content=body, headers=JSON)
        assert refusal_of(reply) == (status, code), body[:50]
        assert named in reply.json()["error"]["message"]
    assert refusal_of(firm("rita").post(bill, data={"input": "{}"})) == (415, "not_json")
    for form in ({"files": [("file", (name, b"1")) for name in "ab"]}, {"data": {"file": "a.csv"}}):
        reply = firm("rita").post("/api/uploads", **form)
        assert refusal_of(reply) == (422, "invalid_input")
        assert reply.json()["error"]["message"].startswith(("'file' was sent 2", "'file' must be"))
    assert refusal_of(firm.bill(1, "x", user="reed")) == (403, "forbidden")
    assert firm.desk.runs() == firm.desk.conversations(user="rita") == []


def test_a_large_body_is_refused_before_it_is_sent_or_as_it_comes(firm):
    for path, most in [("/api/ask", MAX_BODY_BYTES), ("/api/uploads", MAX_ATTACHMENT_BYTES)]:
        headers = {"Authorization": f"Bearer {firm.token()}", "Content-Length": str(2 * most)}
        with closing(http.client.HTTPConnection(firm.url.removeprefix("http://"))) as connection:
            connection.request("POST", path, headers=headers)
            reply = connection.getresponse()
            assert (reply.status, json.load(reply)["error"]["code"]) == (413, "too_large")
    chunks = (b" " * 1_000_000 for _ in range(11))
    assert refusal_of(firm().post("/api/ask", content=chunks, headers=JSON)) == (413, "too_large")
    one_byte_over = {"file": ("a.bin", bytes(MAX_ATTACHMENT_BYTES + 1))}
    assert refusal_of(firm().post("/api/uploads", files=one_byte_over)) == (413, "too_large")


def test_one_users_rate_leaves_the_others_theirs(firm):
    firm.office.write("{kind: server, name: main, requests_a_minute: 3}", "server.yaml")
    replies = [firm("rita").get("/api/agents") for _ in range(4)]
    assert [each.status_code for each in replies] == [200, 200, 200, 429]
    assert refusal_of(replies[-1]) == (429, "too_many_requests")
    assert 0 < int(replies[-1].headers["retry-after"]) <= 60
    assert firm("sam").get("/api/agents").status_code == 200


def test_runs_in_flight_are_limited_by_user(firm, note):
    firm.office.write("{kind: server, name: main, runs_at_once: 1}", "server.yaml")
    said = {"role": "user", "content": 'Bill {"customer": 1, "amount": 5, "note": "often"}'}

    def chat(retries):
        body, headers = {"model": "Clerk", "messages": [said]}, {"X-Stainless-Retry-Count": retries}
        return firm("rita").post("/v1/chat/completions", json=body, headers=headers)

    chat("0")
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(firm.call, "BillTwice", {"note": note})
        try:
            until(lambda: firm.billed(note))
            assert refusal_of(firm.call("Customers")) == (429, "too_many_runs")
            assert refusal_of(chat("0")) == (429, "too_many_runs")
            assert firm.call("Customers", user="sam").json()["status"] == "done"
            run = firm.desk.runs(user="rita")[0]["run"]
            next(following := firm.events(run))
            second = firm("rita").get(f"/api/runs/{run}/events")
            assert refusal_of(second) == (429, "too_many_runs")
            following.close()
        finally:
            firm.let_go_on(note)
    assert slow.result().json()["status"] == firm.call("Customers").json()["status"] == "done"
    assert (chat("1").status_code, firm.billed("often")) == (200, [5, 5])


def test_the_queue_is_limited_by_user_and_a_repeat_is_no_new_run(firm):
    firm.office.write("{kind: server, name: main, queued_runs: 1}", "server.yaml")
    run = firm.call("Customers", background=True, key="first").json()["run"]
    assert refusal_of(firm.call("Customers", background=True)) == (429, "too_many_runs")
    assert firm.call("Customers", background=True, key="first").json()["run"] == run
    assert firm.call("Customers", background=True, user="sam").status_code == 202
    assert firm("rita").post(f"/api/runs/{run}/cancel").json()["status"] == "cancelled"
    assert firm.call("Customers", background=True).status_code == 202


def test_everyones_chats_and_jobs_have_a_limit_each(firm, monkeypatch):
    firm.office.write("{kind: server, name: main, queued_jobs: 1, queued_chats: 1}", "server.yaml")

    def say(user):
        body = {"message": "Hello", "agent": "Clerk", "background": True}
        return firm(user).post("/api/ask", json=body)

    begun = [firm.call("Customers", background=True), say("rita")]
    assert [each.status_code for each in begun] == [202, 202]
    for key, reply in (
        ("queued_jobs", firm.call("Customers", background=True, user="sam")),
        ("queued_chats", say("sam")),
        ("queued_chats", say("sam")),
    ):
        assert (*refusal_of(reply), reply.headers["retry-after"]) == (429, "too_many_runs", "1")
        assert key in reply.json()["error"]["message"]
    assert firm.desk.runs(user="sam") == firm.desk.conversations(user="sam") == []
    firm.desk.cancel(begun[1].json()["run"])
    monkeypatch.setattr(backlog, "_SECONDS_A_COUNT_HOLDS", 0)
    assert say("sam").status_code == 202


def test_a_request_that_is_being_taken_in_counts_towards_the_limit(firm, monkeypatch):
    firm.office.write("{kind: server, name: main, queued_jobs: 1}", "server.yaml")
    start, has_come, may_go_on = firm.desk.start, threading.Event(), threading.Event()

    def slowly(*given, user, **settings):
        if user == "rita":
            has_come.set()
            may_go_on.wait()
        return start(*given, user=user, **settings)

    monkeypatch.setattr(firm.desk, "start", slowly)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(firm.call, "Customers", background=True)
        has_come.wait()
        second = firm.call("Customers", background=True, user="sam")
        may_go_on.set()
    assert (first.result().status_code, refusal_of(second)) == (202, (429, "too_many_runs"))


def test_requests_do_not_pile_up_before_sign_in(firm, monkeypatch):
    rita, sam, identify = firm("rita"), firm("sam"), guard.identify
    has_come, may_go_on = threading.Event(), threading.Event()

    def slowly(*given):
        has_come.set()
        may_go_on.wait()
        return identify(*given)

    monkeypatch.setattr(guard, "identify", slowly)
    monkeypatch.setattr(guard, "MOST_AT_THE_DOOR", 1)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(rita.get, "/api/agents")
        has_come.wait()
        try:
            second = sam.get("/api/agents", timeout=20)
        finally:
            may_go_on.set()
    assert (*refusal_of(second), second.headers["retry-after"]) == (429, "too_many_requests", "1")
    assert first.result().status_code == sam.get("/api/agents").status_code == 200


def test_an_unexpected_error_is_logged_and_not_sent(firm, monkeypatch, caplog):
    def fail(**_):
        raise RuntimeError("under the floorboards")

    monkeypatch.setattr(firm.desk, "agents", fail)
    reply = firm("rita").get("/api/agents")
    assert refusal_of(reply) == (500, "internal_error")
    assert "floorboards" not in reply.text
    assert "floorboards" in caplog.text


def test_a_database_that_is_away_is_named_and_leaves_the_rest(firm):
    source = firm.office.folder / "source.yaml"
    source.write_text(source.read_text().replace("company.db", "gone/company.db"))
    assert refusal_of(firm("rita").get("/api/actions")) == (503, "source_unavailable")
    assert firm.call("Customers").json()["error"]["code"] == "source_unavailable"
    assert [firm().get(path).status_code for path in ("/healthz", "/api/runs")] == [200, 200]
