import gzip
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.support.network import HANG_UP, Reply, Service
from tests.support.workspaces import failure_of

POST = {"method": "POST"}


@pytest.fixture(autouse=True)
def _no_waits(monkeypatch):
    monkeypatch.setattr("deskhand.connectors.http.session.FIRST_WAIT_SECONDS", 0)


def busy(after, status=429):
    return Reply({"error": {"message": "Slow down"}}, status, {"Retry-After": after})


def keys_seen(service):
    return [each.headers["Idempotency-Key"] for each in service.seen]


def test_a_read_is_tried_again_and_its_failure_says_whether_that_can_help(define, service):
    desk = define(Get={}, Search=POST | {"read_only": True}, Told={"error": "fault"}).open()
    for name in ("Get", "Search"):
        service.answers(HANG_UP, busy("0", 503), 7)
        assert (desk.call(name).output, keys_seen(service)) == ({"value": 7}, [None] * 3)
    service.answers(Reply(b"<html>", 502, {"Content-Type": "text/html"}))
    cause = "Get failed: the service answered 502 Bad Gateway. Trying again later may help."
    assert (failure_of(desk.call("Get")), len(service.seen)) == (("tool_unavailable", cause), 3)
    for after in ("3600", format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)):
        service.answers(busy(after))
        assert 'said "Slow down". Trying again in 3,' in failure_of(desk.call("Get"))[1]
        assert len(service.seen) == 1
    service.answers(Reply({"detail": "No such\nthing" + "!" * 5000}, 404))
    code, message = failure_of(desk.call("Get"))
    assert (code, len(service.seen)) == ("action_failed", 1) and len(message) < 500
    assert "No such thing" in message and message.endswith("will not help.")
    service.answers({"fault": "Unknown channel"})
    assert "Unknown channel" in failure_of(desk.call("Told"))[1]


def test_the_wait_is_the_one_that_the_service_asks_for(define, service, monkeypatch):
    waits = []

    class Clock:
        async def sleep(seconds):
            waits.append(seconds)

    monkeypatch.setattr("deskhand.connectors.http.session.asyncio", Clock)
    service.answers(busy("7"), busy("2"), {})
    assert define(Post=POST).open().call("Post").status == "done"
    assert waits == [7, 2] and len(set(keys_seen(service))) == 1


def test_redirects_stay_on_the_host_and_replies_are_capped(define, office, service):
    elsewhere, over = office.enter_context(Service()), threading.Event()
    office.callback(over.set)
    desk = define(Get={}, Post=POST, Hasty={"timeout": 0.2}).open()
    service.answers(Reply(status=302, headers={"Location": "/moved"}), 1)
    assert desk.call("Get").output == {"value": 1} and service.seen[1].path == "/moved"
    service.answers(Reply(status=307, headers={"Location": elsewhere.url}))
    assert all("another host" in failure_of(desk.call(each))[1] for each in ("Get", "Post"))
    assert elsewhere.seen == []
    packed = gzip.compress(b" " * 1_000_000)
    for reply, cause in [
        (Reply(status=301, headers={"Location": "/things"}), "more than 5 times"),
        (Reply(packed * 1000, headers={"Content-Encoding": "gzip"}), "over the limit"),
        (Reply(packed, headers={"Content-Encoding": "gzip, gzip"}), "more than once"),
        (Reply(b"[" * 100_000), "not valid JSON"),
    ]:
        service.answers(reply)
        assert cause in failure_of(desk.call("Get"))[1]
    service.answers(Reply(b" " for _ in iter(lambda: over.wait(0.02), True)))
    assert "did not answer within 0.2 s" in failure_of(desk.call("Hasty"))[1]


def test_an_agent_is_told_of_a_failure_and_a_role_decides_who_may_call(define, service):
    office = define(
        Get={"retries": 0},
        Helper={"kind": "agent", "tools": ["Get"]},
        ann={"kind": "user", "roles": []},
    )
    told = say("It is away.").expecting("Trying again later may help")
    desk = office.open(ScriptedModel(call("Get", {}), told))
    assert failure_of(desk.call("Get", user="ann"))[0] == "forbidden"
    service.answers(Reply(status=503))
    assert desk.ask("Get it", agent="Helper").output["text"] == "It is away."


def test_a_write_in_doubt_waits_for_a_person_and_is_never_sent_again(define, service):
    steps = [{"id": "pay", "call": "Post", "retries": 2}]
    desk = define(Post=POST, Flow={"kind": "workflow", "steps": steps}).open()
    keys = set()
    for reply, finding, ending in [
        (HANG_UP, "done", "done"),
        (busy("0", 503), "not_done", "failed"),
        (Reply(status=302, headers={"Location": "/sign-in"}), "I cannot tell", "failed"),
    ]:
        service.answers(reply, {})
        waiting = desk.call("Flow")
        assert "may or may not have been done" in waiting.waiting["text"]
        assert desk.answer(waiting.run, choose=finding).status == ending
        assert desk.retry(waiting.run).status == "failed"
        assert keys_seen(service) == [waiting.waiting["idempotency_key"]]
        keys.update(keys_seen(service))
    assert len(keys) == 3


def test_a_write_fails_only_where_it_was_not_done(define, service, monkeypatch):
    desk = define(Post=POST | {"select": "length(id)"}).open()
    for reply in (Reply(b"{broken", 201), {"id": 1}, Reply(b"{", headers={"Content-Length": "9"})):
        service.answers(reply)
        assert desk.call("Post").output["text"].startswith("It was done, but")
        assert len(service.seen) == 1
    service.answers(Reply({"message": "No funds"}, 422), {"id": "abc"})
    refused = desk.call("Post")
    assert failure_of(refused)[1].startswith("Post was not done")
    assert desk.retry(refused.run).output == {"value": 3}
    assert len(service.seen) == 2 and len(set(keys_seen(service))) == 1
    with Service() as gone:
        monkeypatch.setenv("SERVICE", gone.url)
    assert failure_of(desk.call("Post"))[0] == "tool_unavailable"


def test_a_kill_does_not_repeat_a_write(define, service):
    office = define(Post=POST)
    assert office.command("call", "Post", DESKHAND_CRASH_AT="before_journal:send").returncode
    [result] = office.open().recover(silent_for=0)
    assert (result.status, len(service.seen)) == ("waiting", 1)
