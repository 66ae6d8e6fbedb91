"""Takes the last message of a chat: as the answer to a pause, or as a new request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from deskhand.agents.chat_threads import Said, Threads
from deskhand.agents.conversations import Conversations, new_conversation_id
from deskhand.agents.front_desk import checked_message, reads_as_an_answer
from deskhand.app import Deskhand
from deskhand.core.context import Visitor
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.runs.request_keys import digest, first_plan
from deskhand.runs.result import Result
from deskhand.runs.state import State
from deskhand.runs.typed_answers import YES_ALONE, answer_in, is_yes_with_a_condition
from deskhand.runs.watchers import Listener
from deskhand.server.chat.markdown import literal, message_of

_MOST_EXCHANGES_TAKEN_OVER = 50
_OF_A_WRONG_ANSWER = ("invalid_input", "forbidden", "not_waiting", "expired")


@dataclass(frozen=True)
class Taken:
    result: Result
    text: str


@dataclass(frozen=True)
class ChatTurn:
    desk: Deskhand
    asker: Visitor
    agent: str
    history: Sequence[Said]
    message: str
    key: str

    def take(self, listener: Listener | None = None) -> Taken:
        chat = [*self.history, ("user", checked_message(self.message))]
        state, asked = self.asker.services[State], [self.agent, chat]
        plan = first_plan(state, self._user, digest(["chat", self.key]), asked, self._plan)
        how: Json = {"user": self._user, "idempotency_key": self.key, "on_event": listener}
        if "run" in plan:
            return self._answered(plan, how)
        if plan.pop("is_new", False):
            self._start(plan["conversation"])
        return self._taken(self.desk.ask(self.message, agent=self.agent, **plan, **how))

    def said(self, reply: str, result: Result) -> None:
        """Note the reply exactly as the client got it, since that is what it will send back."""
        waiting = result.waiting and {k: result.waiting[k] for k in ("id", "type", "options")}
        place = {"conversation": result.conversation, "run": result.run, "waiting": waiting}
        self._threads.note([*self.history, ("user", self.message), ("assistant", reply)], place)

    @property
    def _user(self) -> str:
        return self.asker.principal.name

    @property
    def _threads(self) -> Threads:
        return Threads(self.asker.services[State], self._user, self.agent)

    def _plan(self) -> Json:
        place, line = self._threads.place_after(self.history), self.message.strip()
        if waiting := place.get("waiting"):
            if is_yes_with_a_condition(line, waiting):
                return {"run": place["run"]}
            if answer := self._answer_in(line, waiting):
                return {"run": place["run"], "pause": waiting["id"], **answer}
        if place and self._is_the_latest(place):
            return {"conversation": place["conversation"]}
        return {"conversation": new_conversation_id(), "is_new": True}

    def _answer_in(self, line: str, waiting: Json) -> Json | None:
        if waiting["type"] == "question" and reads_as_an_answer(self.asker, line):
            return {"text": line}
        return answer_in(line, waiting)

    def _is_the_latest(self, place: Json) -> bool:
        """A conversation gives a message to its open question, which this chat may not show."""
        last_run = self.asker.services[Conversations].last_run(place["conversation"], self._user)
        if last_run != place["run"]:
            return False
        shown, now = place["waiting"] or {}, self.desk.result(place["run"]).waiting or {}
        return now.get("type") != "question" or now["id"] == shown.get("id")

    def _start(self, conversation: str) -> None:
        """A history that is new here, or that a client has rewound, begins a conversation."""
        conversations = self.asker.services[Conversations]
        mask = self.asker.workspace.secrets().mask
        exchanges = [
            (mask(asked), mask(replied))
            for (first, asked), (second, replied) in pairwise(self.history)
            if (first, second) == ("user", "assistant")
        ][-_MOST_EXCHANGES_TAKEN_OVER:]
        opening = exchanges[0][0] if exchanges else mask(self.message)
        conversations.start(conversation, self._user, self.agent, opening)
        conversations.take_over(conversation, self.agent, exchanges)

    def _answered(self, plan: Json, how: Json) -> Taken:
        """A wrong answer is told in the chat, with how the run stands now."""
        if "pause" not in plan:
            return self._as_it_stands(plan["run"], YES_ALONE)
        result = self.desk.answer(**plan, **how)
        if result.run is None and result.error and result.error["code"] in _OF_A_WRONG_ANSWER:
            return self._as_it_stands(plan["run"], result.error["message"])
        return self._taken(result)

    def _as_it_stands(self, run: str, remark: str) -> Taken:
        taken = self._taken(self.desk.result(run, user=self._user))
        return replace(taken, text=f"{literal(remark)}\n\n{taken.text}")

    def _taken(self, result: Result) -> Taken:
        if result.run is None and result.error:
            raise DeskhandError(result.error["message"], code=result.error["code"])
        return Taken(result, message_of(result, self._user))
