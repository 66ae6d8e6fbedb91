"""Rules out the actions that a request cannot mean, before a model is asked."""

from deskhand.agents.consent import is_ruled_out_by
from deskhand.agents.menu import on_the_menu
from deskhand.agents.reading import known_words
from deskhand.agents.referring import is_personal, records_of, speaks_of_one_record
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.task import Task, is_all_strange
from deskhand.agents.tools import AGENT, TEXT, option_words
from deskhand.agents.unnamed import asking_for_the_record
from deskhand.core.action import Action
from deskhand.core.words import stems


def not_yet_tried(agent: AgentSetup, task: Task) -> list[Action]:
    return [each for each in on_the_menu(agent) if each.name not in task.passed_back]


def likely_tools(agent: AgentSetup, task: Task) -> list[Action]:
    menu = not_yet_tried(agent, task)
    request, earlier, spoken_of = task.request, task.earlier, task.spoken_of
    if earlier and earlier.tool in menu and _goes_back_to(earlier.tool, agent, request):
        return [earlier.tool]
    if spoken_of and spoken_of.tool.kind == AGENT and spoken_of.tool in menu and not request.names:
        others = _with_a_word_of_their_own(menu, request) or _knowing_more(
            spoken_of.tool, menu, request
        )
        return list({each.name: each for each in (spoken_of.tool, *others)}.values())
    if agent.only_leads:
        return _with_a_word_of_their_own(menu, request) or menu
    suiting = [tool for tool in menu if tool.kind == AGENT or _suits(tool, request)]
    return asking_for_the_record(menu, task) or _able_to_take_the_record(suiting, task)


def stays_with(child: Action, agent: AgentSetup, part: Request) -> bool:
    """Whether the next part of a message goes to the child that has the one before it."""
    if part.follows_up or part.subject - part.names <= known_words(child):
        return True
    menu = on_the_menu(agent)
    if _knowing_more(child, menu, part):
        return False
    if part.refers_back:
        return True
    knowing = [each for each in menu if part.subject - part.names <= known_words(each)]
    others = _with_a_word_of_their_own(menu, part) or knowing
    return not others or child in others


def is_for_values_of(read: Action, follow_up: Request) -> bool:
    return not read.writes and follow_up.subject - follow_up.names <= option_words(read)


def _goes_back_to(tool: Action, agent: AgentSetup, follow_up: Request) -> bool:
    if tool.kind == AGENT:
        return follow_up.withdraws or not follow_up.is_command
    is_for_values = is_for_values_of(tool, follow_up)
    is_for_values |= not follow_up.is_question and is_all_strange(agent, follow_up)
    return is_for_values and bool(tool.inputs) and not tool.writes and not follow_up.is_command


def _knowing_more(child: Action, menu: list[Action], request: Request) -> list[Action]:
    known = request.subject & known_words(child)
    return [each for each in menu if known < request.subject & known_words(each)]


def _able_to_take_the_record(tools: list[Action], task: Task) -> list[Action]:
    """ "Her orders" are not one order, nor everybody's."""
    call, request = task.spoken_of, task.request
    if call is None or request.names or request.figures or not speaks_of_one_record(request):
        return tools
    takers = [tool for tool in tools if records_of(call, tool)]
    is_open = [tool for tool in tools if tool.writes or tool.guide or tool.answers_in_words]
    can_be_queried = call.row and is_personal(request) and any(tool.guide for tool in tools)
    return [e for e in tools if e in (*takers, *is_open)] if takers or can_be_queried else tools


def _suits(tool: Action, request: Request) -> bool:
    """A question is no reason to write, and an order to change something is not met by a list."""
    if tool.answers_in_words or tool.kind == TEXT:
        return True
    if not tool.writes:
        return not request.is_command
    # A corrected write would be made beside the first one, and not in its place.
    if request.corrects or is_ruled_out_by(request.opening_word, tool):
        return False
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
