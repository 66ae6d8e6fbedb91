import base64
import json
import logging
from itertools import count
from urllib.parse import parse_qs

from deskhand import Deskhand
from tests.support.network import Reply
from tests.support.workspaces import failure_of

SECRET = "s3cret/with+odd=signs"
PAIR = base64.b64encode(f"desk:{SECRET}".encode()).decode()
OAUTH = {
    "type": "oauth",
    "token_url": "${env:SERVICE}/token",
    "client_id": "desk",
    "client_secret": "${env:SECRET}",
    "scopes": ["read", "write"],
}


def echo(request):
    return {"target": request.target, "headers": dict(request.headers)}


def all_that_is_kept(office, caplog):
    stored = b"".join(each.read_bytes() for each in office.folder.glob(".deskhand/*.*"))
    assert b"[secret]" in stored
    return stored.decode("latin-1") + caplog.text


def test_credentials_are_sent_and_are_kept_nowhere(define, office, service, monkeypatch, caplog):
    monkeypatch.setenv("SECRET", f"{SECRET}\n")
    caplog.set_level(logging.DEBUG)
    ways = {
        "Key": {"auth": {"type": "key", "key": "${env:SECRET}"}},
        "InQuery": {"auth": {"type": "key", "key": "${env:SECRET}", "parameter": "k"}},
        "Bearer": {"auth": {"type": "bearer", "token": "${env:SECRET}"}},
        "Basic": {"auth": {"type": "basic", "username": "desk", "password": "${env:SECRET}"}},
        "Own": {"headers": {"Authorization": "Token ${env:SECRET}"}},
    }
    desk = define(**ways).open()
    service.answer = lambda request: Reply(echo(request), headers={"X-Echo": SECRET})
    assert all("[secret]" in json.dumps(desk.call(name).output) for name in ways)
    key, in_query, *others = service.seen
    assert (key.headers["X-API-Key"], in_query.query) == (SECRET, {"k": SECRET})
    sent = [each.headers["Authorization"] for each in others]
    assert sent == [f"Bearer {SECRET}", f"Basic {PAIR}", f"Token {SECRET}"]
    service.answer = lambda request: Reply({"message": "x" * 290 + SECRET}, 401)
    assert "until its credentials" in failure_of(desk.call("Key"))[1]
    kept = all_that_is_kept(office, caplog)
    assert not [each for each in (SECRET[:6], PAIR, service.url) if each in kept]
    monkeypatch.delenv("SECRET")
    assert failure_of(desk.call("Key"))[0] == "missing_environment"
    define(Own={"headers": {"X-Api-Key": "written-out"}}, B={"url": "${env:SERVICE}?api_key=too"})
    assert ["${env:NAME}" in each.message for each in Deskhand.check(office.folder)] == [True] * 2


def test_a_token_is_kept_until_it_is_refused_or_expires(
    define, office, service, monkeypatch, caplog
):
    monkeypatch.setenv("SECRET", SECRET)
    numbers, good, life = count(1), set(), {"expires_in": "3600"}

    def answer(request):
        if request.path == "/token":
            good.add(token := f"access-token-{next(numbers)}")
            return {"access_token": token, **life}
        return Reply(echo(request), 200 if request.headers["Authorization"][7:] in good else 401)

    service.answer = answer
    in_body = OAUTH | {"secret_in": "body", "parameters": {"audience": "x"}}
    desk = define(Get={"auth": OAUTH}, Post={"auth": OAUTH, "method": "POST"}, B={"auth": in_body})
    desk = desk.open()
    assert desk.call("Get").output["value"]["headers"]["authorization"] == "Bearer [secret]"
    desk.call("Get")
    good.clear()
    life["expires_in"] = 0
    assert [desk.call(each).status for each in ("Post", "Get", "B")] == ["done"] * 3
    paths = " ".join(each.path[1:] for each in service.seen)
    assert paths == "token things things things token things token things token things"
    first, last = service.seen[0], service.seen[-2]
    assert first.body == b"grant_type=client_credentials&scope=read%20write"
    assert base64.b64decode(first.headers["Authorization"][6:]).startswith(b"desk:s3cret%2F")
    assert parse_qs(last.body.decode())["client_secret"] == [SECRET]
    assert "access-token" not in all_that_is_kept(office, caplog)
    service.answers(Reply({"error": "invalid_client", "hint": "another-token"}, 400))
    _, message = failure_of(desk.call("Post"))
    assert message.startswith("Post was not done: in signing in") and "invalid_client" in message


def test_a_waiting_run_keeps_its_definition_and_gets_the_new_key(define, service, monkeypatch):
    monkeypatch.setenv("SECRET", "the-first-secret")
    pay = {"method": "POST", "auth": {"type": "bearer", "token": "${env:SECRET}"}}
    desk = define(Pay=pay | {"body": {"as": "approved"}, "approval": "required"}).open()
    waiting = desk.call("Pay")
    assert (waiting.waiting["type"], service.seen) == ("approval", [])
    monkeypatch.setenv("SECRET", "the-second-secret")
    define(Other={})
    service.answer = echo
    output = desk.answer(waiting.run, approve=True).output
    [sent] = service.seen
    assert sent.json == {"as": "approved"}
    assert sent.headers["Authorization"] == "Bearer the-second-secret"
    assert output["value"]["headers"]["authorization"] == "Bearer [secret]"
