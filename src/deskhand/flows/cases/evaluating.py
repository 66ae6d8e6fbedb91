"""Decides which intents an event starts. The guards rule, and a model only chooses within them."""

import asyncio

from deskhand.core.context import Context
from deskhand.core.conversion import convert_all
from deskhand.core.declarations import expanded
from deskhand.core.errors import Refused
from deskhand.core.values import Json, plain
from deskhand.flows.cases.draft import Draft
from deskhand.flows.cases.intent import CHANGE, Intent
from deskhand.flows.cases.names import flow_over
from deskhand.flows.cases.orchestrator import Orchestrator
from deskhand.flows.cases.stored import DOCUMENT, EVALUATE, MESSAGE
from deskhand.flows.rights import insist_on_rights
from deskhand.flows.scope import Flow

WHEN_FAILS = "Its `when` does not hold."

_ASKED = "asked"


def _occasion_of(draft: Draft) -> str:
    return draft.event.type if draft.event.type in (MESSAGE, DOCUMENT, EVALUATE) else CHANGE


async def start_those_chosen(context: Context, draft: Draft) -> None:
    considered = _considered(draft, automatic=False)
    obstacles = [await asyncio.to_thread(_obstacle, draft, each) for each in considered]
    draft.weighed = {each.name: why for each, why in zip(considered, obstacles, strict=True)}
    if not (possible := [each for each in considered if not draft.weighed[each.name]]):
        return
    orchestrator = await Orchestrator.of(context, draft)
    chosen = await orchestrator.choose(possible, considered)
    # Only the next message can answer a question, or any later number would do.
    asked = draft.progress.pop(_ASKED, {}) if draft.event.type == MESSAGE else {}
    for intent in considered:
        may_be_an_answer = intent.name in asked and not chosen and intent in possible
        if intent.name in chosen or may_be_an_answer:
            known = asked.get(intent.name, {})
            await _start_if_possible(orchestrator, intent, known, is_chosen=not may_be_an_answer)


def start_the_automatic(draft: Draft) -> bool:
    """Whether any has started. Each starts at most once for an event."""
    count = len(draft.started)
    for intent in _considered(draft, automatic=True):
        if intent.name not in draft.started and not _obstacle(draft, intent):
            _start(draft, intent, {})
    return len(draft.started) > count


def own_flow(draft: Draft, intent: Intent, inputs: Json) -> Flow:
    return flow_over(draft.definition.name, inputs, expanded(intent.inputs, draft.sender.workspace))


def _considered(draft: Draft, *, automatic: bool) -> list[Intent]:
    at_this_event = (e for e in draft.definition.intents if e.is_considered_at(_occasion_of(draft)))
    return [each for each in at_this_event if each.automatic == automatic]


def _obstacle(draft: Draft, intent: Intent) -> str | None:
    sender = draft.sender.principal
    if draft.closes:
        return "The case is closed."
    if any(each["name"] == intent.name for each in draft.under_way()):
        return "It is under way."
    if not intent.repeat and intent.name in draft.progress.get("started", ()):
        return "It has been started before."
    if intent.when is not None and not draft.holds(intent.when):
        return WHEN_FAILS
    if intent.roles and not sender.is_admin and set(intent.roles).isdisjoint(sender.roles):
        return f"It needs the role {' or '.join(intent.roles)}."
    return _missing_right(draft, intent)


def _missing_right(draft: Draft, intent: Intent) -> str | None:
    try:
        insist_on_rights(draft.worker, intent.work, draft.definition.name)
    except Refused as refusal:
        draft.passed_over[intent.name] = refusal.message
        return refusal.message
    return None


async def _start_if_possible(
    orchestrator: Orchestrator, intent: Intent, known: Json, *, is_chosen: bool
) -> None:
    """The guards are tried again, since the intent before it may have changed the case."""
    draft = orchestrator.draft
    if why := await asyncio.to_thread(_obstacle, draft, intent):
        draft.passed_over[intent.name] = why
        return
    read = await orchestrator.read(intent) if intent.inputs else {}
    inputs = known | read
    missing = [n for n, each in intent.inputs.items() if each.must_be_given and n not in inputs]
    if not missing:
        await asyncio.to_thread(_start, draft, intent, inputs)
    elif is_chosen or read:
        draft.progress.setdefault(_ASKED, {})[intent.name] = inputs
        draft.passed_over[intent.name] = f"It lacks {', '.join(missing)}."
        draft.say(" ".join(_question(intent, name) for name in missing))


def _question(intent: Intent, name: str) -> str:
    declared = intent.inputs[name]
    what = declared.description.strip().rstrip(".?") or name.replace("_", " ")
    options = f" ({', '.join(map(str, declared.options))})" if declared.options else ""
    return f"Please tell me: {what[0].lower()}{what[1:]}{options}."


def _start(draft: Draft, intent: Intent, given: Json) -> None:
    inputs = plain(convert_all(expanded(intent.inputs, draft.sender.workspace), given))
    earlier = draft.progress.setdefault("started", [])
    is_a_repeat = intent.name in earlier
    earlier += [] if is_a_repeat else [intent.name]
    draft.started.append(intent.name)
    draft.apply(intent, own_flow(draft, intent, inputs))
    if intent.work:
        draft.start_work(intent.name, inputs, draft.worker.principal.name, is_a_repeat=is_a_repeat)
