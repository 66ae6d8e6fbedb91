"""A loopback server with Bedrock's formats. Both directions are held to the AWS SDK's own model."""

import json
import struct
import zlib
from functools import cache

import botocore.session
from botocore.validate import validate_parameters

from tests.llm.hosted.servers import Server, pieces

SECRET = "dummy-secret-0123456789abcdefghij"
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "AKIADUMMYLOOPBACK000", "AWS_SECRET_ACCESS_KEY": SECRET}
_ERRORS = {
    400: "ValidationException",
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    500: "InternalServerException",
    503: "ServiceUnavailableException",
}


def keep_aws_on_loopback(monkeypatch, environment):
    """No client then reads this machine's files, or looks for a metadata address."""
    for name in [each for each in environment if each.startswith(("AWS_", "AZURE_"))]:
        monkeypatch.delenv(name)
    files = ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG")
    settings = CREDENTIALS | dict.fromkeys(files, "none") | {"AWS_EC2_METADATA_DISABLED": "true"}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)


@cache
def _service():
    return botocore.session.Session().get_service_model("bedrock-runtime")


def _valid(value, shape):
    validate_parameters(value, _service().shape_for(shape))
    return value


class BedrockServer(Server):
    """Converse."""

    provider = "bedrock"
    model_id = "us.anthropic.claude-sonnet-4-6"
    route = "/model/[^/]+/converse(-stream)?"
    stream_type = "application/vnd.amazon.eventstream"

    def model(self, **settings):
        return super().model(**{"region": "eu-west-1"} | settings)

    def is_streamed(self, request):
        return request.path.endswith("-stream")

    def framed(self, event):
        ((name, fields),) = _valid(event, "ConverseStreamOutput").items()
        sort = "exception" if name.endswith("Exception") else "event"
        about = {":message-type": sort, f":{sort}-type": name, ":content-type": "application/json"}
        headers = b"".join(
            struct.pack(f"!B{len(k)}sBH{len(v)}s", len(k), k.encode(), 7, len(v), v.encode())
            for k, v in about.items()
        )
        payload = json.dumps(fields | {"p": "abcdefgh"[: len(str(fields)) % 8]}).encode()
        lengths = struct.pack("!II", len(headers) + len(payload) + 16, len(headers))
        message = lengths + struct.pack("!I", zlib.crc32(lengths)) + headers + payload
        return message + struct.pack("!I", zlib.crc32(message))

    def error(self, failure):
        return {"message": failure.message}

    def error_headers(self, failure):
        return {"x-amzn-errortype": failure.code or _ERRORS[failure.status]}

    def whole(self, reply):
        thought = {"reasoningText": {"text": reply.thinking, "signature": reply.signature}}
        content = [{"reasoningContent": thought}] * bool(reply.signature)
        content += [{"text": reply.text}] * bool(reply.text)
        for index, call in enumerate(reply.calls):
            content.append(
                {"toolUse": self._use(reply, index) | {"input": json.loads(call.arguments)}}
            )
        output = {"message": {"role": "assistant", "content": content}}
        whole = {"output": output, **self._stop(reply), **self._counts(reply)}
        return _valid(whole, "ConverseResponse")

    def opening(self, reply):
        yield {"messageStart": {"role": "assistant"}}
        for index, (start, deltas) in enumerate(self._blocks(reply)):
            place = {"contentBlockIndex": index}
            yield from [{"contentBlockStart": place | {"start": start}}] if start else ()
            yield from ({"contentBlockDelta": place | {"delta": each}} for each in deltas)
            yield {"contentBlockStop": place}

    def closing(self, reply):
        return [{"messageStop": self._stop(reply)}, {"metadata": self._counts(reply)}]

    def _blocks(self, reply):
        if reply.signature:
            parts = [*({"text": p} for p in pieces(reply.thinking)), {"signature": reply.signature}]
            yield None, [{"reasoningContent": each} for each in parts]
        if reply.text:
            yield None, [{"text": each} for each in pieces(reply.text)]
        for index, call in enumerate(reply.calls):
            deltas = [{"toolUse": {"input": each}} for each in pieces(call.arguments)]
            yield {"toolUse": self._use(reply, index)}, deltas

    def _use(self, reply, index):
        return {"toolUseId": self.call_id(reply, index), "name": reply.calls[index].name}

    def _stop(self, reply):
        stop = "tool_use" if reply.calls else "end_turn"
        reasons = {"stop": stop, "length": "max_tokens", "filter": "guardrail_intervened"}
        return {"stopReason": reasons[reply.finish]}

    def _counts(self, reply):
        prompt, cached, output = reply.usage
        usage = {"inputTokens": prompt - cached, "cacheReadInputTokens": cached}
        usage |= {"outputTokens": output, "totalTokens": prompt + output}
        return {"usage": usage, "metrics": {"latencyMs": 1}}
