"""Deskhand's side: an agent with a Python action, and the state as it is by default."""

import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.overhead import work
from deskhand import Deskhand
from deskhand.core.environment import STATE_URL
from deskhand.core.values import to_text
from deskhand.llm.messages import ModelReply, ModelRequest, ToolCall

DEFINITIONS = f"""
{{kind: python, name: stock, function: "work:stock", writes: false}}
---
{{kind: agent, name: Warehouse, persona: {work.PERSONA}, tools: stock}}
---
{{kind: role, name: staff, actions: [Warehouse, stock]}}
---
{{kind: user, name: walt, roles: staff}}
"""


class InstantModel:
    """ScriptedModel keeps every request, and so would slow down as the rounds go on."""

    name, decoding, vision = "instant", "native", False

    def __init__(self) -> None:
        self._items = cycle([*work.ITEMS, None])

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        if (item := next(self._items)) is None:
            return ModelReply(text=work.ANSWER, input_tokens=1, output_tokens=1)
        call = ToolCall(id=item, name="stock", arguments=to_text({"item": item}))
        return ModelReply(calls=(call,), input_tokens=1, output_tokens=1)


def converse(desk: Deskhand) -> tuple[str, int]:
    output = desk.ask(work.QUESTION, user="walt", agent="Warehouse").output
    return output["text"], sum(call["status"] == "done" for call in output["calls"])


def main() -> None:
    os.environ.pop(STATE_URL, None)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(work.__file__, folder)
        Path(folder, "warehouse.yaml").write_text(DEFINITIONS)
        with Deskhand.open(folder, model=InstantModel()) as desk:
            work.serve_rounds(partial(converse, desk))


if __name__ == "__main__":
    main()
