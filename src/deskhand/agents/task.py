"""Works out what is left to do of a message, and what it refers back to."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from deskhand.agents.asking import Unread
from deskhand.agents.reading import known_words, spelt_words
from deskhand.agents.request import Request
from deskhand.agents.setup import AgentSetup
from deskhand.agents.tools import AGENT, option_words
from deskhand.agents.turn import Earlier, Exchange, Outcome, Turn, row_meant
from deskhand.core.errors import InputError
from deskhand.core.periods import period_in, with_step_spelt_out
from deskhand.core.values import from_text
from deskhand.llm.messages import Message

PARTS = "parts"
"""In the call of a child: the first part of the message that is for it, and the end."""


@dataclass(frozen=True)
class Task:
    request: Request
    failures: Sequence[Outcome]
    """The tries at it so far."""
    earlier: Earlier | None
    """What it follows up on."""
    reply: Request | None
    """The user's answer, where the request had to wait for one."""
    spoken_of: Earlier | None = None
    """The call whose records its pronouns mean."""
    passed_back: Sequence[str] = ()
    """The children that found it out of their scope."""

    @property
    def whole_question(self) -> str:
        return f"{self.earlier.text} {self.request.text}" if self.earlier else self.request.text

    def with_failures(self, question: str, tries: Sequence[str]) -> list[Message]:
        messages = [Message(role="user", text=question)]
        for tried, failure in zip(tries, self.failures, strict=True):
            messages.append(Message(role="assistant", text=tried))
            messages.append(Message(role="user", text=f"That failed: {failure.error} Correct it."))
        return messages


def parts_done(turn: Turn) -> int:
    return sum(
        len(_parts_in(turn, each.call.arguments)) if each.action.kind == AGENT else 1
        for each in turn.done
    )


def next_task(agent: AgentSetup, turn: Turn) -> Task | None:
    """None where every part of the message has been done."""
    position, done = parts_done(turn), turn.done
    if position >= len(turn.parts):
        return None
    before = None
    if done:
        last, said = done[-1], turn.parts[position - 1]
        before = Earlier(said, last.action, last.given, row_meant(said, last.action, last.output))
    return task_for(agent, turn, turn.parts[position], before, tries_at_the_end(turn))


def tries_at_the_end(turn: Turn) -> list[Outcome]:
    in_vain = takewhile(lambda each: each.error or each.was_passed_back, reversed(turn.outcomes))
    return list(in_vain)[::-1]


def task_for(
    agent: AgentSetup, turn: Turn, part: str, before: Earlier | None, tries: Sequence[Outcome]
) -> Task:
    """`before` answers the part of the message before this one."""
    replies = [pair for o in tries if isinstance(o.error, Unread) for pair in o.error.replies]
    failures = takewhile(lambda each: not isinstance(each.error, Unread), reversed(tries))
    if replies:
        part = f"{part.rstrip('.')}, with {', '.join(map(' '.join, dict(replies).items()))}"
    if agent.fiscal_year and not Request(part, agent.today).is_command:
        part = agent.fiscal_year.spelt_out(part, agent.today)
    request = Request(part, agent.today, spelt_words(agent.tools.values()))
    last = turn.earlier[-1] if turn.earlier else ()
    was_asked = bool(last) and not before and last[-1].text.endswith("?")
    is_answer = was_asked and (request.withdraws or not request.is_new)
    lately = None if agent.only_leads else turn.lately
    own_last = last_call(last, agent)
    spoken_of = before or lately or own_last
    is_own = lately is not None and lately.tool.name in agent.tools
    before = before or own_last or (lately if is_own else None)
    if before and (request.follows_up or request.is_fragment):
        request = _counted_from(before, request)
    goes_on = request.follows_up or is_answer or _only_gives_a_value(agent, request)
    goes_on = goes_on or (request.looks_like_a_value and is_all_strange(agent, request))
    return Task(
        request,
        failures=[each for each in failures if each.error][::-1],
        earlier=before if goes_on else None,
        reply=Request(replies[-1][1], agent.today) if replies else None,
        spoken_of=spoken_of if request.refers_back else None,
        passed_back=[each.call.name for each in tries if each.was_passed_back],
    )


def _counted_from(before: Earlier, request: Request) -> Request:
    """What may be written is left as it was typed."""
    period = period_in(before.text, request.today)
    if period is None or request.is_command or before.tool.writes:
        return request
    return replace(request, typed=with_step_spelt_out(request.typed, period))


def _only_gives_a_value(agent: AgentSetup, request: Request) -> bool:
    """As "in Oslo" does, with no word for what is wanted of Oslo."""
    if not request.is_fragment:
        return False
    options = _options_of(agent)
    has_value = request.names or request.figures or request.period or request.subject & options
    return bool(has_value) and request.subject - request.names <= options


def is_all_strange(agent: AgentSetup, request: Request) -> bool:
    """Whether no action knows a word of it, other than as an option."""
    rest = request.subject - _options_of(agent)
    return all(rest.isdisjoint(known_words(tool)) for tool in agent.tools.values())


def _options_of(agent: AgentSetup) -> set[str]:
    return {word for tool in agent.tools.values() for word in tool.topics | option_words(tool)}


def last_call(exchange: Exchange, agent: AgentSetup) -> Earlier | None:
    for message in reversed(exchange):
        call = message.answers
        if call and call.name in agent.tools and not message.text.startswith("Error"):
            with suppress(InputError):
                given = from_text(call.arguments.strip() or "{}", "A call") or {}
                return Earlier(" ".join(exchange[0].text.split()), agent.tools[call.name], given)
    return None


def words_for_a_child(turn: Turn, arguments: str) -> str:
    """The user's own, whatever the call says. It can only leave whole parts of them out."""
    parts = _parts_in(turn, arguments)
    return turn.request if len(parts) == len(turn.parts) else ", then ".join(parts)


def _parts_in(turn: Turn, arguments: str) -> Sequence[str]:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        first, end = json.loads(arguments)[PARTS]
        return turn.parts[first:end] or turn.parts
    return turn.parts
