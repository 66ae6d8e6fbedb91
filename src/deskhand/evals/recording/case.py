"""Writes down a run as a case that expects the same to happen again."""

from collections.abc import Mapping
from typing import Any

from deskhand.agents.member import ASSISTANT
from deskhand.core.context import MODEL, Caller
from deskhand.core.errors import InputError
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.evals.outcome import every_step, tables_in
from deskhand.evals.recording.past import PastRun
from deskhand.evals.recording.steps import Steps, replay_of
from deskhand.evals.recording.writes import Writes
from deskhand.evals.values import literal
from deskhand.runs.log import RunLog

MOST_EARLIER_TURNS = 10
MOST_ROWS_SPELT_OUT = 20

_NOT_UNDONE = (
    "The case cannot take back what the run wrote: you may not read it all, or it is too much. "
    "If the case needs the data as they were, add `given`."
)


class Recording:
    def __init__(self, maker: Caller, run: str, *, alone: bool) -> None:
        self._maker, self._workspace = maker, maker.workspace
        self.run = PastRun.read_by(maker, run)
        if cause := _why_no_test(self.run):
            raise InputError(f"The run {run} makes no case: {cause}.")
        earlier = [] if alone else self.run.earlier(MOST_EARLIER_TURNS)
        self._turns = [*(each for each in earlier if not _why_no_test(each)), self.run]
        for each in self._turns:
            each.insist_on_its_action()
            _refuse_uploads(each, is_earlier=each is not self.run)
        self._steps = [self._steps_of(each) for each in self._turns]
        self._writes = [Writes(maker, [r.id for r in t.with_those_queued]) for t in self._turns]

    def case(self) -> Json:
        *after, own = [self._turn(position) for position in range(len(self._turns))]
        asked = [call for each in self._steps for call in each.model_calls()]
        undoing = [each.undoing() or [] for each in reversed(self._writes)]
        whole = {
            "as": self._user if self._user != ADMIN else None,
            "now": f"{self._turns[0].trace['started_at'][:19]}Z",
            "given": [] if _NOT_UNDONE in self.notes() else [e for each in undoing for e in each],
            "after": after,
            **own,
            "stubs": [stub for each in self._steps for stub in each.stubs()],
            "replay": replay_of(asked) if asked else None,
        }
        return _without_empties(whole, kept="expect")

    def notes(self) -> list[str]:
        """What the maker has to decide before the case can pass."""
        untrusted = dict.fromkeys(name for each in self._steps for name in each.untrusted())
        notes = [
            f"{name} is code that may change anything. If it writes only through its handle, add "
            f"`trust: [{name}]` to the file."
            for name in untrusted
        ]
        return notes + [_NOT_UNDONE] * any(each.undoing() is None for each in self._writes)

    @property
    def _user(self) -> str:
        return str(self.run.trace["tried_as"] or self.run.trace["user"])

    def _steps_of(self, run: PastRun) -> Steps:
        steps = [step for each in run.with_those_queued for step in each.trace["steps"]]
        return Steps(self._workspace, steps)

    def _turn(self, position: int) -> Json:
        run, writes = self._turns[position], self._writes[position]
        action, given = run.trace["action"], run.trace["input"]
        if run.is_a_message and not given.get("files"):
            names_it = action != ASSISTANT or any(t.trace["action"] != action for t in self._turns)
            turn = {"agent": action if names_it else None, "ask": given["message"]}
        else:
            turn = {"call": action, "input": literal(given)}
        new_rows = {table for each in self._writes for table in each.tables_with_new_rows}
        expect = _ending(run) | (self._shown(run) if run is self.run else {})
        answers = self._steps[position].answers(run.trace["user"])
        if run.trace["tried_as"]:
            # A try asks its builder before every write, and an eval does not.
            answers = [a | {"if_asked": True} if a.get("approve") else a for a in answers]
        turn |= {
            "texts": self._maker.services[RunLog].request(run.id, ADMIN).texts,
            "answers": answers,
            "expect": _without_empties(expect | {"changes": writes.expected(new_rows)}),
        }
        return _without_empties(turn, kept="expect" if run is self.run else None)

    def _shown(self, run: PastRun) -> Json:
        output, action = run.output, self._workspace.actions[run.trace["action"]]
        tables = [self._rows(each, action.name) for each in tables_in(output)]
        shown = {"rows": tables[0]} if len(tables) == 1 else {"tables": tables}
        if not run.is_a_message:
            is_steady = not (tables or action.writes or "artifacts" in output)
            return shown | {"output": literal(output) if is_steady else None}
        did_nothing = not (tables or output.get("calls") or output.get("citations"))
        return {
            "scenario": output.get("scenario"),
            "calls": [self._call(each) for each in run.chosen_calls()],
            "declined": True if output and did_nothing else None,
            **shown,
        }

    def _call(self, step: Json) -> Json:
        """SQL can be written in many ways, so only its rows are expected."""
        is_open_ended = self._workspace.actions[step["name"]].guide
        given = None if is_open_ended else literal(step["input"])
        return _without_empties({"action": step["name"], "input": given, "status": step["status"]})

    def _rows(self, table: Json, of_the_run: str) -> Any:
        """A write's rows hold new keys and times, so they are only counted."""
        action, rows = self._workspace.actions.get(table.get("action", of_the_run)), table["rows"]
        if action is None or action.writes or not 0 < len(rows) <= MOST_ROWS_SPELT_OUT:
            return {"count": len(rows)}
        return [list(row.values()) for row in rows] if action.guide else rows


def _ending(run: PastRun) -> Json:
    trace = run.trace
    return {
        "waits": trace["waiting"] and trace["waiting"]["type"],
        "error": trace["error"] and trace["error"]["code"],
    }


def _why_no_test(run: PastRun) -> str | None:
    status, error = run.trace["status"], run.trace["error"]
    if status in ("running", "cancelled"):
        return "it is still running" if status == "running" else "it was cancelled"
    action = run.maker.workspace.actions.get(run.trace["action"])
    if action and action.name != action.owner and "case" in action.inputs:
        return "it rests on an open case, and an eval begins with none"
    failed = (each for each in every_step(run.trace["steps"]) if each["kind"] == MODEL)
    if error and any((each["error"] or {}).get("code") == error["code"] for each in failed):
        return "its model gave no reply to record"
    return None


def _refuse_uploads(run: PastRun, *, is_earlier: bool) -> None:
    if holds_an_upload(run.trace["input"]):
        advice = "Record the run alone" if is_earlier else "Write the case yourself, with the file"
        whose = "An earlier message" if is_earlier else f"The run {run.id}"
        raise InputError(f"{whose} has an uploaded file, which a case cannot reach. {advice}.")


def holds_an_upload(value: Any) -> bool:
    if isinstance(value, Mapping):
        is_one = value.keys() - {"name", "size"} == {"upload"}
        return is_one or any(map(holds_an_upload, value.values()))
    return isinstance(value, list) and any(map(holds_an_upload, value))


def _without_empties(keys: Json, kept: str | None = None) -> Json:
    return {key: value for key, value in keys.items() if value or key == kept}
