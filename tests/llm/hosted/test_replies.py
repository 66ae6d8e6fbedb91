import asyncio
import gzip
import json
import subprocess
import sys

import pytest

from deskhand.llm.hosted.client import HostedClient
from deskhand.llm.hosted.presets import PRESETS
from deskhand.llm.messages import Message
from tests.llm.hosted.asking import QUESTION, ask, found, request
from tests.llm.hosted.servers import KEY, SERVERS, Raw, Reply

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "Müller & Söhne owes 1,200 €.\nNobody else does."
CHOICE = {
    "type": "object",
    "anyOf": [
        {
            "type": "object",
            "properties": {"action": {"const": name}, "amount": {"type": "number"}},
            "required": ["action", "amount"],
        }
        for name in ("pay", "refund")
    ],
}
DECISION = '{"action": "pay", "amount": 12345678901234567.89}'


def test_a_reply_has_its_text_model_and_token_counts(server, stream):
    server.will(Reply(TEXT, usage=(300, 100, 12)))
    shown = []
    reply = ask(server, shown=shown, stream=stream)
    assert reply.text == "".join(shown) == TEXT
    assert (len(shown) > 1) == stream == server.is_streamed(server.requests[0])
    assert reply.model == server.model_id
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (300, 100, 12)


def test_text_is_shown_before_the_reply_ends_and_the_callers_error_is_its_own(server):
    def interrupt(text):
        raise TimeoutError(text)

    server.will(Reply(TEXT, cut="stall"))
    with pytest.raises(TimeoutError, match="Müller"):
        asyncio.run(HostedClient(server.model()).complete(request(), interrupt))


def test_thinking_is_not_part_of_the_text(server, stream):
    server.will(Reply("Nobody.", thinking="Let me look.", signature="c2ln"))
    shown = []
    assert ask(server, shown=shown, stream=stream).text == "".join(shown) == "Nobody."


def test_the_wire_holds_both_bodies_compactly_and_nothing_else(server, stream):
    long = "All is well. " * 40
    server.will(long)
    wire = ask(server, stream=stream).wire
    assert wire.keys() == {"request", "response"}
    assert wire["request"] == server.requests[0].body
    assert long in json.dumps(wire["response"])
    assert len(json.dumps(wire["response"])) < 2000
    assert KEY not in json.dumps(wire)
    assert "127.0.0.1" not in json.dumps(wire)


def test_a_compressed_reply_is_read(server):
    body = gzip.compress(json.dumps(server.whole(Reply(TEXT))).encode())
    server.will(Raw(body, headers={"content-encoding": "gzip"}))
    assert ask(server, stream=False).text == TEXT


def test_one_client_serves_many_loops_and_many_calls_at_once(server):
    client = HostedClient(server.model())
    words = ["alpha", "bravo", "charlie"]

    async def all_at_once():
        asked = [request(Message(role="user", text=word)) for word in words]
        return await asyncio.gather(*(client.complete(each, lambda _: None) for each in asked))

    for _ in range(2):
        server.will(*[lambda sent: next(w for w in words if w in str(sent.body))] * len(words))
        assert [reply.text for reply in asyncio.run(all_at_once())] == words


def test_making_a_client_imports_no_sdk_and_needs_no_key():
    program = """
import sys
from deskhand.llm.hosted import client, presets
from deskhand.llm.model import Model
made = client.HostedClient(Model(kind="model", name="M", provider="google", id="x"))
heavy = {"pydantic_ai", "openai", "anthropic", "google.genai", "httpx2"} & set(sys.modules)
print(made.name, made.decoding, *heavy)
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [
        b"google:x",
        b"native",
    ]


def test_providers_with_the_setting_are_told_not_to_store(server):
    server.will("Yes.")
    ask(server)
    has_setting = server.provider in ("openai", "google")
    assert found(server.requests[0].body, "store") == ([False] if has_setting else [])


def test_every_message_arrives_in_order(server):
    roles = ["system", "system", "user", "assistant", "user", "system"]
    messages = [Message(role=role, text=f"line-{index}") for index, role in enumerate(roles)]
    server.will("Yes.")
    ask(server, request(*messages))
    sent = json.dumps(server.requests[0].body)
    assert [sent.count(message.text) for message in messages] == [1] * len(messages)
    assert sorted(messages[2:], key=lambda message: sent.index(message.text)) == messages[2:]


def test_temperature_and_max_tokens_are_sent_only_where_given(server):
    model_id = "gpt-4.1" if server.provider == "openai" else server.model_id
    limit = {"openai": "max_output_tokens", "google": "maxOutputTokens"}
    server.will("One.", "Two.")
    ask(server, id=model_id)
    ask(server, request(temperature=0), id=model_id, max_tokens=77)
    without, given = (each.body for each in server.requests)
    assert found(without, "temperature") == []
    assert found(given, "temperature") == ([] if server.provider == "anthropic" else [0])
    assert found(given, limit.get(server.provider, "max_tokens")) == [77]


def test_a_setting_is_brought_within_the_providers_range(openai, bedrock):
    for server, key, sent in [(openai, "max_output_tokens", 16), (bedrock, "temperature", 1)]:
        server.will("Yes.")
        ask(server, request(temperature=1.5, max_tokens=5))
        assert found(server.requests[0].body, key) == [sent]


def test_temperature_is_left_out_for_models_that_refuse_it(openai, anthropic):
    for server in (openai, anthropic):
        server.will("Yes.")
        ask(server, request(temperature=0.2))
        assert "temperature" not in server.requests[0].body


@pytest.mark.parametrize("kind", SERVERS[:3], ids=lambda kind: kind.provider)
def test_every_preset_takes_a_full_request_without_a_warning(kind):
    aliases = PRESETS[kind.provider]
    assert aliases.keys() == {"fast", "standard", "reasoning"}
    assert all(channels.keys() == {"stable", "preview"} for channels in aliases.values())
    asked = request(
        Message(role="system", text="Be brief."),
        QUESTION,
        temperature=0,
        fixed=1,
        reply_schema=CHOICE,
    )
    with kind() as server:
        for model_id in {i for each in aliases.values() for ids in each.values() for i in ids}:
            server.will("Yes.")
            assert ask(server, asked, id=model_id).text == "Yes."


def sent_schema(server):
    body = server.requests[0].body
    return (found(body, "schema") or found(body, "responseJsonSchema"))[0]


def test_a_reply_schema_becomes_structured_output(server):
    schema = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "string"}}}
    server.will('{"a": 1}')
    assert ask(server, request(reply_schema=schema | {"required": ["a"]})).text == '{"a": 1}'
    assert sent_schema(server)["properties"] == schema["properties"]
    assert sent_schema(server)["required"] == ["a"]


def test_a_choice_at_the_root_is_wrapped_for_strict_providers_and_unwrapped(server, stream):
    wraps = server.provider in ("openai", "anthropic")
    server.will(f'{{"reply": {DECISION}}}' if wraps else DECISION)
    shown = []
    reply = ask(server, request(reply_schema=CHOICE), shown, stream=stream)
    assert reply.text == "".join(shown) == DECISION
    schema = sent_schema(server)
    assert ("anyOf" not in schema) == wraps
    choice = schema["properties"]["reply"] if wraps else schema
    assert len(choice["anyOf"]) == 2
    assert "additionalProperties" not in choice


WORKED = (
    Message(role="system", text="fixed rules"),
    Message(role="user", text="worked question"),
    Message(role="assistant", text="worked answer"),
    QUESTION,
)


def test_the_fixed_part_is_marked_for_anthropics_cache(anthropic):
    anthropic.will("One.", "Two.")
    ask(anthropic, request(*WORKED, fixed=3))
    ask(anthropic, request(*WORKED))
    marked, unmarked = (each.body for each in anthropic.requests)
    assert found(marked["system"], "cache_control")
    assert [bool(found(each, "cache_control")) for each in marked["messages"]] == [1, 0, 0]
    assert found(unmarked, "cache_control") == []


def test_the_fixed_part_is_marked_for_openais_cache(openai):
    openai.will("Yes.")
    ask(openai, request(*WORKED, fixed=3))
    sent = openai.requests[0].body["input"]
    assert [bool(found(each, "prompt_cache_breakpoint")) for each in sent] == [1, 1, 0, 0]


def test_a_compatible_server_gets_plain_messages_and_one_system_prompt(compatible):
    compatible.will("Yes.")
    ask(compatible, request(Message(role="system", text="persona"), *WORKED, fixed=4, opening="Y"))
    body = compatible.requests[0].body
    assert body.keys() == {"model", "messages", "stream", "stream_options"}
    assert body["messages"] == [
        {"role": "system", "content": "persona\n\nfixed rules"},
        *({"role": each.role, "content": each.text} for each in WORKED[1:]),
    ]
