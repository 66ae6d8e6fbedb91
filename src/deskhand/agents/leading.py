"""Picks the child for a request, by what each knows of its words, and else with the model."""

import asyncio
from collections.abc import Sequence

from deskhand.agents.children import IDLE, Child, Children
from deskhand.agents.narrowing import likely_tools, not_yet_tried
from deskhand.agents.picking import Choice, pick
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.agents.unnamed import asking_for_the_record, may_leave_it_unnamed
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.words import stems
from deskhand.llm.models import Asker


async def child_for(caller: Caller, agent: AgentSetup, model: Asker, task: Task) -> Choice | None:
    """None where the request is for none of them."""
    likely, request = likely_tools(agent, task), task.request
    family = Children(caller, request)
    if request.may_end_in_an_order and not request.is_command:
        likely = await asyncio.to_thread(_able_to_write, family, likely) or likely
    if request.is_command and not task.earlier and "?" not in request.text:
        able = await asyncio.to_thread(_able_to_write, family, not_yet_tried(agent, task))
        likely = [each for each in likely if each in able] or able or likely
    likely = await asyncio.to_thread(_with_those_better_placed, family, agent, task, likely)
    if len(likely) == 1 and not task.passed_back:
        return Choice(likely[0], {})
    children = [await asyncio.to_thread(family.knowing, each) for each in likely]
    if task.passed_back:
        # A second child is worth the wait only where it knows something of the request.
        children = [each for each in children if _may_help(each, request)]
    if not children:
        return None
    if best := _far_ahead(children, task):
        return Choice(best, {})
    # Any question may be for documents. What is no question is for a child that has words for it.
    offered = [each for each in children if each.own and not request.is_question] or children
    choice = await pick(model, agent, task, [each.action for each in offered])
    child = choice.tool if choice else _knowing_half(children, request)
    holders = [each.action for each in children if each.names and request.asks_to_see]
    if child is None and holders[1:]:
        return await pick(model, agent, task, holders, must=True)
    return next((Choice(each, {}) for each in (child, *holders) if each), None)


def _with_those_better_placed(
    family: Children, agent: AgentSetup, task: Task, likely: list[Action]
) -> list[Action]:
    """Those who would ask for a record that is left unnamed. And where a word leads only to
    documents, although nothing is asked, those who know that word and a name beside it."""
    only_names = task.request.names and not task.request.is_question
    if not (only_names or may_leave_it_unnamed(task)):
        return likely
    beneath = [(each, family.tools_of(each)) for each in likely]
    reached = [tool for _, tools in beneath for tool in tools]
    if asking := {tool.name for tool in asking_for_the_record(reached, task)}:
        return [child for child, tools in beneath if asking & {tool.name for tool in tools}]
    if not (only_names and _are_documents(reached)):
        return likely
    unlikely = [each for each in not_yet_tried(agent, task) if each not in likely]
    others = [family.knowing(each) for each in unlikely]
    return [each.action for each in others if each.own and each.names] or likely


def _are_documents(tools: Sequence[Action]) -> bool:
    return bool(tools) and all(each.answers_in_words for each in tools)


def _may_help(child: Child, request: Request) -> bool:
    if request.is_command:
        return bool(child.own)
    return bool(child.words or (child.names and request.asks_to_see))


def _able_to_write(family: Children, children: Sequence[Action]) -> list[Action]:
    """Of one whose tools are unknown, as another system's are, it is assumed."""
    beneath = [(child, family.tools_of(child)) for child in children]
    return [child for child, tools in beneath if not tools or any(each.writes for each in tools)]


def _far_ahead(children: Sequence[Child], task: Task) -> Action | None:
    """Where nothing else has made it likely, it must know every word but the names."""
    request, best = task.request, max(children, key=lambda each: len(each.words))
    is_ahead = best.words and all(each is best or each.words < best.words for each in children)
    is_described = any(request.subject & stems(each.action.description) for each in children)
    knows_all = request.subject - IDLE - request.names <= best.words
    return best.action if is_ahead and (is_described or knows_all or task.passed_back) else None


def _knowing_half(children: Sequence[Child], request: Request) -> Action | None:
    """For a request that the model turns down, although half of its words are a child's."""
    best = max(children, key=lambda each: (len(each.words | each.names), each.can_query))
    is_enough = 2 * len(best.words | best.names) >= len(request.subject - IDLE)
    return best.action if best.words and is_enough else None
