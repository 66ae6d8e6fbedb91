"""Plays a case with a peer in place of the Assistant. All else, with the judge, is the eval's own.

Where a peer differs from Deskhand, it gets the benefit:

- The rows of its tool calls count as shown, and a table that comes again counts once.
- The case's answers settle the choices and approvals of its calls, at no cost in tokens.
- A question in words gets the case's answer. So does any reply without rows, where the case has a
  missing value to give.
- A call that fails or waits goes back to the model, which may try again.
"""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from benchmarks.staff_requests.peers.toolbox import Toolbox
from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Report
from deskhand.core.values import Json, to_text
from deskhand.data import change_feed
from deskhand.evals.cases import Answer, Turn
from deskhand.evals.changes import net_changes
from deskhand.evals.outcome import Outcome, tables_in
from deskhand.evals.playing import Play
from deskhand.evals.reading import Entry
from deskhand.evals.scratch import Scratch
from deskhand.runs.result import Result, turned_away

MOST_ROWS_TOLD = 20


@dataclass(frozen=True)
class Chat:
    toolbox: Toolbox
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


CallTool = Callable[[str, Json], str]
Peer = Callable[[Chat, str, CallTool], str]
"""Takes one message of a chat, and gives the reply."""


class PeerPlay(Play):
    def __init__(self, entry: Entry, scratch: Scratch, peer: Peer) -> None:
        super().__init__(entry, scratch)
        self._peer = peer
        self._chat = Chat(Toolbox(scratch.caller(entry.user_of(entry.case))))

    def _outcome(self, turn: Turn, user: str, report: Report) -> Outcome:
        state, results = self._scratch.state, list[Result]()
        cursor, began = change_feed.latest(state), time.perf_counter()
        call_tool = partial(self._call, turn, user, results)
        reply = self._peer(self._chat, str(turn.ask), call_tool)
        for answer in turn.answers:
            if change_feed.latest(state) == cursor and _is_due(answer, turn, reply, results):
                reply = self._peer(self._chat, _in_words(answer), call_tool)
        self._seconds += time.perf_counter() - began
        changes = net_changes(state, change_feed.changes.c.id > cursor)
        return Outcome(_as_one_result(reply, results), (), changes)

    def _call(self, turn: Turn, user: str, results: list[Result], tool: str, given: Json) -> str:
        action = self._chat.toolbox.actions[tool]
        try:
            result = self._scratch.submission(user).call(action.name, given, None, None)
        except DeskhandError as error:
            result = turned_away(error)
        if result.run and result.waiting:
            # An answer that does not fit leaves the call waiting, and does not fail the case.
            self._answer(turn, user, [result.run], self._entry.report([]))
            result = self._result(result.run)
        if not action.informs_only:
            results.append(result)
        return _told(result)


def _is_due(answer: Answer, turn: Turn, reply: str, results: list[Result]) -> bool:
    asks, has_shown = "?" in reply, bool(_tables(results))
    if answer.approve:
        # A "Yes" to "Anything else?" must not lead a peer into a write.
        return asks and bool(turn.expect and turn.expect.changes)
    return (asks or not has_shown) if answer.text else (asks and not has_shown)


def _in_words(answer: Answer) -> str:
    return "Yes" if answer.approve else answer.text or str(answer.choose)


def _told(result: Result) -> str:
    if result.error:
        return f"Error: {result.error['message']}"
    if result.waiting:
        options = [each["label"] for each in result.waiting["options"]]
        return f"Not done yet. {result.waiting['text']} {'; '.join(options)}"
    told = dict(result.output)
    if len(rows := told.get("rows") or ()) > MOST_ROWS_TOLD:
        told |= {"rows": rows[:MOST_ROWS_TOLD], "further_rows_shown": len(rows) - MOST_ROWS_TOLD}
    return to_text(told | ({"saved": True} if result.receipts else {}))


def _tables(results: list[Result]) -> list[Json]:
    every = [table for each in results for table in tables_in(each.output)]
    return [table for position, table in enumerate(every) if table not in every[position + 1 :]]


def _as_one_result(reply: str, results: list[Result]) -> Result:
    waiting = results[-1].waiting if results else None
    output = {
        "text": reply,
        "tables": _tables(results),
        "calls": [{"status": each.status} for each in results],
        "citations": [one for each in results for one in each.output.get("citations", ())],
    }
    return Result(None, "waiting" if waiting else "done", output=output, waiting=waiting)
