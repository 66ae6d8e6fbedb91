"""Rules out the actions that a request cannot mean, before a model is asked."""

from deskhand.agents.menu import on_the_menu
from deskhand.agents.reading import known_words
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task
from deskhand.agents.tools import AGENT, TEXT
from deskhand.core.action import Action
from deskhand.core.words import stems


def likely_tools(agent: AgentSetup, task: Task) -> list[Action]:
    menu = [tool for tool in on_the_menu(agent) if tool.name not in task.passed_back]
    if task.passed_back:
        # A second child is worth the wait only where it knows something of the request.
        menu = [tool for tool in menu if task.request.subject & known_words(tool)]
    if (
        task.earlier
        and task.earlier.tool in menu
        and task.earlier.tool.kind == AGENT
        and (task.request.withdraws or not task.request.is_command)
    ):
        return [task.earlier.tool]
    if task.spoken_of and task.spoken_of.tool.kind == AGENT and task.spoken_of.tool in menu:
        likely = _with_a_word_of_their_own(menu, task.request)
        if stays_with(task.spoken_of.tool, agent, task.request) and not task.request.names:
            return list({each.name: each for each in (task.spoken_of.tool, *likely)}.values())
    if agent.only_leads:
        return _with_a_word_of_their_own(menu, task.request) or menu
    return [tool for tool in menu if tool.kind == AGENT or _suits(tool, task.request)]


def stays_with(child: Action, agent: AgentSetup, part: Request) -> bool:
    """Whether the next part of a message goes to the child that has the one before it."""
    if part.follows_up or part.refers_back or part.subject - part.names <= known_words(child):
        return True
    menu = on_the_menu(agent)
    knowing = [each for each in menu if part.subject - part.names <= known_words(each)]
    others = _with_a_word_of_their_own(menu, part) or knowing
    return not others or child in others


def _suits(tool: Action, request: Request) -> bool:
    """A question is no reason to write, and an order to change something is not met by a list."""
    if tool.answers_in_words or tool.kind == TEXT:
        return True
    if not tool.writes:
        return not request.is_command
    taught_as_a_question = any(Request(e.ask, request.today).is_question for e in tool.examples)
    return not request.is_question or tool.may_answer or taught_as_a_question


def _with_a_word_of_their_own(agents: list[Action], request: Request) -> list[Action]:
    """The agents described by a word of the request, and any that alone knows another of them."""
    described = [each for each in agents if request.subject & stems(each.description)]
    if not described:
        return []
    accounted_for = {word for each in described for word in known_words(each)}
    rest = request.subject - accounted_for
    return [each for each in agents if each in described or rest & known_words(each)]
