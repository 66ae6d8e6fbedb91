"""Settles a message's scenario: by embeddings, by the one before it, or else by the model."""

import asyncio
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Self

from deskhand.agents.menu import UNRELATED_REQUESTS, worked_turn
from deskhand.agents.parts import parts_of
from deskhand.agents.request import Request
from deskhand.agents.routing.classifier import Classifier, Topic, Verdict
from deskhand.agents.routing.scenario import Scenario
from deskhand.agents.tools import actions_of
from deskhand.agents.toolset import flattened
from deskhand.core.context import Caller, Context, Services
from deskhand.core.errors import InputError, ModelError
from deskhand.core.spelling import respelt
from deskhand.core.values import Json, to_text
from deskhand.core.words import words
from deskhand.core.workspace import Workspace
from deskhand.data.clock import local_now
from deskhand.llm.embedders import Embedders
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker, Models
from deskhand.llm.schemas import object_of
from deskhand.llm.structured.finding import json_in

ROUTE = "route"
_NONE = "none"
_CLASSIFIERS_KEPT = 64
_EXAMPLES_A_SCENARIO = 3
LONGEST_MESSAGE = 2_000


class Classifiers:
    """Fitting one means embedding all of its examples."""

    def __init__(self, embedders: Embedders) -> None:
        self._embedders, self._lock = embedders, threading.Lock()
        self._fitted: dict[tuple[tuple[str, Topic], ...], Classifier] = {}

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls(services[Embedders])

    def of(self, workspace: Workspace, topics: dict[str, Topic]) -> Classifier:
        with self._lock:
            if (key := tuple(topics.items())) not in self._fitted:
                if len(self._fitted) >= _CLASSIFIERS_KEPT:
                    self._fitted.clear()
                self._fitted[key] = Classifier(self._embedders.of(workspace), topics)
            return self._fitted[key]


def topics_of(workspace: Workspace, scenarios: Sequence[Scenario]) -> dict[str, Topic]:
    """A tool's own examples count for the narrowest scenario that has it."""
    tools = {each.name: flattened(workspace, each.tools) for each in scenarios}
    holders: dict[str, list[str]] = {}
    for name, own in tools.items():
        for action in (action for tool in own for action in actions_of(workspace, tool)):
            holders.setdefault(action.name, []).append(name)
    examples = {each.name: list(each.examples) for each in scenarios}
    for action_name, names in holders.items():
        fewest = min(len(tools[name]) for name in names)
        if len(narrowest := [name for name in names if len(tools[name]) == fewest]) == 1:
            examples[narrowest[0]] += [e.ask for e in workspace.actions[action_name].examples]
    return {s.name: Topic(s.description, tuple(dict.fromkeys(examples[s.name]))) for s in scenarios}


class Router:
    def __init__(self, caller: Caller, scenarios: Sequence[Scenario]) -> None:
        self._caller, self._topics = caller, topics_of(caller.workspace, scenarios)

    def decisions(self, messages: Sequence[str]) -> list[Verdict]:
        """By embeddings alone. It blocks."""
        return [_opening(verdicts) for verdicts in self._verdicts(messages)]

    async def route(self, message: str, before: str | None, model: str, step: Context) -> Json:
        """`scenarios` has one for each part of the message, and none where it is out of scope."""
        [verdicts] = await asyncio.to_thread(self._verdicts, [message])
        if _opening(verdicts).scenario is None and (mended := self._respelt(message)) != message:
            [verdicts] = await asyncio.to_thread(self._verdicts, [message := mended])
        verdict, request = _opening(verdicts), Request(message, local_now(step).date())
        scenario, by = verdict.scenario, "embeddings"
        if before in self._topics and _follows_up(request, verdict):
            scenario, by = before, "follow-up"
        elif not verdict.is_sure:
            # Without the model's help, the embeddings' guess is the best there is.
            with suppress(InputError, ModelError):
                attempt = partial(self._ask, message, verdict)
                scenario = await step.services[Models].first_answer(step, model, attempt)
                by = "model"
        later = [each.scenario for each in verdicts[1:] if scenario]
        scenarios = list(dict.fromkeys(filter(None, [scenario, *later])))
        return {"scenarios": scenarios, "by": by, "candidates": dict(verdict.candidates)}

    def _respelt(self, message: str) -> str:
        """To an embedding, a mistyped word is a foreign one."""
        taught = (" ".join([each.description, *each.examples]) for each in self._topics.values())
        return respelt(message, set(words(" ".join(taught))))

    def _verdicts(self, messages: Sequence[str]) -> list[list[Verdict]]:
        """For each message: the verdict on the whole, then on each part if it has several."""
        texts = [[each, *_parts(each)] for each in (m[:LONGEST_MESSAGE] for m in messages)]
        classifier = self._caller.services[Classifiers].of(self._caller.workspace, self._topics)
        verdicts = iter(classifier.classify([text for each in texts for text in each]))
        return [[next(verdicts) for _ in each] for each in texts]

    async def _ask(self, message: str, verdict: Verdict, model: Asker) -> str | None:
        names = [name for name in self._topics if name in dict(verdict.candidates)]
        opening = self._prompt(names)
        request = ModelRequest(
            messages=(*opening, Message(role="user", text=message[:LONGEST_MESSAGE])),
            reply_schema=object_of({"scenario": {"enum": [*names, _NONE]}}),
            fixed=len(opening) if len(names) == len(self._topics) else 0,
        )
        reply = json_in((await model.ask(request)).text)
        if not isinstance(reply, dict) or reply.get("scenario", "") not in (*names, _NONE, None):
            raise InputError("The reply names no scenario.")
        return reply["scenario"] if reply["scenario"] in names else None

    def _prompt(self, names: Sequence[str]) -> list[Message]:
        lines = ["Say which scenario the request belongs to, and reply in JSON."]
        lines += [f"- {name}: {self._topics[name].description}" for name in names]
        lines.append(f"- {_NONE}: The request is about something else.")
        taught = [(ask, _NONE) for ask in UNRELATED_REQUESTS]
        for position in range(_EXAMPLES_A_SCENARIO):
            taught += [(e, n) for n in names for e in self._topics[n].examples[position:][:1]]
        messages = [Message(role="system", text="\n".join(lines))]
        for ask, name in taught:
            messages += worked_turn(ask, to_text({"scenario": name}))
        return messages


def _parts(message: str) -> list[str]:
    parts = parts_of(message)
    return parts if len(parts) > 1 else []


def _opening(verdicts: Sequence[Verdict]) -> Verdict:
    """A message is of the scenario that it opens with, where that much is plain."""
    whole, first = verdicts[0], verdicts[min(1, len(verdicts) - 1)]
    return first if first.is_sure and first.scenario else whole


def _follows_up(request: Request, verdict: Verdict) -> bool:
    """Unless it plainly belongs elsewhere, as "and now cancel it" may."""
    if not request.subject - request.names:
        return not request.is_new or request.follows_up or request.refers_back
    if verdict.is_sure and verdict.scenario is not None:
        return False
    return request.follows_up or (
        request.refers_back and verdict.scenario is None and not verdict.is_sure
    )
