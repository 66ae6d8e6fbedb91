"""Which open-ended action a request goes to, and what a model is told for it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from deskhand.agents.asking import missing_inputs
from deskhand.agents.referring import as_one_question, with_the_record_named
from deskhand.agents.request import Request
from deskhand.agents.task import Task
from deskhand.core.action import Action, Guide
from deskhand.core.context import Caller


def query_under_way(task: Task) -> Action | None:
    """A query that failed is written again, and a follow-up on one stays a query."""
    tool = task.failures[-1].tool if task.failures else None
    tool = tool or (task.earlier.tool if task.earlier and not task.request.is_command else None)
    return tool if tool and tool.guide else None


async def closest_query(
    caller: Caller, task: Task, query: Action, menu: Sequence[Action]
) -> tuple[Action, Guide]:
    """Of one definition's queries, the one that takes most from the request and lacks least."""
    others = [t for t in menu if t.guide and t.owner == query.owner and t is not query]
    guided = [(tool, await guide_for(caller, task, tool)) for tool in (query, *others)]
    return max(guided, key=lambda pair: _inputs_met(*pair))


async def guide_for(caller: Caller, task: Task, query: Action) -> Guide:
    """Its `question` stands alone, with what the request leaves to the one before it."""
    assert query.guide is not None
    question = with_the_record_named(task)
    guide = await asyncio.to_thread(query.guide, caller, question)
    if task.earlier and question == task.whole_question:
        before = Request(task.earlier.text, task.request.today)
        if (merged := as_one_question(before, task.request, guide)) != question:
            question, guide = merged, await asyncio.to_thread(query.guide, caller, merged)
    return replace(guide, question=guide.question or question)


def _inputs_met(tool: Action, guide: Guide) -> int:
    return len(guide.given) - len(missing_inputs(tool, guide.given))
