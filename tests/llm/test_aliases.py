import pytest

from deskhand.llm.hosted.presets import PRESETS
from tests.llm.hosted.servers import (
    KEY,
    AnthropicServer,
    Call,
    CompatibleServer,
    Failure,
    GoogleServer,
    OpenAIServer,
    Reply,
    signature,
)
from tests.support.garage import ids_in, set_up_garage
from tests.support.workspaces import failure_of

SERVERS = {
    "openai": OpenAIServer,
    "anthropic": AnthropicServer,
    "google": GoogleServer,
    "openai-compatible": CompatibleServer,
}


def compatible(name, server):
    keys = f"provider: openai-compatible, id: {name}, base_url: '{server.url}', retries: 0"
    return f"{{kind: model, name: {name}, {keys}}}\n---\n"


def talkers(*models):
    return "\n---\n".join(f"{{kind: agent, name: A{n}, model: {m}}}" for n, m in enumerate(models))


@pytest.mark.parametrize("provider", SERVERS)
def test_an_agent_answers_through_each_provider(office, sqlite_db, monkeypatch, provider):
    query = Call("Books_query", '{"sql": "SELECT id FROM owners"}')
    first = Reply(calls=[query], thinking="Hm.", signature=signature("sealed"))
    with SERVERS[provider](first, "Two owners.", "You are welcome.") as server:
        monkeypatch.setenv("DESKHAND_MODEL", f"{provider}:{server.model_id}")
        monkeypatch.setenv("DESKHAND_MODEL_URL", server.url)
        monkeypatch.setenv(f"{provider.upper().replace('-', '_')}_API_KEY", KEY)
        result = set_up_garage(office, sqlite_db).open().ask("Who?", user="mia")
        office.open().ask("Thanks", user="mia", conversation=result.conversation)
    assert (ids_in(result), result.output["text"]) == ([1, 2], "Two owners.")
    assert result.usage == {"model_calls": 2, "input_tokens": 60, "output_tokens": 10}
    if provider != "openai-compatible":
        assert all(signature("sealed") in str(each.body) for each in server.requests[1:])


def test_an_alias_falls_back_in_order_and_has_two_channels(office):
    with (
        CompatibleServer(Failure(503), Failure(429)) as down,
        CompatibleServer("Second.", Failure(500)) as up,
        CompatibleServer("Newest.") as new,
    ):
        models = compatible("down", down) + compatible("up", up) + compatible("new", new)
        alias = "{kind: alias, name: standard, stable: [down, up], preview: [new]}\n---\n"
        desk = office.write(models + alias + talkers("standard", "standard@preview")).open()
        answered = desk.ask("Hi", agent="A0")
        assert answered.output["text"] == "Second."
        assert desk.ask("Hi", agent="A1").output["text"] == "Newest."
        code, message = failure_of(desk.ask("Hi", agent="A0"))
    tries = desk.trace(answered.run)["steps"][0]["steps"]
    assert [(each["name"], each["status"]) for each in tries] == [
        ("openai-compatible:down", "failed"),
        ("openai-compatible:up", "done"),
    ]
    assert code == "rate_limited"
    assert "down" in message
    assert "up" in message


@pytest.mark.parametrize("named_in", ["environment", "workspace"])
def test_a_provider_alone_fills_the_three_aliases(office, monkeypatch, named_in):
    aliases = ("fast", "standard", "reasoning")
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with AnthropicServer(*["Hello."] * 3) as server:
        monkeypatch.setenv("DESKHAND_MODEL_URL", server.url)
        if named_in == "environment":
            monkeypatch.setenv("DESKHAND_MODEL", "anthropic")
        else:
            keys = "provider: anthropic, base_url: '${env:DESKHAND_MODEL_URL}'"
            office.write(f"{{kind: model, name: hosted, {keys}}}", "models.yaml")
        desk = office.write(talkers(*aliases)).open()
        assert [desk.ask("Hi", agent=f"A{n}").status for n in range(3)] == ["done"] * 3
    asked = [request.body["model"] for request in server.requests]
    assert asked == [PRESETS["anthropic"][alias]["stable"][0] for alias in aliases]


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ("opnai:gpt", "Did you mean 'openai'?"),
        ("openai-compatible:small", "DESKHAND_MODEL_URL"),
        ("openai:gpt", "OPENAI_API_KEY"),
        ("embedded:missing.gguf", "There is no model file"),
        ("embedded:definitions.yaml", "is not a GGUF file"),
    ],
)
def test_a_wrong_model_setting_says_what_to_do(office, monkeypatch, tmp_path, setting, told):
    monkeypatch.setenv("DESKHAND_MODEL", setting)
    monkeypatch.setenv("DESKHAND_CACHE", str(tmp_path / "cache"))
    desk = office.write(talkers("standard")).open()
    assert told in failure_of(desk.ask("Hi", agent="A0"))[1]


def test_check_names_the_mistakes_in_models(office):
    office.write("""
        {kind: model, name: local, provider: openai-compatible, id: small}
        ---
        {kind: model, name: other, provider: antropic}
        ---
        {kind: alias, name: standard, stable: [locl, other, embedded]}
    """)
    assert office.problems() == [
        "definitions.yaml:1: An openai-compatible model needs `base_url`.",
        "definitions.yaml:3: 'provider' cannot be 'antropic'. Did you mean 'anthropic'?",
        "definitions.yaml:5: There is no model 'locl'. Did you mean 'local'?",
    ]
