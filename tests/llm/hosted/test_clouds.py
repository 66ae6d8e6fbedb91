"""Azure OpenAI and Amazon Bedrock."""

import base64
import hashlib
import hmac
import json
import re
import socket
from urllib.parse import quote

import pytest

from deskhand.llm.hosted import recording
from deskhand.llm.hosted.embedder import HostedEmbedder
from deskhand.llm.messages import Image, Message
from deskhand.llm.model import Model
from tests.llm.hosted.asking import INPUTS, QUESTION, ask, failure, found, request, result_of, tool
from tests.llm.hosted.bedrock import SECRET, BedrockServer
from tests.llm.hosted.servers import KEY, AzureServer, Call, Failure, Raw, Reply, Silence
from tests.support import network

pytestmark = pytest.mark.filterwarnings("error")

TOOLS = (tool("Shop.query"),)
SCHEMA = {"type": "object", "properties": {"a": {"type": "integer"}}, "required": ["a"]}
NOVA = "eu.amazon.nova-pro-v1:0"


@pytest.fixture(params=[AzureServer, BedrockServer], ids=lambda kind: kind.provider)
def cloud(request):
    with request.param() as running:
        yield running


def test_a_turn_with_an_image_and_calls_is_carried_on(cloud, stream):
    calls = [Call("Shop_query", '{"sql": "a"}'), Call("Shop_query", '{"sql": "b"}')]
    cloud.will(Reply("Müller is asked.", calls, "Hm.", "c2lnbmVk", usage=(300, 100, 12)), "Done.")
    scan = Image(label="scan", media_type="image/jpeg", width=1, height=1, content=b"pixels" * 9)
    asked = [
        Message(role="system", text="Be brief."),
        Message(role="user", text="?", images=[scan]),
    ]
    shown = []
    reply = ask(cloud, request(*asked, tools=TOOLS, fixed=1, temperature=0), shown, stream=stream)
    assert reply.text == "".join(shown) == "Müller is asked."
    assert (len(shown) > 1) == stream == cloud.is_streamed(cloud.requests[0])
    assert [(c.name, c.arguments) for c in reply.calls] == [
        ("Shop.query", c.arguments) for c in calls
    ]
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (300, 100, 12)
    assert found(cloud.requests[0].body, "properties") == [INPUTS["properties"]]
    assert base64.b64encode(scan.content) in cloud.requests[0].sent
    traced = json.dumps(reply.wire, ensure_ascii=False)
    assert "Müller is asked." in traced and "bytes left out" in traced and KEY not in traced

    then = request(QUESTION, reply.as_message(), *map(result_of, reply.calls), tools=TOOLS)
    assert ask(cloud, then, stream=stream).text == "Done."
    assert b"c2lnbmVk" in cloud.requests[1].sent
    assert cloud.requests[1].sent.count(b"3 rows") == 2


def test_failures_are_told_apart_and_retries_are_not_multiplied(cloud):
    elsewhere = Raw("", status=307, headers={"location": f"{cloud.url}/elsewhere"})
    too_long = Failure(400, "Input is too long for requested model.")
    for entry, code, told, tries in [
        (Failure(429), "rate_limited", "Try again", 3),
        (Failure(429, retry_after="90"), "rate_limited", "90 seconds", 1),
        (Failure(503), "model_unavailable", "Try again later", 3),
        (Failure(403, KEY), "model_key", "did not accept its key", 1),
        (Failure(404), "model_unavailable", "`id`", 1),
        (Failure(400, f"No tools for {KEY}."), "model_unavailable", "No tools", 1),
        (too_long, "prompt_too_long", "Shorten", 1),
        (Reply(finish="filter"), "content_filtered", "content filter", 1),
        (Reply(finish="length"), "reply_cut_off", "`max_tokens`", 1),
        (Reply("It was a", cut="drop"), "reply_cut_off", "cut off", 1),
        (Reply("It was a", cut="end"), "reply_cut_off", "cut off", 1),
        (Raw("<html>Sign in, please</html>", "text/html"), "model_unavailable", "not be read", 1),
        (elsewhere, "model_unavailable", cloud.model_id, 1),
    ]:
        cloud.script.clear()
        cloud.requests.clear()
        cloud.will(*[entry] * 9)
        error = failure(cloud)
        assert (error.code, len(cloud.requests), told in error.message) == (code, tries, True), (
            error
        )
    cloud.script.clear()
    cloud.will(
        Raw("<html>Bad Gateway</html>", "text/html", 502), Silence(), Reply("I", cut="stall")
    )
    assert "(HTTP 502" in failure(cloud, retries=0).message
    assert [failure(cloud, timeout=0.3).code for _ in range(2)] == ["model_timeout"] * 2


def test_a_reply_is_capped(cloud, monkeypatch):
    monkeypatch.setattr(recording, "MAX_REPLY_BYTES", 100)
    cloud.will("Yes. " * 100)
    assert "bytes. Ask for less." in failure(cloud).message


def test_azure_takes_the_portals_addresses_and_none_of_openais_settings(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    with AzureServer('{"a": 1}', "Yes.", Failure(400, "Filtered.", "content_filter")) as azure:
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{azure.url}/")
        ask(azure, request(reply_schema=SCHEMA), api_key=None, base_url=None)
        ask(azure, base_url=f"{azure.url}/openai/deployments/x/chat/completions?api-version=1")
        assert failure(azure, base_url=f"{azure.url}/openai/v1/").code == "content_filtered"
    sent = azure.requests[0]
    assert (sent.body["model"], sent.body["store"]) == (azure.model_id, False)
    assert found(sent.body, "schema")[0]["required"] == ["a"]
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert "org-private" not in str(sent.headers)


def signature_due(sent):
    """Signature Version 4, worked out from the request as it arrived."""
    scope, names = re.search(
        r"/(\S+), SignedHeaders=(\S+),", sent.headers["authorization"]
    ).groups()
    lines = "".join(f"{name}:{sent.headers[name]}\n" for name in names.split(";"))
    canonical = ["POST", quote(sent.path), "", lines, names, hashlib.sha256(sent.sent).hexdigest()]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    key = f"AWS4{SECRET}".encode()
    for part in [
        *scope.split("/"),
        f"AWS4-HMAC-SHA256\n{sent.headers['x-amz-date']}\n{scope}\n{digest}",
    ]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def test_bedrock_takes_a_key_or_signs_with_aws_credentials(bedrock, monkeypatch):
    bedrock.will("One.", "Two.")
    ask(bedrock)
    ask(
        bedrock, api_key=None, id=f"arn:aws:bedrock:eu-west-1:000000000000:inference-profile/{NOVA}"
    )
    keyed, signed = bedrock.requests
    assert keyed.headers["authorization"] == f"Bearer {KEY}"
    assert "/eu-west-1/bedrock/aws4_request" in signed.headers["authorization"]
    assert signed.headers["authorization"].endswith(f"Signature={signature_due(signed)}")
    for region in (None, "EU (Ireland)"):
        assert "`region`" in failure(bedrock, region=region).message
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert failure(bedrock, api_key=None).code == "model_key"
    monkeypatch.setenv("AWS_CA_BUNDLE", "missing.pem")
    assert "AWS_CA_BUNDLE names" in failure(bedrock).message
    assert len(bedrock.requests) == 2


def test_bedrock_gets_a_schema_and_a_history_in_forms_that_the_model_takes(bedrock):
    throttled = bedrock.framed({"throttlingException": {"message": "Slow down."}})
    bedrock.will('{"a": 1}', '{"a": 2}', Reply(calls=[Call("Shop_query")]), "Yes.")
    assert ask(bedrock, request(reply_schema=SCHEMA)).text == '{"a": 1}'
    assert ask(bedrock, request(reply_schema=SCHEMA), id=NOVA).text == '{"a": 2}'
    reply = ask(bedrock, request(tools=TOOLS))
    ask(bedrock, request(QUESTION, reply.as_message(), result_of(reply.calls[0])))
    enforced, prompted, _, toolless = (each.body for each in bedrock.requests)
    assert json.loads(found(enforced["outputConfig"], "schema")[0])["required"] == ["a"]
    assert "outputConfig" not in prompted and '"required"' in prompted["system"][0]["text"]
    assert found(toolless, "toolUse") == [] and "3 rows" in str(toolless)
    bedrock.will(Raw(throttled, bedrock.stream_type))
    assert failure(bedrock, retries=0).code == "rate_limited"


def vectors(sent):
    given = sent.json
    if "inputText" in given:
        return {"embedding": [len(given["inputText"]), 1.0], "inputTextTokenCount": 1}
    rows = [[len(text), 1.0] for text in given.get("texts") or given["input"]]
    data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
    return {"embeddings": rows} if "texts" in given else {"data": data[::-1], "model": "any"}


@pytest.mark.parametrize(
    ("provider", "id", "requests"),
    [
        ("azure", "office-vectors", 1),
        ("bedrock", "amazon.titan-embed-text-v2:0", 7),
        ("bedrock", "cohere.embed-v4:0", 1),
    ],
)
def test_embeddings_go_through_the_companys_proxy(provider, id, requests, tmp_path, monkeypatch):
    network.leave_the_real_network(monkeypatch)
    authority = network.Authority(tmp_path)
    with network.Service(vectors, authority.server_context()) as service, network.Proxy() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority.file))
        keys = {"id": id, "base_url": service.url, "api_key": KEY, "region": "eu-west-1"}
        model = Model(kind="model", name="Vectors", provider=provider, **keys)
        made = HostedEmbedder(model).embed(["x" * length for length in range(1, 8)])
    assert [round(x / y) for x, y in made] == [1, 2, 3, 4, 5, 6, 7]
    assert len(service.seen) == len(proxy.seen) == requests


def test_check_names_what_is_missing_and_contacts_nothing(office, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It connected."))
    for keys, told in [
        ("provider: bedrock", "needs `id`"),
        ("provider: bedrock, id: '${env:MODEL:-any}'", "set DESKHAND_MODEL"),
        ("provider: azure, id: chat", "AZURE_OPENAI_ENDPOINT"),
        ("provider: openai, region: eu-west-1", "Only a bedrock model"),
        ("provider: bedrock, id: any, region: '${env:DESKHAND_UNSET}'", "DESKHAND_UNSET"),
    ]:
        (problem,) = office.write(f"{{kind: model, name: cloud, {keys}}}").problems()
        assert told in problem
