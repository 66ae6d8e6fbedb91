"""Short ways to put a question to a loopback server through HostedClient."""

import asyncio

import pytest

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.client import HostedClient
from deskhand.llm.messages import Message, ModelRequest, ToolSpec
from tests.llm.hosted.servers import KEY

QUESTION = Message(role="user", text="Who owes us money?")
INPUTS = {
    "type": "object",
    "properties": {"sql": {"type": "string"}, "limit": {"type": "integer"}},
    "required": ["sql"],
}


def tool(name):
    return ToolSpec(name=name, description="Runs a query.", parameters=INPUTS)


def request(*messages, **settings):
    return ModelRequest(messages=messages or (QUESTION,), **settings)


def result_of(call, text="3 rows"):
    return Message(role="tool", text=text, answers=call)


def ask(server, asked=None, shown=None, **settings):
    client = HostedClient(server.model(**settings))
    on_text = ([] if shown is None else shown).append
    return asyncio.run(client.complete(asked or request(), on_text))


def failure(server, asked=None, shown=None, **settings):
    """The error, after checking what must hold for every one."""
    with pytest.raises(ModelError) as raised:
        ask(server, asked, shown, **settings)
    error = raised.value
    assert f"{server.provider}:{server.model_id}" in error.message
    assert not any(each in error.message for each in (KEY, "127.0.0.1", "Traceback", "\n"))
    return error


def found(node, key):
    """Every value under this key, at any depth, in order."""
    if isinstance(node, list):
        return [value for each in node for value in found(each, key)]
    if not isinstance(node, dict):
        return []
    return ([node[key]] if key in node else []) + found(list(node.values()), key)
