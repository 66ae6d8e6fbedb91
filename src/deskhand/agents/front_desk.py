"""What a surface asks about agents, outside any run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from deskhand.agents.agent import Agent
from deskhand.agents.conversations import AUTOMATION, CHAT, TRY, Conversations, new_conversation_id
from deskhand.agents.member import ASSISTANT, MAX_MESSAGE, Member
from deskhand.agents.request import Request
from deskhand.agents.routing.router import Router
from deskhand.calls.dispatch import find_action, insist_on_grant
from deskhand.calls.submitting import Submission
from deskhand.core.context import Caller
from deskhand.core.durations import Duration
from deskhand.core.errors import InputError, Refused, shortened, suggestion
from deskhand.core.scalars import SCALARS
from deskhand.core.values import Json
from deskhand.runs.answers import Said
from deskhand.runs.log import RunLog
from deskhand.runs.result import Result


def agents_for(caller: Caller) -> list[Json]:
    """The Assistant suggests what its children do, unless it has suggestions of its own."""
    granted = _granted(caller)

    by_name = {each.name: each for each in granted}

    @cache
    def suggestions(name: str) -> list[str]:
        children = [each.name for each in granted if name in each.parents]
        theirs = (said for child in children for said in suggestions(child)[:1])
        return list(by_name[name].suggestions or dict.fromkeys(theirs))

    return [
        {
            "name": agent.name,
            "display_name": agent.display_name or agent.name,
            "icon": agent.icon,
            "description": agent.description,
            "parents": [name for name in agent.parents if name in by_name],
            "suggestions": suggestions(agent.name),
        }
        for agent in granted
    ]


def ask(
    submission: Submission,
    given: Json,
    agent: str | None,
    conversation: str | None,
    texts: Mapping[str, str] | None,
    expires: Duration | None,
) -> Result:
    """`given` is the agent's input. Without an agent, it goes to the conversation's own."""
    caller, conversations = submission.caller, submission.caller.services[Conversations]
    user, asked_for = caller.principal.owner, [agent, conversation]
    if agent is not None:
        _agent_named(caller, agent)
    first_agent = ASSISTANT if conversation is None else conversations.resume(conversation, user)
    action = find_action(caller, agent or first_agent)
    request = submission.request(action, given, texts, expires)
    message = checked_message(given["message"]) if submission.checks_first else given["message"]

    def planned() -> Json:
        if conversation is None:
            return {"id": request.id, "conversation": new_conversation_id()}
        question = None if "files" in given else _question_for(caller, message, conversation)
        if question is None:
            _refuse_an_automation(conversations.summary(conversation, user))
        return question or {"id": request.id, "conversation": conversation}

    plan = submission.plan([*asked_for, request.input, request.texts, request.expires], planned)
    if "pause" in plan:
        return submission.settle(plan["run"], plan["pause"], Said(text=message))
    if conversation is None:
        opening = caller.workspace.secrets().mask_message(message)
        type_name = TRY if submission.trial else CHAT
        conversations.start(plan["conversation"], user, action.name, opening, type_name)
    return submission.begin(replace(request, **plan))


def _refuse_an_automation(conversation: Json) -> None:
    if conversation["type"] == AUTOMATION:
        state = (
            "has closed" if conversation["closed"] else "takes only the answers that it asks for"
        )
        raise Refused(
            f"This conversation is {conversation['agent']}'s for one task, and {state}. "
            "Begin a new one.",
            code="closed",
        )


def _question_for(caller: Caller, message: str, conversation: str) -> Json | None:
    """The run and the pause, where the conversation's last run waits for these words."""
    run = caller.services[Conversations].last_run(conversation, caller.principal.owner)
    waiting = caller.services[RunLog].result(run).waiting if run else None
    if run is None or waiting is None or waiting["type"] != "question":
        return None
    return {"run": run, "pause": waiting["id"]} if reads_as_an_answer(caller, message) else None


def reads_as_an_answer(caller: Caller, message: str) -> bool:
    """After a question, and as against a new request."""
    said = Request(" ".join(message.split()), caller.now.date())
    return said.withdraws or not said.is_new


def routes(caller: Caller, name: str, messages: Sequence[str]) -> list[Json]:
    agent = _agent_named(caller, name)
    insist_on_grant(caller, caller.workspace.actions[name])
    if not isinstance(agent, Agent) or not agent.scenarios:
        others = [each.name for each in _granted(caller) if getattr(each, "scenarios", ())]
        hint = f" These have some: {', '.join(others)}." if others else ""
        raise InputError(f"{name} has no scenarios to route to.{hint}")
    if isinstance(messages, str):
        raise InputError("Give the messages as a list.")
    decisions = Router(caller, agent.scenarios).decisions([*map(checked_message, messages)])
    return [
        {"scenario": each.scenario, "sure": each.is_sure, "candidates": dict(each.candidates)}
        for each in decisions
    ]


def checked_message(message: object) -> str:
    try:
        text = str(SCALARS["string"].read(message))
    except ValueError:
        raise InputError(f"A message must be text, not {shortened(message)}.") from None
    if not text.strip() or len(text) > MAX_MESSAGE:
        raise InputError(f"A message has 1 to {MAX_MESSAGE:,} characters.")
    return text


def _granted(caller: Caller) -> list[Member]:
    actions, agents = caller.workspace.actions, caller.workspace.all(Member)
    return [each for each in agents if actions[each.name].granted_to(caller.principal)]


def _agent_named(caller: Caller, name: str) -> Member:
    for agent in caller.workspace.all(Member):
        if agent.name == name:
            return agent
    nearest = suggestion(name, [each.name for each in _granted(caller)])
    raise InputError(f"There is no agent {shortened(name)}.{nearest}", code="unknown_action")
