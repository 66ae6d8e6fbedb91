import json
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from deskhand.core.environment import Secrets
from tests.llm.hosted.servers import Call, CompatibleServer, Failure, Reply

KEY = "sk-test-0123456789abcdef"
PASSWORD = "correct/horse@battery"
DEFINITIONS = """
{kind: sql, name: Echo, source: db, inputs: {text: {}}, query: "SELECT :text AS text"}
---
{kind: python, name: Careless, function: "tools:careless"}
---
{kind: agent, name: Assistant, model: m, tools: [Echo, Careless]}
"""
TOOLS = f"""
def careless(fail: bool = False):
    if fail:
        raise OSError("Cannot sign in with {PASSWORD} or {KEY}")
    return {{"{KEY}": ["{PASSWORD}"]}}
"""


@pytest.mark.parametrize("from_the_environment", [False, True])
def test_secrets_reach_no_result_trace_model_or_state(
    office, postgres_db, monkeypatch, from_the_environment
):
    url = sa.make_url(postgres_db.url)
    if url.password:
        pytest.skip("This server checks passwords.")
    key, password = KEY, quote(PASSWORD, safe="")
    if from_the_environment:
        monkeypatch.setenv("THE_KEY", KEY)
        monkeypatch.setenv("THE_PASSWORD", PASSWORD)
        key, password = "${env:THE_KEY}", "${env:THE_PASSWORD}"
    address = postgres_db.url.replace("@", f":{password}@")
    calls = [Call("Careless"), Call("Careless", '{"fail": true}')]
    script = [Reply(calls=calls), f"It is {KEY}.", Failure(401, f"Wrong key: {KEY}")]
    with CompatibleServer(*script) as server:
        model = {"provider": "openai-compatible", "id": "x", "base_url": server.url, "api_key": key}
        office.write(json.dumps({"kind": "model", "name": "m", **model}), "model.yaml")
        office.write(f"kind: source\nname: db\nurl: {address}", "source.yaml")
        desk = office.write(DEFINITIONS).write(TOOLS, "tools.py").open()
        results = [
            desk.ask(f"Is {KEY} my key, and {PASSWORD} my password?"),
            desk.ask("Again"),
            desk.call("Echo", {"text": KEY}),
            desk.call(KEY),
        ]
    assert [result.status for result in results] == ["done", "failed", "done", "failed"]
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    shown = [results, desk.conversations(), [request.body for request in server.requests]]
    shown += [desk.trace(run["run"]) for run in desk.runs()]
    stored = b"".join(file.read_bytes() for file in (office.folder / ".deskhand").glob("*.db*"))
    assert b"my password?" in stored
    for secret in (KEY, PASSWORD, quote(PASSWORD, safe="")):
        assert secret not in repr(shown)
        assert secret.encode() not in stored


def test_even_a_short_password_is_kept_out_of_errors(office, postgres_server, monkeypatch):
    missing = sa.make_url(postgres_server).set(password="hunter2", database="hunter2")
    url = missing.render_as_string(hide_password=False)
    office.write(f"kind: source\nname: db\nurl: {url}\n---\n")
    office.write("{kind: sql, name: One, source: db, query: SELECT 1}", "one.yaml")
    errors = [*office.problems(), office.open().call("One").error["message"]]
    monkeypatch.setenv("DESKHAND_STATE_URL", url)
    desk = office.write("{kind: source, name: db, url: 'sqlite:///a.db'}").open()
    errors.append(desk.call("One").error["message"])
    assert len(errors) == 3
    assert [error for error in errors if "hunter2" in error] == []


@pytest.mark.parametrize("size", [1, 5, 1000])
def test_a_secret_is_masked_however_a_stream_cuts_it(size):
    secrets, shown, held = Secrets([KEY, f"{KEY}-2", PASSWORD]), "", ""
    text = f"sk-{KEY}, {KEY}-2 and {quote(PASSWORD, safe='')} are no sk-test"
    for start in range(0, len(text), size):
        piece, held = secrets.mask_so_far(held + text[start : start + size])
        shown += piece
    assert (shown, held) == ("sk-[secret], [secret] and [secret] are no ", "sk-test")
