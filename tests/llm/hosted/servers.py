"""Loopback servers that speak each provider's wire format, from a script.

    with CompatibleServer(Reply(calls=[Call("Shop_query", '{"sql": "..."}')]), "Done.") as server:
        ...  # point a model at server.url, or take server.model()
        assert server.requests[0].body["tools"]

A script's entry is text, a Reply, a Failure, a Raw, a Silence, or a function from the Request to
one of those. Each request takes the next entry.
"""

import base64
import json
import re
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from deskhand.llm.model import Model

KEY = "sk-loopback-0123456789abcdef"


@dataclass
class Call:
    name: str
    arguments: str = "{}"
    id: str | None = None


@dataclass
class Reply:
    text: str = ""
    calls: Sequence[Call] = ()
    thinking: str = ""
    signature: str = ""
    """Base64, as Gemini requires."""
    finish: str = "stop"
    """`stop`, `length` or `filter`."""
    usage: tuple[int, int, int] | None = (30, 10, 5)
    """Tokens: the whole prompt, its cached part, and the reply."""
    cut: str | None = None
    """A stream stops before its finish marker: it may `end` cleanly, `drop` or `stall`."""
    plain: bool = False
    """One JSON body, even where a stream was asked for."""


@dataclass
class Failure:
    status: int
    message: str = "Something went wrong."
    code: str | None = None
    retry_after: str | None = "0"


@dataclass
class Raw:
    body: str | bytes
    content_type: str = "application/json"
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Silence:
    """No response: the server waits until it is stopped, or hangs up at once."""

    hang_up: bool = False


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    sent: bytes


def signature(text):
    return base64.b64encode(text.encode()).decode()


def events(*payloads):
    """A stream of exactly these events."""
    return Raw("".join(map(_event, payloads)), "text/event-stream")


def _event(payload):
    if isinstance(payload, str):
        return f"data: {payload}\n\n"
    name = f"event: {payload['type']}\n" if "type" in payload else ""
    return f"{name}data: {json.dumps(payload, ensure_ascii=False)}\n\n"


def pieces(text):
    return re.findall(r".{1,6}", text, re.DOTALL)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.close_connection = True
        sent = self.rfile.read(int(self.headers["content-length"]))
        headers = {k.lower(): v for k, v in self.headers.items()}
        request = Request(self.path, headers, json.loads(sent), sent)
        with suppress(ConnectionError):
            self._answer(self.server.owner, request)

    def _answer(self, owner, request):
        entry = owner.take(request)
        if isinstance(entry, Silence):
            owner.stopped.wait(0 if entry.hang_up else None)
        elif isinstance(entry, Failure):
            headers = {"retry-after": entry.retry_after} if entry.retry_after else {}
            headers |= owner.error_headers(entry)
            self._send(Raw(json.dumps(owner.error(entry)), status=entry.status, headers=headers))
        elif isinstance(entry, Raw):
            self._send(entry)
        elif owner.is_streamed(request) and not entry.plain:
            self._stream(owner, entry)
        else:
            self._send(Raw(json.dumps(owner.whole(entry))))

    def _send(self, raw):
        body = raw.body.encode() if isinstance(raw.body, str) else raw.body
        headers = {"content-type": raw.content_type, "content-length": len(body), **raw.headers}
        self._begin(raw.status, headers)
        self.wfile.write(body)

    def _stream(self, owner, reply):
        self._begin(200, {"content-type": owner.stream_type, "transfer-encoding": "chunked"})
        for payload in [*owner.opening(reply), *([] if reply.cut else owner.closing(reply))]:
            data = owner.framed(payload)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if reply.cut == "stall":
            owner.stopped.wait()
        elif reply.cut != "drop":
            self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in {"connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class _Listener(ThreadingHTTPServer):
    request_queue_size = 64


class Server:
    """A subclass gives its format: `whole`, a stream's `opening` and `closing`, and `error`."""

    provider = ""
    model_id = ""
    prefix = ""
    route = ""
    stream_type = "text/event-stream"

    def __init__(self, *script):
        self.script = deque(script)
        self.requests = []
        self.stopped = threading.Event()
        self._listener = _Listener(("127.0.0.1", 0), _Handler)
        self._listener.owner = self
        self.url = f"http://127.0.0.1:{self._listener.server_port}{self.prefix}"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._listener.shutdown()
        self._listener.server_close()

    def will(self, *entries):
        self.script.extend(entries)

    def model(self, **settings):
        usual = {"name": "Loopback", "id": self.model_id, "base_url": self.url, "api_key": KEY}
        return Model(kind="model", provider=self.provider, **usual | settings)

    def take(self, request):
        self.requests.append(request)
        if not re.fullmatch(self.route, request.path):
            return Failure(404, f"No route {request.path}.")
        entry = self.script.popleft() if self.script else Failure(400, "The script has run out.")
        entry = entry(request) if callable(entry) else entry
        return Reply(entry) if isinstance(entry, str) else entry

    def is_streamed(self, request):
        return bool(request.body.get("stream"))

    def error(self, failure):
        kind = "server_error" if failure.status >= 500 else "invalid_request_error"
        return {"error": {"message": failure.message, "type": kind, "code": failure.code}}

    def error_headers(self, failure):
        return {}

    def framed(self, event):
        return _event(event).encode()

    def call_id(self, reply, index):
        return reply.calls[index].id or f"call_{len(self.requests)}_{index}"


class CompatibleServer(Server):
    """Chat Completions."""

    provider = "openai-compatible"
    model_id = "local-model"
    prefix = "/v1"
    route = "/v1/chat/completions"

    def whole(self, reply):
        message = {"role": "assistant", "content": reply.text or None}
        if reply.thinking:
            message["reasoning_content"] = reply.thinking
        if reply.calls:
            message["tool_calls"] = [
                self._call(reply, index, call.arguments) for index, call in enumerate(reply.calls)
            ]
        choice = {"index": 0, "message": message, "finish_reason": self._finish(reply)}
        return self._envelope("chat.completion", [choice]) | self._usage(reply)

    def opening(self, reply):
        yield self.chunk({"role": "assistant", "content": ""})
        yield from (self.chunk({"reasoning_content": each}) for each in pieces(reply.thinking))
        yield from (self.chunk({"content": each}) for each in pieces(reply.text))
        for index, call in enumerate(reply.calls):
            yield self.chunk({"tool_calls": [{"index": index, **self._call(reply, index, "")}]})
            for each in pieces(call.arguments):
                yield self.chunk(
                    {"tool_calls": [{"index": index, "function": {"arguments": each}}]}
                )

    def closing(self, reply):
        yield self.chunk({}, self._finish(reply))
        if reply.usage:
            yield self._envelope("chat.completion.chunk", []) | self._usage(reply)
        yield "[DONE]"

    def chunk(self, delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return self._envelope("chat.completion.chunk", [choice])

    def _envelope(self, kind, choices):
        about = {"id": "chatcmpl-1", "created": 1_790_000_000, "model": self.model_id}
        return {**about, "object": kind, "choices": choices}

    def _call(self, reply, index, arguments):
        function = {"name": reply.calls[index].name, "arguments": arguments}
        call = {"id": self.call_id(reply, index), "type": "function", "function": function}
        if reply.signature and index == 0:
            call["extra_content"] = {"google": {"thought_signature": reply.signature}}
        return call

    def _finish(self, reply):
        stop = "tool_calls" if reply.calls else "stop"
        return {"stop": stop, "length": "length", "filter": "content_filter"}[reply.finish]

    def _usage(self, reply):
        if not reply.usage:
            return {}
        prompt, cached, output = reply.usage
        counts = {"prompt_tokens": prompt, "completion_tokens": output}
        details = {"prompt_tokens_details": {"cached_tokens": cached}}
        return {"usage": {**counts, "total_tokens": prompt + output, **details}}


class OpenAIServer(Server):
    """The Responses API."""

    provider = "openai"
    model_id = "gpt-6.1-sol"
    prefix = "/v1"
    route = "/v1/responses"

    def whole(self, reply):
        reason = {"length": "max_output_tokens", "filter": "content_filter"}.get(reply.finish)
        prompt, cached, output = reply.usage
        return self._response("incomplete" if reason else "completed") | {
            "incomplete_details": {"reason": reason} if reason else None,
            "output": list(self._items(reply)),
            "usage": {
                "input_tokens": prompt,
                "input_tokens_details": {"cached_tokens": cached},
                "output_tokens": output,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": prompt + output,
            },
        }

    def opening(self, reply):
        yield {"type": "response.created", "response": self._response("in_progress")}
        for index, item in enumerate(self._items(reply)):
            empty = {"summary": [], "content": [], "arguments": "", "encrypted_content": None}
            begun = item | {key: empty[key] for key in empty.keys() & item.keys()}
            yield {"type": "response.output_item.added", "output_index": index, "item": begun}
            for delta in self._deltas(item):
                yield {**delta, "item_id": item["id"], "output_index": index}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}

    def closing(self, reply):
        response = self.whole(reply)
        yield {"type": f"response.{response['status']}", "response": response}

    def _response(self, status):
        about = {"id": "resp_1", "object": "response", "created_at": 1_790_000_000}
        return {**about, "model": self.model_id, "status": status, "output": [], "store": False}

    def _items(self, reply):
        if reply.signature:
            summary = [{"type": "summary_text", "text": reply.thinking}]
            secret = {"encrypted_content": reply.signature}
            yield {"type": "reasoning", "id": "rs_1", "summary": summary, **secret}
        if reply.text:
            content = [{"type": "output_text", "text": reply.text, "annotations": []}]
            yield {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
        for index, call in enumerate(reply.calls):
            ids = {"id": f"fc_{index}", "call_id": self.call_id(reply, index)}
            yield {"type": "function_call", **ids, "name": call.name, "arguments": call.arguments}

    def _deltas(self, item):
        if item["type"] == "reasoning":
            kind, text, place = (
                "reasoning_summary_text",
                item["summary"][0]["text"],
                "summary_index",
            )
        elif item["type"] == "message":
            kind, text, place = "output_text", item["content"][0]["text"], "content_index"
        else:
            kind, text, place = "function_call_arguments", item["arguments"], None
        for each in pieces(text):
            yield {"type": f"response.{kind}.delta", "delta": each} | ({place: 0} if place else {})


class AzureServer(OpenAIServer):
    provider = "azure"
    prefix = ""
    route = "/openai/v1/responses"


class AnthropicServer(Server):
    """The Messages API."""

    provider = "anthropic"
    model_id = "claude-sonnet-5-5"
    route = r"/v1/messages(\?beta=true)?"

    def whole(self, reply):
        content = list(self._blocks(reply))
        for block in content:
            if "input" in block:
                block["input"] = json.loads(block["input"] or "{}")
        return self._message(reply) | {"content": content, "stop_reason": self._finish(reply)}

    def opening(self, reply):
        message = self._message(reply)
        message["usage"]["output_tokens"] = 1
        yield {"type": "message_start", "message": message}
        yield {"type": "ping"}
        for index, block in enumerate(self._blocks(reply)):
            empty = {"thinking": "", "signature": "", "text": "", "input": {}}
            begun = block | {key: empty[key] for key in empty.keys() & block.keys()}
            yield {"type": "content_block_start", "index": index, "content_block": begun}
            for delta in self._deltas(block):
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}

    def closing(self, reply):
        delta = {"stop_reason": self._finish(reply), "stop_sequence": None}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": reply.usage[2]}}
        yield {"type": "message_stop"}

    def error(self, failure):
        kinds = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
        other = "api_error" if failure.status >= 500 else "invalid_request_error"
        error = {"type": kinds.get(failure.status, other), "message": failure.message}
        return {"type": "error", "error": error}

    def _message(self, reply):
        prompt, cached, output = reply.usage
        usage = {"input_tokens": prompt - cached, "cache_read_input_tokens": cached}
        about = {"id": "msg_1", "type": "message", "role": "assistant", "model": self.model_id}
        return {**about, "content": [], "usage": {**usage, "output_tokens": output}}

    def _blocks(self, reply):
        if reply.signature:
            yield {"type": "thinking", "thinking": reply.thinking, "signature": reply.signature}
        if reply.text:
            yield {"type": "text", "text": reply.text}
        for index, call in enumerate(reply.calls):
            use = {"type": "tool_use", "id": self.call_id(reply, index)}
            yield {**use, "name": call.name, "input": call.arguments}

    def _deltas(self, block):
        for kind in ("thinking", "text"):
            yield from ({"type": f"{kind}_delta", kind: p} for p in pieces(block.get(kind, "")))
        for each in pieces(block.get("input", "")):
            yield {"type": "input_json_delta", "partial_json": each}
        if "signature" in block:
            yield {"type": "signature_delta", "signature": block["signature"]}

    def _finish(self, reply):
        stop = "tool_use" if reply.calls else "end_turn"
        return {"stop": stop, "length": "max_tokens", "filter": "refusal"}[reply.finish]


class GoogleServer(Server):
    """The Gemini API."""

    provider = "google"
    model_id = "gemini-3.8-flash"
    route = r"/v1beta/models/[\w.-]+:(generateContent|streamGenerateContent\?alt=sse)"

    def is_streamed(self, request):
        return "streamGenerateContent" in request.path

    def whole(self, reply):
        return self._finished(reply, list(self._parts(reply, lambda text: filter(None, [text]))))

    def opening(self, reply):
        return [self._response([part]) for part in self._parts(reply, pieces)]

    def closing(self, reply):
        return [self._finished(reply, [{"text": ""}])]

    def error(self, failure):
        names = {401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        name = names.get(
            failure.status, "INTERNAL" if failure.status >= 500 else "INVALID_ARGUMENT"
        )
        error = {"code": failure.status, "message": failure.message, "status": name}
        reason = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": failure.code}
        return {"error": error | ({"details": [reason]} if failure.code else {})}

    def _parts(self, reply, split):
        yield from ({"text": each, "thought": True} for each in split(reply.thinking))
        yield from ({"text": each} for each in split(reply.text))
        for index, call in enumerate(reply.calls):
            function = {"name": call.name, "args": json.loads(call.arguments or "{}")}
            signed = {"thoughtSignature": reply.signature} if reply.signature and not index else {}
            yield {"functionCall": function | ({"id": call.id} if call.id else {}), **signed}

    def _response(self, parts):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0}
        return {"candidates": [candidate], "modelVersion": self.model_id, "responseId": "r1"}

    def _finished(self, reply, parts):
        response = self._response(parts)
        reasons = {"stop": "STOP", "length": "MAX_TOKENS", "filter": "SAFETY"}
        response["candidates"][0]["finishReason"] = reasons[reply.finish]
        prompt, cached, output = reply.usage
        response["usageMetadata"] = {
            "promptTokenCount": prompt,
            "cachedContentTokenCount": cached,
            "candidatesTokenCount": output,
            "totalTokenCount": prompt + output,
        }
        return response


SERVERS = (OpenAIServer, AnthropicServer, GoogleServer, CompatibleServer)
