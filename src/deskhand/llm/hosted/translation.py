"""One request in pydantic-ai's terms, and its response in ours."""

import itertools
import json
from dataclasses import replace
from typing import Any

from pydantic_ai import messages as library
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputMode, OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from deskhand.core.values import Json
from deskhand.llm.hosted import opaque
from deskhand.llm.hosted.call_ids import CallIds
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.input_names import InputNames
from deskhand.llm.hosted.reply_format import ReplyFormat
from deskhand.llm.hosted.tool_names import ToolNames
from deskhand.llm.messages import Message, ModelReply, ModelRequest, ToolCall, ToolSpec


class Translation:
    def __init__(self, request: ModelRequest, dialect: Dialect, model: LibraryModel) -> None:
        self._request = request
        self._dialect = dialect
        self._system = model.system
        self._enforces_schemas = bool(model.profile.get("supports_json_schema_output"))
        self._names = ToolNames(tool.name for tool in request.tools)
        restricted = request.tools if dialect.restricts_input_names else ()
        self._inputs = {tool.name: InputNames(tool.parameters) for tool in restricted}
        self._ids = CallIds(dialect.call_ids)
        self._instructions = list(
            itertools.takewhile(lambda message: message.role == "system", request.messages)
        )
        needs_plain_root = dialect.needs_plain_root and self._enforces_schemas
        self.format = ReplyFormat(request.reply_schema, needs_plain_root)

    def parameters(self) -> ModelRequestParameters:
        parameters = ModelRequestParameters(
            function_tools=[self._tool(tool) for tool in self._request.tools],
            instruction_parts=[
                library.InstructionPart(message.text, dynamic=index >= self._request.fixed)
                for index, message in enumerate(self._instructions)
                if message.text
            ],
        )
        if self.format.schema is None:
            return parameters
        output = OutputObjectDefinition(self.format.schema, name="reply")
        mode: OutputMode = "native" if self._enforces_schemas else "prompted"
        return replace(parameters, output_mode=mode, output_object=output)

    def _inputs_of(self, tool: str) -> InputNames:
        return self._inputs.get(tool) or InputNames({})

    def _tool(self, tool: ToolSpec) -> ToolDefinition:
        schema = self._inputs_of(tool.name).schema(tool.parameters)
        return ToolDefinition(
            name=self._names.adapted(tool.name),
            description=tool.description,
            parameters_json_schema={"type": "object", **schema},
            # Strict mode would make every optional input required.
            strict=False,
        )

    def history(self) -> list[library.ModelMessage]:
        history: list[library.ModelMessage] = []
        cache_point = self._cache_point()
        for index, message in enumerate(self._request.messages):
            if message.role == "assistant":
                if message.text or message.calls:
                    history.append(self._turn(message))
            elif index >= len(self._instructions):
                _append(history, self._part(message, ends_cache=index == cache_point))
        return history

    def _cache_point(self) -> int | None:
        """The last fixed message that can carry the mark, which only a user's can."""
        fixed = self._request.messages[: self._request.fixed] if self._dialect.marks_cache else ()
        users = (index for index, each in enumerate(fixed) if each.role == "user" and each.text)
        return max(users, default=None)

    def _part(self, message: Message, ends_cache: bool) -> library.ModelRequestPart:
        """A system message after the first turn goes as a user's: few models take it in place."""
        if call := message.answers:
            name = self._names.adapted(call.name)
            return library.ToolReturnPart(name, message.text, self._ids.for_result(call.id))
        content: list[library.UserContent] = [message.text]
        for image in message.images:
            binary = library.BinaryContent(image.content, media_type=image.media_type)
            content += [f"{image.label}:", binary]
        content += [library.CachePoint()] if ends_cache else []
        return library.UserPromptPart(content if len(content) > 1 else message.text)

    def _turn(self, message: Message) -> library.ModelResponse:
        endpoint = self._dialect.endpoint
        entries = opaque.entries_for(endpoint.name, message.opaque)
        calls = [(call.id, self._call_part(call)) for call in message.calls]
        return library.ModelResponse(
            opaque.restore(entries, message.text, calls),
            model_name=endpoint.id if entries else None,
            provider_name=self._system if entries else None,
        )

    def _call_part(self, call: ToolCall) -> library.ToolCallPart:
        name = self._names.adapted(call.name)
        arguments = self._inputs_of(call.name).adapted(_sendable(call.arguments))
        return library.ToolCallPart(name, arguments, self._ids.for_call(call.id))

    def reply(self, response: library.ModelResponse, wire: Json) -> ModelReply:
        parts = [self._with_own_id(part) for part in response.parts]
        text = "".join(part.content for part in parts if isinstance(part, library.TextPart))
        thoughts = (part.content for part in parts if isinstance(part, library.ThinkingPart))
        return ModelReply(
            text=self.format.unwrapped(text),
            calls=tuple(
                self._call(each) for each in parts if isinstance(each, library.ToolCallPart)
            ),
            opaque=opaque.pack(self._dialect.endpoint.name, parts),
            reasoning="\n".join(thoughts).strip() or None,
            model=response.model_name or self._dialect.endpoint.id,
            input_tokens=response.usage.input_tokens,
            cached_tokens=response.usage.cache_read_tokens,
            output_tokens=response.usage.output_tokens,
            wire=wire,
        )

    def _with_own_id(self, part: library.ModelResponsePart) -> library.ModelResponsePart:
        if isinstance(part, library.ToolCallPart):
            return replace(part, tool_call_id=self._ids.for_reply(part.tool_call_id))
        return part

    def _call(self, part: library.ToolCallPart) -> ToolCall:
        written = part.args
        if isinstance(written, dict):
            written = json.dumps(written, ensure_ascii=False)
        name = self._names.original(part.tool_name)
        arguments = self._inputs_of(name).restored(written or "")
        return ToolCall(id=part.tool_call_id, name=name, arguments=arguments)


def _append(history: list[library.ModelMessage], part: library.ModelRequestPart) -> None:
    """Providers want the results of one turn's calls in one message."""
    if history and isinstance(last := history[-1], library.ModelRequest):
        last.parts = [*last.parts, part]
    else:
        history.append(library.ModelRequest([part]))


def _sendable(arguments: str) -> dict[str, Any]:
    """Providers refuse a history whose arguments are not a strictly valid JSON object."""
    try:
        parsed = json.loads(arguments)
        json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}
