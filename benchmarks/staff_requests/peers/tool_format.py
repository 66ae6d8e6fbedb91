"""Turns Chat Completions with tools into the format that SmolLM2 was trained on, and back.

Its chat template has no tools. The system prompt is quoted from the model card of
HuggingFaceTB/SmolLM2-1.7B-Instruct (Apache-2.0). The card does not say how a result goes back, so
that follows Ollama's template for the model: a user's turn with `<tool_response>`.
"""

import json
import re
import uuid

from deskhand.core.values import Json
from deskhand.llm.messages import Message

_SYSTEM_PROMPT = (
    "You are an expert in composing functions. You are given a question and a set of possible "
    "functions. \nBased on the question, you will need to make one or more function/tool calls to "
    "achieve the purpose. \nIf none of the functions can be used, point it out and refuse to "
    "answer. \nIf the given question lacks the parameters required by the function, also point it "
    "out.\n\nYou have access to the following tools:\n<tools>{{ tools }}</tools>\n\n"
    "The output MUST strictly adhere to the following format, and NO other text MUST be included.\n"
    "The example format is as follows. Please make sure the parameter type is correct. If no "
    "function call is needed, please make the tool calls an empty list '[]'.\n<tool_call>[\n"
    '{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n'
    "... (more tool calls as required)\n]</tool_call>"
)
_START_OF_CALLS = re.compile(r"(?:<tool_call>|\A(?:```\w*)?)\s*(?=[\[{])")
_NO_CALL = "No function call is needed."


def messages_for(body: Json) -> tuple[Message, ...]:
    tools = json.dumps(body.get("tools", []), ensure_ascii=False)
    own = [each["content"] for each in body["messages"] if each["role"] == "system"]
    system = "\n\n".join([_SYSTEM_PROMPT.replace("{{ tools }}", tools), *own])
    turns = [_turn(each) for each in body["messages"] if each["role"] != "system"]
    return (Message(role="system", text=system), *turns)


def reply_in(text: str) -> Json:
    """Calls are taken also without their tags or their list. Anything else is a reply in words."""
    calls = _calls_in(text)
    if not calls:
        return {"role": "assistant", "content": text if text and calls is None else _NO_CALL}
    return {"role": "assistant", "content": None, "tool_calls": [*map(_as_tool_call, calls)]}


def _turn(message: Json) -> Message:
    if message["role"] == "tool":
        return Message(role="user", text=f"<tool_response>\n{message['content']}\n</tool_response>")
    calls = [
        {"name": each["function"]["name"], "arguments": json.loads(each["function"]["arguments"])}
        for each in message.get("tool_calls") or ()
    ]
    written = f"<tool_call>{json.dumps(calls, ensure_ascii=False)}</tool_call>"
    return Message(role=message["role"], text=written if calls else message["content"])


def _calls_in(text: str) -> list[Json] | None:
    if not (start := _START_OF_CALLS.search(text)):
        return None
    try:
        found, _ = json.JSONDecoder().raw_decode(text, start.end())
    except ValueError:
        return None
    calls = found if isinstance(found, list) else [found]
    return calls if all(map(_is_a_call, calls)) else None


def _is_a_call(found: object) -> bool:
    is_named = isinstance(found, dict) and isinstance(found.get("name"), str)
    return is_named and isinstance(found.get("arguments") or {}, dict)


def _as_tool_call(call: Json) -> Json:
    function = {"name": call["name"], "arguments": json.dumps(call.get("arguments") or {})}
    return {"id": uuid.uuid4().hex, "type": "function", "function": function}
