import shutil
from types import SimpleNamespace

from deskhand.llm.embedded.weights import DEFAULTS
from tests.llm.hosted.servers import KEY, CompatibleServer, Failure, Raw, Reply

DOCUMENTS = "{kind: documents, name: Handbook}"


def test_downloads_are_foretold_with_the_room_that_they_need(doctor, office, tmp_path, monkeypatch):
    def put(*files):
        for file in files:
            (path := tmp_path / "cache" / "models" / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(DEFAULTS[1].repository)

    office.write(DOCUMENTS)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    assert doctor() == 1
    assert "tinyroberta-squad2 from huggingface.co" in doctor.about("embedded (quoting)")
    assert "all-MiniLM-L6-v2" in doctor.about("embedded (embedding)")
    assert doctor.about("cache").startswith("problem: The downloads need 6.5 GB")

    put("chosen.txt", f"{DEFAULTS[1].repository}/{DEFAULTS[1].file}")
    put("Xenova/all-MiniLM-L6-v2/tokenizer.json", "Xenova/all-MiniLM-L6-v2/onnx/model.onnx")
    assert doctor() == 0
    assert {"embedded", "embedded (embedding)", "cache"} <= set(doctor.at("ok"))

    monkeypatch.setenv("DESKHAND_CACHE", str(office.folder / "definitions.yaml" / "cache"))
    assert doctor() == 1
    assert "cannot be written to" in doctor.about("cache")


def test_a_model_that_cannot_be_set_up_says_what_it_lacks(doctor, office, monkeypatch):
    monkeypatch.setenv("DESKHAND_MODEL", "anthropic")
    assert doctor() == 0, "Nothing asks a model yet."
    office.write("{kind: agent, name: Clerk, persona: You help.}")
    for model, said in [
        ("anthropic:big", "needs a key. Set ANTHROPIC_API_KEY"),
        ("antropic", "Did you mean 'anthropic'?"),
        ("embedded:gone.gguf", "There is no model file"),
    ]:
        monkeypatch.setenv("DESKHAND_MODEL", model)
        assert doctor() == 1
        [subject] = doctor.at("problem")
        assert said in doctor.about(subject)


def test_an_alias_that_the_variable_overrides_is_a_warning(doctor, office, monkeypatch):
    office.write("{kind: alias, name: standard, stable: embedded}")
    monkeypatch.setenv("DESKHAND_MODEL", "anthropic")
    assert doctor() == 0
    assert doctor.about("standard").startswith("warning: DESKHAND_MODEL overrides")


def test_hosted_models_are_asked_only_on_request(doctor, office, monkeypatch):
    monkeypatch.setenv("THEIR_KEY", KEY)
    with CompatibleServer() as server:
        at = f"base_url: '{server.url}', api_key: '${{env:THEIR_KEY}}'"
        office.write(f"""
            {{kind: model, name: a, provider: openai-compatible, id: a, stream: false, {at}}}
            ---
            {{kind: model, name: b, provider: openai-compatible, id: b, {at}}}
            ---
            {{kind: alias, name: standard, stable: [a, b]}}
            ---
            {{kind: external_agent, name: Theirs, description: Acts., {at}}}
        """)
        assert doctor() == 0
        assert server.requests == []

        server.will(Failure(401, f"Wrong key {KEY}"), Reply("O", finish="length"))
        assert doctor("--ask-models") == 0
        assert doctor.about("openai-compatible:a").startswith("warning: ")
        assert "Set THEIR_KEY to a valid key" in doctor.about("openai-compatible:a")
        assert doctor.about("openai-compatible:b") == "ok: It answers."

        server.will(Raw(f"Down, {KEY}", "text/plain", 500), Failure(500, f"Down, {KEY}"))
        assert doctor("--ask-models") == 1
        assert doctor.at("problem") == ["openai-compatible:a", "openai-compatible:b"]
        assert KEY not in doctor.printed
        assert [each.body["model"] for each in server.requests] == ["a", "b", "a", "b"]
