import json
import re

import pytest

from deskhand.llm.messages import Message, ToolCall, ToolSpec
from tests.llm.hosted.asking import INPUTS, QUESTION, ask, found, request, result_of, tool
from tests.llm.hosted.servers import SERVERS, Call, Reply, signature

pytestmark = pytest.mark.filterwarnings("error")

TOOLS = (tool("Shop.query"),)
SIGNATURE = signature("signed by the provider")
SIGNED = Reply(
    "Looking.",
    [Call("Shop_query", '{"sql": "a"}'), Call("Shop_query", '{"sql": "b"}')],
    thinking="Two queries will do.",
    signature=SIGNATURE,
)


def offered(sent):
    return found(sent.body["tools"], "name")


def after(reply):
    """The next request, with the reply as another process would read it from storage."""
    stored = Message.model_validate_json(reply.as_message().model_dump_json())
    return request(QUESTION, stored, *map(result_of, stored.calls), tools=TOOLS)


def test_calls_come_back_under_the_actions_own_names(server, stream):
    server.will(SIGNED)
    reply = ask(server, request(tools=TOOLS), stream=stream)
    assert offered(server.requests[0]) == ["Shop_query"]
    assert reply.text == "Looking."
    assert [(call.name, call.arguments) for call in reply.calls] == [
        ("Shop.query", '{"sql": "a"}'),
        ("Shop.query", '{"sql": "b"}'),
    ]
    assert len({call.id for call in reply.calls} - {""}) == 2


def test_awkward_names_are_allowed_distinct_and_mapped_back(server):
    names = [
        "Shop.query",
        "Shop_query",
        "Café",
        "顧客",
        "注文",
        "2fa",
        "x" * 70 + "a",
        "x" * 70 + "b",
    ]
    server.will(lambda sent: Reply(calls=[Call(name) for name in offered(sent)]))
    reply = ask(server, request(tools=tuple(map(tool, names))))
    sent = offered(server.requests[0])
    assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", name) for name in sent)
    assert sent[1:3] == ["Shop_query", "Cafe"]
    assert [call.name for call in reply.calls] == names


def test_claude_gets_inputs_under_names_that_it_allows(anthropic, bedrock):
    names = ["größe", "顧客", "注文", "$filter", "_filter", "a.b", "x" * 65]
    schema = {"properties": {name: {} for name in names}, "required": names}
    tools = (ToolSpec(name="Find", description="Finds.", parameters=schema),)

    def filled(keys):
        values = ["12345678901234567.10", '{"__": "}"}', *['"__"'] * 5]
        return "{" + ", ".join(map('"{}": {}'.format, keys, values)) + "}"

    def calling(sent):
        return Reply(calls=[Call("Find", filled(found(sent.body, "required")[0]))])

    for server in (anthropic, bedrock):
        server.will(calling, "Done.")
        reply = ask(server, request(tools=tools))
        assert reply.calls[0].arguments == filled(names)
        ask(server, request(QUESTION, reply.as_message(), result_of(reply.calls[0]), tools=tools))
        [properties], [history] = (
            found(server.requests[1].body, key) for key in ("properties", "input")
        )
        assert all(re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name) for name in properties)
        assert list(properties) == list(history)
        assert list(properties)[4:6] == ["_filter", "a.b"]
        assert "The input '顧客'." in found(properties, "description")


def test_unadapted_and_unknown_names_are_passed_on(server):
    server.will(Reply(calls=[Call("Shop.query"), Call("made_up")]))
    reply = ask(server, request(tools=TOOLS))
    assert [call.name for call in reply.calls] == ["Shop.query", "made_up"]


def test_optional_inputs_stay_optional(server):
    server.will("Yes.")
    ask(server, request(tools=TOOLS))
    tools = server.requests[0].body["tools"]
    assert found(tools, "required") == [["sql"]]
    assert found(tools, "properties") == [INPUTS["properties"]]
    # The Responses API is strict unless told otherwise.
    assert found(tools, "strict") == ([False] if server.provider == "openai" else [])


@pytest.mark.parametrize("written", ["", "null", '{"sql": ', '{ "n":1.10 }'])
def test_arguments_are_passed_on_as_written(openai, anthropic, compatible, written):
    for server, stream in [
        (openai, 1),
        (openai, 0),
        (anthropic, 1),
        (compatible, 1),
        (compatible, 0),
    ]:
        server.will(Reply(calls=[Call("Shop_query", written)]))
        assert ask(server, request(tools=TOOLS), stream=bool(stream)).calls[0].arguments == written


def test_broken_arguments_in_the_history_are_sent_as_an_empty_object(server):
    broken = ["", "null", '{"sql": ', "[1]", '{"n": NaN}', '{"s": "\\ud800"}']
    calls = [ToolCall(id=f"c{n}", name="Shop.query", arguments=a) for n, a in enumerate(broken)]
    server.will("Sorry.")
    turn = Message(role="assistant", calls=calls)
    ask(server, request(QUESTION, turn, *map(result_of, calls), tools=TOOLS))
    key = {"anthropic": "input", "google": "args"}.get(server.provider, "arguments")
    assert [str(each) for each in found(server.requests[0].body, key)] == ["{}"] * len(broken)


def test_signatures_survive_storage(server, stream):
    server.will(SIGNED, "Done.")
    reply = ask(server, request(tools=TOOLS), stream=stream)
    assert "127.0.0.1" not in json.dumps(reply.opaque)
    ask(server, after(reply), stream=stream)
    key = {
        "openai": "encrypted_content",
        "anthropic": "signature",
        "google": "thoughtSignature",
        "openai-compatible": "thought_signature",
    }[server.provider]
    body = server.requests[1].body
    assert found(body, key) == [SIGNATURE]
    assert json.dumps(body).count("Looking.") == 1
    assert json.dumps(body).count("Two queries will do.") == 1


def test_openai_is_asked_for_reasoning_that_it_need_not_store(openai):
    openai.will(SIGNED, "Done.")
    ask(openai, after(ask(openai, request(tools=TOOLS))))
    first, second = (each.body for each in openai.requests)
    assert "reasoning.encrypted_content" in first["include"]
    assert "previous_response_id" not in second
    assert [item["type"] for item in second["input"][1:]] == [
        "reasoning",
        "message",
        *["function_call"] * 2,
        *["function_call_output"] * 2,
    ]


def test_another_provider_gets_the_calls_without_the_thinking(server):
    server.will(SIGNED)
    reply = ask(server, request(tools=TOOLS))
    for kind in set(SERVERS) - {type(server)}:
        with kind("Done.") as other:
            assert ask(other, after(reply)).text == "Done."
        sent = json.dumps(other.requests[0].body)
        assert SIGNATURE not in sent
        assert "Two queries" not in sent
        assert [sent.count(call.id) for call in reply.calls] == [2, 2]


def test_an_edited_turn_is_sent_as_edited_with_its_signature(anthropic):
    anthropic.will(SIGNED, "Done.")
    reply = ask(anthropic, request(tools=TOOLS))
    ask(anthropic, after(reply.model_copy(update={"text": "Edited.", "calls": reply.calls[1:]})))
    thinking, text, call = anthropic.requests[1].body["messages"][1]["content"]
    assert thinking["signature"] == SIGNATURE
    assert (text["text"], call["input"]) == ("Edited.", {"sql": "b"})


def test_a_history_with_calls_needs_neither_opaque_nor_tools(server):
    call = ToolCall(id="c1", name="Shop.query", arguments='{"sql": "a"}')
    server.will("Three.")
    asked = request(QUESTION, Message(role="assistant", calls=(call,)), result_of(call))
    assert ask(server, asked).text == "Three."
    body = server.requests[0].body
    assert not body.get("tools")
    assert set(found(body, "name")) == {"Shop_query"}
    assert "3 rows" in json.dumps(body)


def test_a_note_after_a_result_stays_after_it(server):
    call = ToolCall(id="c1", name="Shop.query")
    turn, note = Message(role="assistant", calls=(call,)), Message(role="system", text="Be brief.")
    server.will("Three.")
    ask(server, request(QUESTION, turn, result_of(call), note, tools=TOOLS))
    sent = json.dumps(server.requests[0].body)
    assert sent.index("3 rows") < sent.index("Be brief.")


def test_another_models_ids_are_made_acceptable_and_stay_paired(anthropic):
    call = ToolCall(id="functions.Shop:0", name="Shop.query")
    exchange = [Message(role="assistant", calls=(call,)), result_of(call)]
    anthropic.will("Done.")
    ask(anthropic, request(QUESTION, *exchange, *exchange, tools=TOOLS))
    body = anthropic.requests[0].body
    ids = found(body, "id")
    assert ids == found(body, "tool_use_id")
    assert len(set(ids)) == 2
    assert all(re.fullmatch(r"[\w-]+", each) for each in ids)


def test_an_id_that_the_conversation_already_has_is_replaced(server):
    again = Reply(calls=[Call("Shop_query", id="call_0")])
    server.will(again, again)
    first = ask(server, request(tools=TOOLS))
    second = ask(server, after(first))
    assert first.calls[0].id == "call_0" != second.calls[0].id
