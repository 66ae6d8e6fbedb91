"""The ways in which real Chat Completions servers depart from the published format."""

import json

import pytest

from deskhand.llm.messages import Message, ToolCall
from tests.llm.hosted.asking import QUESTION, ask, failure, found, request, result_of, tool
from tests.llm.hosted.servers import Call, Raw, Reply, events

pytestmark = pytest.mark.filterwarnings("error")

ASKED = request(tools=(tool("find"),))
A, B = '{"sql": "a"}', '{"sql": "b"}'


def piece(arguments, name=None, **keys):
    return {**keys, "function": {"arguments": arguments} | ({"name": name} if name else {})}


TWO_CALLS = {
    "one index": [piece(A, "find", index=0, id="x"), piece(B, "find", index=0, id="y")],
    "one index, no ids": [piece(A, "find", index=0), piece(B, "find", index=0)],
    "one index, one id": [piece(A, "find", index=0, id="x"), piece(B, "find", index=0, id="x")],
    "two indexes, one id": [piece(A, "find", index=0, id="x"), piece(B, "find", index=1, id="x")],
    "no index, no ids": [piece("", "find"), piece(A), piece("", "find"), piece(B)],
    "no index, interleaved": [
        piece(A[:4], "find", id="x"),
        piece(B[:4], "find", id="y"),
        piece(A[4:], id="x"),
        piece(B[4:], id="y"),
    ],
    "interleaved": [
        piece(A[:4], "find", index=0, id="x"),
        piece(B[:4], "find", index=1, id="y"),
        piece(A[4:], index=0),
        piece(B[4:], index=1),
    ],
    "repeated names": [
        piece(A[:4], "find", index=0, id="x"),
        piece(A[4:], "find", index=0, id="x"),
        piece("", "find", index=0, id="x"),
        piece(B, "find", index=1, id="y"),
    ],
    "objects as arguments": [piece({"sql": "a"}, "find"), piece({"sql": "b"}, "find")],
}


def assert_two_clean_calls(reply):
    assert [(call.name, call.arguments) for call in reply.calls] == [("find", A), ("find", B)]
    assert len({call.id for call in reply.calls} - {""}) == 2


@pytest.mark.parametrize("shape", TWO_CALLS)
def test_two_streamed_calls_are_two_clean_calls(compatible, shape):
    chunks = [compatible.chunk({"tool_calls": [each]}) for each in TWO_CALLS[shape]]
    compatible.will(events(*chunks, compatible.chunk({}, "tool_calls"), "[DONE]"))
    assert_two_clean_calls(ask(compatible, ASKED))


def test_a_bare_completion_without_ids_or_usage_is_read(compatible, stream):
    message = {"tool_calls": [piece(A, "find"), piece({"sql": "b"}, "find")]}
    compatible.will(Raw(json.dumps({"choices": [{"message": message}]}, indent=2)))
    reply = ask(compatible, ASKED, stream=stream)
    assert_two_clean_calls(reply)
    assert (reply.model, reply.input_tokens) == ("local-model", 0)


def test_a_plain_body_may_answer_a_streamed_request(compatible):
    compatible.will(Reply("Looking.", [Call("find", A), Call("find", B)], plain=True))
    shown = []
    reply = ask(compatible, ASKED, shown)
    assert_two_clean_calls(reply)
    assert shown == ["Looking."]
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (30, 10, 5)
    assert reply.wire["response"]["object"] == "chat.completion"
    assert len(compatible.requests) == 1


def test_a_stream_may_have_no_usage(compatible):
    compatible.will(Reply("Yes.", usage=None))
    reply = ask(compatible)
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("Yes.", 0, 0)


def test_running_totals_are_not_added_up(compatible):
    chunks = [
        compatible.chunk({"content": "a"})
        | {"usage": {"prompt_tokens": 9, "completion_tokens": n, "total_tokens": 9 + n}}
        for n in (1, 2, 3)
    ]
    compatible.will(events(*chunks, compatible.chunk({}, "stop")))
    reply = ask(compatible)
    assert (reply.input_tokens, reply.output_tokens) == (9, 3)


@pytest.mark.parametrize("ending", ["[DONE]", {"choices": [{"finish_reason": "eos_token"}]}])
def test_either_finish_marker_is_enough(compatible, ending):
    compatible.will(events(compatible.chunk({"content": "Yes."}), ending))
    assert ask(compatible).text == "Yes."


def test_a_servers_own_word_for_an_unfinished_reply_is_a_failure(compatible):
    for reason, code in {
        "insufficient_system_resource": "reply_cut_off",
        "aborted": "reply_cut_off",
        "network_error": "reply_cut_off",
        "model_context_window_exceeded": "reply_cut_off",
        "sensitive": "content_filtered",
    }.items():
        compatible.will(events(compatible.chunk({"content": "It was a"}, reason), "[DONE]"))
        assert failure(compatible, retries=0).code == code, reason


def test_mistrals_models_get_ids_of_nine_letters_or_digits(compatible):
    calls = [ToolCall(id=each, name="find") for each in ("call_3", "D681PevKs")]
    asked = request(QUESTION, Message(role="assistant", calls=calls), *map(result_of, calls))
    compatible.will("One.", "Two.")
    ask(compatible, asked, id="Ministral-8B")
    ask(compatible, asked)
    mistrals, others = (each.body for each in compatible.requests)
    made, kept = found(mistrals, "id")
    assert (len(made), made.isalnum(), kept) == (9, True, "D681PevKs")
    assert found(mistrals, "tool_call_id") == [made, kept]
    assert found(others, "id") == ["call_3", "D681PevKs"]


def test_done_does_not_make_half_a_call_whole(compatible):
    compatible.will(events(compatible.chunk({"tool_calls": [piece(A[:6], "find")]}), "[DONE]"))
    assert failure(compatible, ASKED, retries=0).code == "reply_cut_off"


def test_comments_and_windows_line_ends_are_read(compatible):
    body = events(*compatible.opening(Reply("a\u2028b")), "[DONE]").body
    compatible.will(Raw(f": waiting\n\n{body}".replace("\n", "\r\n"), "text/plain"))
    assert ask(compatible).text == "a\u2028b"


def test_only_leading_think_tags_are_thinking(compatible, stream):
    text = '{"note": "<think>kept</think>"}'
    compatible.will(f"<think>Let me see.</think>{text}")
    shown = []
    assert ask(compatible, shown=shown, stream=stream).text == "".join(shown) == text


def test_an_error_within_a_stream_is_reported(compatible):
    error = {"error": {"message": "the request exceeds the available context size", "code": 400}}
    compatible.will(events(error))
    assert failure(compatible).code == "prompt_too_long"


def test_an_error_under_status_200_is_reported(compatible, stream):
    compatible.will(Raw(json.dumps({"error": {"message": "No model is loaded."}})))
    assert "No model is loaded" in failure(compatible, stream=stream, retries=0).message


def test_nothing_meant_for_openai_reaches_a_compatible_server(compatible, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "for-openai-only")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer for-openai-only")
    compatible.will("Yes.")
    assert ask(compatible, api_key=None).text == "Yes."
    assert "authorization" not in compatible.requests[0].headers
    assert "for-openai-only" not in str(compatible.requests[0])
