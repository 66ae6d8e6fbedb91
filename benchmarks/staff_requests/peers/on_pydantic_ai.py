"""Pydantic AI's side: one `Agent`, with the chat's history and its calls made in order."""

from openai import AsyncOpenAI
from pydantic_ai import Agent, Tool
from pydantic_ai.messages import ModelMessage
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.staff_requests.peers import process

# More than the gateway allows, so that its limit is the only one.
RETRIES = 100
histories: dict[str, list[ModelMessage]] = {}
client = AsyncOpenAI(
    base_url=process.address(), api_key="none", max_retries=0, timeout=process.SECONDS_FOR_A_REPLY
)
model = OpenAIChatModel(
    "embedded",
    provider=OpenAIProvider(openai_client=client),
    profile=OpenAIModelProfile(openai_supports_strict_tool_definition=False),
)


def reply_to(chat: str, message: str, instructions: str, tools: list[dict]) -> str:
    agent = Agent(model, instructions=instructions, tools=[*map(_tool, tools)], retries=RETRIES)
    result = agent.run_sync(message, message_history=histories.get(chat))
    histories[chat] = result.all_messages()
    return result.output


def _tool(spec: dict) -> Tool:
    described = spec["name"], spec["description"], spec["parameters"]
    return Tool.from_schema(process.tool_named(spec["name"]), *described, sequential=True)


if __name__ == "__main__":
    process.serve(reply_to)
