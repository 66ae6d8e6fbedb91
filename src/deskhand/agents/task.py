"""Works out what is left to do of a message, and what it refers back to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import takewhile

from deskhand.agents.request import Request, parts_of
from deskhand.agents.setup import AgentSetup
from deskhand.agents.turn import Exchange, Outcome, Turn
from deskhand.core.action import Action
from deskhand.core.values import Json, from_text
from deskhand.llm.messages import Message

PENDING = "pending_request"
"""In a question's `opaque`: the request that waits for the answer."""


@dataclass(frozen=True)
class Earlier:
    """A request, and the call that answered it."""

    text: str
    tool: Action
    given: Json


@dataclass(frozen=True)
class Task:
    request: Request
    failures: Sequence[Outcome]
    """The tries at it so far."""
    earlier: Earlier | None
    """What it follows up on."""
    reply: Request | None
    """The user's answer, where the request had to wait for one."""

    @property
    def whole_question(self) -> str:
        return f"{self.earlier.text} {self.request.text}" if self.earlier else self.request.text

    def with_failures(self, question: str, tries: Sequence[str]) -> list[Message]:
        messages = [Message(role="user", text=question)]
        for tried, failure in zip(tries, self.failures, strict=True):
            messages.append(Message(role="assistant", text=tried))
            messages.append(Message(role="user", text=f"That failed: {failure.error} Correct it."))
        return messages


def next_task(agent: AgentSetup, turn: Turn, today: date) -> Task | None:
    """None where every part of the message has been done."""
    last = turn.earlier[-1] if turn.earlier else ()
    message = Request(" ".join(turn.request.split()), today)
    is_answer = (
        bool(last)
        and last[-1].text.endswith("?")
        and (message.withdraws or not _is_new_request(message))
    )
    pending = (last[-1].opaque or {}).get(PENDING) if is_answer else None
    text = f"{pending} {message.text}" if pending else message.text
    parts = [text] if agent.only_leads else parts_of(text)
    done = turn.done
    if len(done) >= len(parts):
        return None
    request = Request(parts[len(done)], today)
    failures = list(takewhile(lambda outcome: outcome.error, reversed(turn.outcomes)))[::-1]
    earlier = None
    if done and request.follows_up:
        earlier = Earlier(parts[len(done) - 1], done[-1].action, done[-1].given)
    elif request.follows_up or (is_answer and not pending):
        earlier = last_call(last, agent)
    return Task(request, failures, earlier, message if pending else None)


def _is_new_request(message: Request) -> bool:
    return message.is_question or message.is_command


def last_call(exchange: Exchange, agent: AgentSetup) -> Earlier | None:
    for message in reversed(exchange):
        call = message.answers
        if call and call.name in agent.tools and not message.text.startswith("Error"):
            given = from_text(call.arguments.strip() or "{}", "A call") or {}
            return Earlier(" ".join(exchange[0].text.split()), agent.tools[call.name], given)
    return None
