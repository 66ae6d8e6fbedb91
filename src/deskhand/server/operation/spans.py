"""A run's steps as spans, in OpenTelemetry's conventions for generative AI.

Only names from the definitions, counts and codes go in: no input, output or error message.
"""

from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, set_span_in_context

from deskhand.agents.tools import AGENT
from deskhand.core.context import MODEL, Event
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.runs.log import RunRequest

_LONGEST_NAME = 200
_PROVIDERS = {"google": "gcp.gemini", "azure": "azure.ai.openai", "bedrock": "aws.bedrock"}
_TOKENS = {
    "gen_ai.usage.input_tokens": "input_tokens",
    "gen_ai.usage.cache_read.input_tokens": "cached_tokens",
    "gen_ai.usage.output_tokens": "output_tokens",
}


class StepSpans:
    def __init__(self, tracer: Tracer, above: Span, run: RunRequest, workspace: Workspace) -> None:
        self._tracer, self._run, self._workspace = tracer, run, workspace
        self._spans = {"": above}
        self._agents: dict[str, str] = {}
        self.trace = trace_id_of(above)

    def on(self, event: Event) -> None:
        if event.type == "started":
            self._start(event.path, event.data)
        elif event.type == "finished" and (span := self._spans.pop(event.path, None)):
            self._agents.pop(event.path, None)
            _end(span, event.data)

    def end_the_rest(self) -> None:
        """A step that is cancelled tells of no end."""
        for path in reversed([*self._spans][1:]):
            self.on(Event("finished", path, {"kind": None, "status": "cancelled"}))

    def _start(self, path: str, step: Json) -> None:
        if step["kind"] == AGENT:
            self._agents[path] = step["name"]
        name, kind, own = self._described(step)
        attributes = own | {
            "gen_ai.agent.name": self._agents.get(_nearest(path, self._agents)),
            "gen_ai.conversation.id": self._run.conversation,
            "user.name": self._run.user_name,
            "deskhand.run.id": self._run.id,
            "deskhand.step.path": path,
            "deskhand.step.kind": step["kind"],
        }
        parent = set_span_in_context(self._spans[_nearest(path, self._spans)], Context())
        self._spans[path] = span = self._tracer.start_span(name, parent, kind, known(attributes))
        self.trace = self.trace or trace_id_of(span)

    def _described(self, step: Json) -> tuple[str, SpanKind, Json]:
        kind, name = step["kind"], step["name"]
        if kind == MODEL:
            return _chat(name, step["input"])
        if kind == AGENT:
            operation = {"gen_ai.operation.name": "invoke_agent"}
            return f"invoke_agent {name}", SpanKind.INTERNAL, operation
        if (action := self._workspace.actions.get(name)) and action.kind == kind:
            operation = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
            return f"execute_tool {name}", SpanKind.INTERNAL, operation
        return kind, SpanKind.INTERNAL, {}


def known(attributes: Json) -> Json:
    return {name: value for name, value in attributes.items() if value is not None}


def trace_id_of(span: Span) -> str | None:
    context = span.get_span_context()
    return f"{context.trace_id:032x}" if context.is_valid else None


def mark_failed(span: Span, code: str) -> None:
    span.set_attribute("error.type", code)
    span.set_status(StatusCode.ERROR)


def _chat(label: str, request: Json) -> tuple[str, SpanKind, Json]:
    provider, _, model = label.partition(":")
    operation = "chat" if "messages" in request else "generate_content"
    attributes = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": model or provider,
        "gen_ai.request.temperature": request.get("temperature"),
        "gen_ai.output.type": "json" if "reply_schema" in request else None,
    }
    kind = SpanKind.INTERNAL if provider == "embedded" else SpanKind.CLIENT
    return f"{operation} {model or provider}", kind, attributes


def _end(span: Span, step: Json) -> None:
    span.set_attribute("deskhand.step.status", step["status"])
    if step["status"] == "failed":
        mark_failed(span, step["error"]["code"])
    elif step["status"] == "done" and step["kind"] == MODEL:
        span.set_attributes({name: step["output"][key] for name, key in _TOKENS.items()})
        span.set_attribute("gen_ai.response.model", step["output"]["model"][:_LONGEST_NAME])
    span.end()


def _nearest(path: str, among: Json) -> str:
    """The step itself, or the one that holds it. Some steps between them tell of no events."""
    while path and path not in among:
        path = path.rpartition(".")[0]
    return path
