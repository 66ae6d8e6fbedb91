"""LangGraph's side: a model's node and a ToolNode, with its SQLite checkpointer's defaults."""

import tempfile
import uuid
from collections.abc import Iterator
from functools import partial

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, SystemMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from benchmarks.overhead import work


def replies() -> Iterator[AIMessage]:
    while True:
        for item in work.ITEMS:
            yield AIMessage("", tool_calls=[{"id": item, "name": "stock", "args": {"item": item}}])
        yield AIMessage(work.ANSWER)


def agent(checkpointer: SqliteSaver) -> CompiledStateGraph:
    model = GenericFakeChatModel(messages=replies())

    def decide(state: MessagesState) -> dict:
        return {"messages": [model.invoke([SystemMessage(work.PERSONA), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_node(decide).add_node(ToolNode([work.stock]))
    graph.add_edge(START, "decide").add_edge("tools", "decide")
    return graph.add_conditional_edges("decide", tools_condition).compile(checkpointer)


def converse(graph: CompiledStateGraph) -> tuple[str, int]:
    conversation = {"configurable": {"thread_id": uuid.uuid4().hex}}
    said = graph.invoke({"messages": [("user", work.QUESTION)]}, conversation)["messages"]
    return said[-1].content, sum(each.type == "tool" and each.status == "success" for each in said)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        SqliteSaver.from_conn_string(f"{folder}/state.db") as checkpointer,
    ):
        work.serve_rounds(partial(converse, agent(checkpointer)))


if __name__ == "__main__":
    main()
