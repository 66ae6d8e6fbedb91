import asyncio
import inspect
import socket

import pytest

from deskhand.llm.model import KEY_VARIABLES
from tests.llm.hosted.asking import ask, failure, request, tool
from tests.llm.hosted.servers import KEY, Call, Failure, Raw, Reply, Silence, events

pytestmark = pytest.mark.filterwarnings("error")

ASKED = request(tools=(tool("find"),))


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted and not taken."""
    noted, sleep = [], asyncio.sleep

    async def note(seconds):
        # Another test's server may still be ticking on its own thread.
        if inspect.currentframe().f_back.f_globals["__name__"].startswith("uvicorn"):
            return await sleep(seconds)
        if seconds:
            noted.append(seconds)
        return await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return noted


def sent_key(sent):
    names = ("authorization", "x-api-key", "x-goog-api-key")
    return [sent.headers[name].removeprefix("Bearer ") for name in names if name in sent.headers]


def test_the_key_comes_from_the_usual_variable(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLES[server.provider][-1], f"{KEY}\n")
    server.will("Yes.")
    ask(server, api_key=None)
    assert sent_key(server.requests[0]) == [KEY]


def test_the_key_and_the_address_may_name_variables(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLES[server.provider][0], "the-usual-key")
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("MY_URL", server.url)
    server.will("Yes.")
    ask(server, api_key="${env:MY_KEY}", base_url="${env:MY_URL}")
    assert sent_key(server.requests[0]) == [KEY]


def test_a_missing_key_names_its_variable(server):
    server.will(Failure(401))
    error = failure(server, api_key=None)
    assert error.code == "model_key"
    assert KEY_VARIABLES[server.provider][0] in error.message
    assert len(server.requests) == (server.provider == "openai-compatible")


def test_a_wrong_key_names_its_variable_and_is_not_tried_again(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.will(Failure(401, f"Incorrect API key provided: {KEY}"))
    error = failure(server, api_key="${env:MY_KEY}")
    assert (error.code, len(server.requests)) == ("model_key", 1)
    assert "MY_KEY" in error.message


def test_google_reports_a_wrong_key_as_a_bad_request(google):
    google.will(Failure(400, "API key not valid.", "API_KEY_INVALID"))
    assert failure(google).code == "model_key"


@pytest.mark.parametrize(
    ("settings", "code", "named"),
    [
        ({"api_key": "${env:DESKHAND_MODEL_UNSET}"}, "model_key", "DESKHAND_MODEL_UNSET"),
        ({"api_key": "“pasted”"}, "model_key", "`api_key`"),
        ({"base_url": "${env:DESKHAND_MODEL_UNSET}"}, "model_unavailable", "DESKHAND_MODEL_UNSET"),
        ({"base_url": "127.0.0.1/v1"}, "model_unavailable", "`base_url`"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "model_unavailable", "`base_url`"),
    ],
)
def test_unusable_settings_are_named(compatible, settings, code, named):
    error = failure(compatible, **settings)
    assert error.code == code
    assert named in error.message


def test_passing_failures_are_tried_again(server, stream, waits):
    server.will(Failure(429, retry_after="3"), Failure(503), Silence(hang_up=True), "At last.")
    shown = []
    assert ask(server, shown=shown, retries=3, stream=stream).text == "".join(shown) == "At last."
    assert waits[0] == 3


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        (Failure(429), "rate_limited"),
        (Failure(500), "model_unavailable"),
        (Silence(hang_up=True), "model_unavailable"),
    ],
    ids=["429", "500", "hang-up"],
)
def test_retries_are_not_multiplied(server, waits, entry, code):
    server.will(*[entry] * 9)
    assert (failure(server, retries=2).code, len(server.requests)) == (code, 3)


def test_waits_grow_where_the_server_names_none(compatible, waits):
    compatible.will(*[Failure(500, retry_after=None)] * 4)
    failure(compatible, retries=3)
    assert 0 < waits[0] < waits[1] < waits[2] <= 2


def test_a_long_retry_after_is_reported_and_not_waited_for(server, waits):
    server.will(Failure(429, retry_after="90"))
    error = failure(server)
    assert (error.code, waits) == ("rate_limited", [])
    assert "90 seconds" in error.message


def test_a_wait_beyond_the_time_limit_is_not_begun(compatible, waits):
    compatible.will(Failure(429, retry_after="19"))
    assert (failure(compatible, timeout=18).code, waits) == ("rate_limited", [])


def test_a_spent_quota_is_not_tried_again(openai):
    openai.will(Failure(429, "You exceeded your current quota.", "insufficient_quota"))
    error = failure(openai)
    assert (error.code, len(openai.requests)) == ("rate_limited", 1)
    assert "billing" in error.message


@pytest.mark.parametrize(
    "entry", [Silence(), Reply("It was", cut="stall")], ids=["mute", "stalled"]
)
def test_the_time_limit_covers_the_whole_reply(server, entry):
    server.will(entry)
    error = failure(server, timeout=0.2)
    assert error.code == "model_timeout"
    assert "`timeout`" in error.message


@pytest.mark.parametrize("cut", ["end", "drop"])
def test_shown_text_is_never_asked_for_again(server, cut):
    server.will(Reply("It was a", cut=cut), "It was all well.")
    shown = []
    assert failure(server, shown=shown).code == "reply_cut_off"
    assert ("".join(shown), len(server.requests)) == ("It was a", 1)


@pytest.mark.parametrize("cut", ["end", "drop"])
def test_a_call_from_an_unfinished_reply_is_never_returned(server, cut, waits):
    unfinished = Reply(calls=[Call("find", '{"sql": "a"}')], cut=cut)
    server.will(unfinished, unfinished, Reply(calls=[Call("find", '{"sql": "b"}')]))
    assert failure(server, ASKED, retries=0).code == "reply_cut_off"
    assert [call.arguments for call in ask(server, ASKED).calls] == ['{"sql": "b"}']


def test_a_server_may_forbid_a_retry(anthropic):
    anthropic.will(Raw("{}", status=500, headers={"x-should-retry": "false"}))
    assert "HTTP 500" in failure(anthropic).message
    assert len(anthropic.requests) == 1


def test_a_stream_that_ends_within_an_event_is_cut_off(server):
    body = events(*server.opening(Reply("It was all well."))).body
    server.will(Raw(body[:-12], "text/event-stream"))
    assert failure(server, retries=0).code == "reply_cut_off"


def test_a_body_shorter_than_announced_is_cut_off(server):
    server.will(Raw('{"id": "1", ', headers={"content-length": 500}))
    assert failure(server, stream=False, retries=0).code == "reply_cut_off"


def test_the_token_limit_cuts_a_reply_off(server, stream):
    server.will(Reply(calls=[Call("find", '{"sql": "a"}')], finish="length"))
    error = failure(server, ASKED, stream=stream)
    assert (error.code, len(server.requests)) == ("reply_cut_off", 1)
    assert "`max_tokens`" in error.message


def test_a_content_filter_is_reported(server, stream):
    server.will(Reply(finish="filter"))
    error = failure(server, stream=stream)
    assert (error.code, len(server.requests)) == ("content_filtered", 1)
    assert "content filter" in error.message


def test_a_prompt_beyond_the_window_is_reported(server):
    refusal = {
        "openai": ("Your input exceeds the context window.", "context_length_exceeded"),
        "anthropic": ("prompt is too long: 210000 tokens > 200000 maximum",),
        "google": ("The input token count (9) exceeds the maximum number of tokens allowed (8).",),
        "openai-compatible": ("the request exceeds the available context size, try increasing it",),
    }
    server.will(Failure(400, *refusal[server.provider]))
    assert (failure(server).code, len(server.requests)) == ("prompt_too_long", 1)


def test_an_unknown_model_is_reported(server):
    server.will(Failure(404, "No such model."))
    error = failure(server)
    assert (error.code, len(server.requests)) == ("model_unavailable", 1)
    assert "`id`" in error.message


def test_a_rejection_is_quoted_without_the_key_or_the_address(server):
    server.will(Failure(400, f"Tools are not supported\nat {server.url} for {KEY}."))
    assert "Tools are not supported" in failure(server).message


def test_a_proxys_error_page_is_not_quoted(server):
    server.will(Raw("<html><h1>Bad Gateway</h1></html>", "text/html", 502))
    assert "(HTTP 502)" in failure(server, retries=0).message


def test_an_overload_within_a_stream_is_tried_again(anthropic, waits):
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    anthropic.will(events(*anthropic.opening(Reply()), overloaded), "Yes.")
    assert ask(anthropic).text == "Yes."


def test_garbage_is_reported(server, stream):
    for garbage in [
        Raw("<html>Sign in</html>", "text/html"),
        Raw('{"a": 1}'),
        Raw("[1]"),
        events("{no"),
    ]:
        server.will(garbage)
        error = failure(server, stream=stream, retries=0)
        assert error.code == "model_unavailable", garbage


def test_a_server_that_is_down_is_reported(server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        error = failure(server, base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}", retries=0)
    assert error.code == "model_unavailable"
    assert "could not be reached" in error.message
