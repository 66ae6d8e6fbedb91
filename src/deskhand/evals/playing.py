"""Plays one case, turn by turn, on its scratch desk."""

import time
from collections.abc import Callable
from typing import Any

from deskhand.agents import front_desk
from deskhand.core.errors import DeskhandError, InputError, suggestion
from deskhand.core.problems import Problem, Report
from deskhand.core.values import Json
from deskhand.data import change_feed
from deskhand.evals import queries
from deskhand.evals.cases import Answer, Turn
from deskhand.evals.changes import net_changes
from deskhand.evals.expectations import Edit, Expect
from deskhand.evals.judging import judged
from deskhand.evals.outcome import Outcome, every_step, is_a_call, name_in
from deskhand.evals.reading import Entry
from deskhand.evals.report import Attempt
from deskhand.evals.resolving import resolved_edit, resolved_expect
from deskhand.evals.scratch import Scratch
from deskhand.evals.values import TO_GIVE, Resolver
from deskhand.llm.usage.tallies import tallies, used
from deskhand.runs.answers import Said
from deskhand.runs.journal import Journal
from deskhand.runs.log import RunLog
from deskhand.runs.result import Result, turned_away


class Play:
    def __init__(self, entry: Entry, scratch: Scratch) -> None:
        self._entry, self._scratch = entry, scratch
        self._resolver = Resolver(self._value_of, self._earlier, entry.folder)
        self._outputs: Json = {}
        self._failures: list[Problem] = []
        self._conversations: dict[str, str | None] = {}
        self._steps: list[Json] = []
        self._seconds, self._unasked_writes, self._said = 0.0, 0, ""

    def attempt(self) -> Attempt:
        """It stops at the first turn that fails, since the later ones rest on it."""
        report = self._entry.report(self._failures)
        for position, edit in enumerate(self._entry.case.given):
            self._unless_failed(report.at("given", position), self._give, edit)
        for turn, place in self._entry.turns():
            self._unless_failed(report.at(*place), self._play, turn, report.at(*place))
        return Attempt(
            status="failed" if self._failures else "passed",
            failures=self._failures,
            unasked_writes=self._unasked_writes,
            said=self._said,
            used=used(self._scratch.state, tallies.c.per == "run"),
            seconds=self._seconds,
            steps=self._steps,
        )

    def _unless_failed(self, report: Report, work: Callable[..., None], *given: Any) -> None:
        try:
            if not self._failures:
                work(*given)
        except DeskhandError as error:
            report.error(self._scratch.caller().workspace.secrets().mask_message(error.message))

    def _value_of(self, sql: str) -> Any:
        return queries.value_of(self._scratch.caller(), sql)

    def _earlier(self, field: str) -> Any:
        if field not in self._outputs:
            raise InputError(f"No earlier turn gave '{field}'.{suggestion(field, self._outputs)}")
        return self._outputs[field]

    def _give(self, edit: Edit) -> None:
        self._scratch.make(resolved_edit(edit, self._scratch.caller(), self._resolver, TO_GIVE))

    def _play(self, turn: Turn, report: Report) -> None:
        scratch, user = self._scratch, self._entry.user_of(turn)
        # An earlier call is there to set the scene.
        expect = turn.expect or Expect(other_changes=turn.call is not None)
        expect = resolved_expect(expect, scratch.caller(), self._resolver)
        outcome = self._outcome(turn, user, report)
        for cause in dict.fromkeys(scratch.refusals):
            report.error(cause)
        verdict = judged(expect, outcome, user, scratch.caller, report.at("expect"))
        self._said, self._unasked_writes = outcome.said, verdict.unasked_writes
        if verdict.unasked_writes or not self._failures:
            self._failures += verdict.failures

    def _outcome(self, turn: Turn, user: str, report: Report) -> Outcome:
        state, workspace = self._scratch.state, self._scratch.caller().workspace
        given = self._input_of(turn)
        cursor, began = change_feed.latest(state), time.perf_counter()
        result = self._begin(turn, user, given)
        runs = [result.run, *self._scratch.runner.run_queued()] if result.run else []
        self._answer(turn, user, runs, report)
        self._seconds += time.perf_counter() - began
        result = self._result(result.run) if result.run else result
        self._outputs |= result.output
        steps = [step for run in dict.fromkeys(runs) for step in Journal(state, run).tree()]
        self._steps += steps
        calls = [each for each in every_step(steps) if is_a_call(workspace, each)]
        return Outcome(result, calls, net_changes(state, change_feed.changes.c.id > cursor))

    def _input_of(self, turn: Turn) -> Json:
        if turn.call is not None:
            return dict(self._resolver.resolved(turn.input, TO_GIVE))
        files = [self._resolver.file(name) for name in turn.files]
        return {"message": turn.ask} | ({"files": files} if files else {})

    def _begin(self, turn: Turn, user: str, given: Json) -> Result:
        submission, texts = self._scratch.submission(user), turn.texts or None
        try:
            if turn.call is not None:
                return submission.call(turn.call, given, texts, None)
            agent, earlier = self._entry.agent_of(turn), self._conversations.get(user)
            result = front_desk.ask(submission, given, agent, earlier, texts, None)
        except DeskhandError as error:
            return turned_away(error)
        self._conversations[user] = result.conversation
        return result

    def _answer(self, turn: Turn, user: str, runs: list[str], report: Report) -> None:
        """Each answer goes to the first of the runs that waits for its sort. More may be queued."""
        for position, answer in enumerate(turn.answers if runs else ()):
            place = report.at("answers", position)
            waits = ((run, self._result(run).waiting) for run in runs)
            if asked := next(((r, w) for r, w in waits if w and answer.suits(w["type"])), None):
                submission = self._scratch.submission(answer.by or user)
                try:
                    submission.answer(asked[0], None, _said(answer, asked[1]))
                except DeskhandError as error:
                    place.error(f"This answer was not taken: {error.message}")
                    break
                runs += self._scratch.runner.run_queued()
            elif not answer.if_asked:
                ending = Outcome(self._result(runs[0]), (), ()).ending
                place.error(f"This answer was not asked for. {ending}")
                break

    def _result(self, run: str) -> Result:
        return self._scratch.services[RunLog].result(run)


def _said(answer: Answer, waiting: Json) -> Said:
    """An option is chosen by its key, or else by its name."""
    wanted, options = str(answer.choose).casefold(), waiting["options"]
    named = [
        each["key"]
        for each in options
        if wanted in (each["label"].casefold(), name_in(each["label"]).casefold())
    ]
    is_a_key = any(str(each["key"]).casefold() == wanted for each in options)
    by_name = len(named) == 1 and not is_a_key
    choose = ("none" if named[0] is None else named[0]) if by_name else answer.choose
    return Said(choose, answer.approve, answer.text, answer.values)
