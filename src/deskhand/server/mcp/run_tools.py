"""The tools for runs that wait. None of them can give an approval."""

from dataclasses import dataclass

import mcp_types

from deskhand.core.types import Input, Inputs, object_schema

WAITING = "deskhand_waiting"
RESULT = "deskhand_result"
ANSWER = "deskhand_answer"
CANCEL = "deskhand_cancel"

_RUN = {"run": Input(description="The `run` of an earlier result.", max=200)}


@dataclass(frozen=True)
class RunTool:
    title: str
    description: str
    inputs: Inputs
    writes: bool = False

    def listed(self, name: str) -> mcp_types.Tool:
        return mcp_types.Tool(
            name=name,
            title=self.title,
            description=self.description,
            input_schema=object_schema(self.inputs),
            annotations=mcp_types.ToolAnnotations(
                read_only_hint=not self.writes, destructive_hint=self.writes
            ),
        )


RUN_TOOLS = {
    WAITING: RunTool(
        "List the waiting runs",
        "Lists the waiting runs that the user began, or may approve, the oldest first. "
        "Where there are more, the result has `next`.",
        {"cursor": Input(required=False, description="The `next` of the list before.", max=200)},
    ),
    RESULT: RunTool(
        "Get a run's result",
        "Gets the result of a run that was waiting. Use this, and do not repeat the first call.",
        _RUN,
    ),
    ANSWER: RunTool(
        "Answer a waiting run",
        "Gives the user's answer to a run that waits for a choice or a question, and carries it "
        "on. With neither `choose` nor `text`, the user is shown a form, if the client has forms. "
        "Only that form can give an approval.",
        _RUN
        | {
            "pause": Input(description="The `id` in that result's `waiting`.", max=200),
            "choose": Input(required=False, description="The `key` of an option, or `none`."),
            "text": Input(required=False, description="The answer to a question."),
        },
        writes=True,
    ),
    CANCEL: RunTool(
        "Cancel a run",
        "Ends a run that the user no longer wants. What it has written already stays.",
        _RUN,
        writes=True,
    ),
}
