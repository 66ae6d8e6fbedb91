"""LangGraph's side: the graph of `create_agent`, with a checkpointer and its calls in order."""

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.staff_requests.peers import process

checkpointer = InMemorySaver()
model = ChatOpenAI(
    model="embedded",
    base_url=process.address(),
    api_key="none",
    max_retries=0,
    timeout=process.SECONDS_FOR_A_REPLY,
)


def reply_to(chat: str, message: str, instructions: str, tools: list[dict]) -> str:
    graph = create_agent(
        model, [*map(_tool, tools)], system_prompt=instructions, checkpointer=checkpointer
    )
    settings = {"configurable": {"thread_id": chat}, "max_concurrency": 1}
    return graph.invoke({"messages": [("user", message)]}, settings)["messages"][-1].text


def _tool(spec: dict) -> StructuredTool:
    return StructuredTool(
        name=spec["name"],
        description=spec["description"],
        args_schema=spec["parameters"],
        func=process.tool_named(spec["name"]),
    )


if __name__ == "__main__":
    process.serve(reply_to)
