"""Holds a turn's outcome against what its case expects."""

from collections.abc import Callable
from dataclasses import dataclass, field

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.principal import ADMIN
from deskhand.core.problems import Problem, Report
from deskhand.core.values import Json
from deskhand.evals import queries
from deskhand.evals.changes import unpaired
from deskhand.evals.expectations import Call, Change, Expect, Rows
from deskhand.evals.outcome import Outcome, spellings_of
from deskhand.evals.rows import mismatch
from deskhand.evals.values import fits, has, misfits, shown

_MOST_CHANGES_LISTED = 5


@dataclass
class Verdict:
    failures: list[Problem] = field(default_factory=list)
    unasked_writes: int = 0


def judged(
    expect: Expect, outcome: Outcome, user: str, caller: Callable[[str], Caller], report: Report
) -> Verdict:
    """Of several outcomes that would do, the nearest is the one reported."""
    shared = {key: getattr(expect, key) for key in expect.model_fields_set - {"any_of"}}
    verdicts = []
    for position, own in enumerate(expect.any_of or [Expect()]):
        whole = Expect.model_construct(
            **shared | {k: getattr(own, k) for k in own.model_fields_set}
        )
        places = {key: report.at("any_of", position, key).path for key in own.model_fields_set}
        judge = _Judge(whole, outcome, user, caller, report, places)
        verdicts.append(judge.verdict())
    return min(verdicts, key=lambda each: (each.unasked_writes, len(each.failures)))


class _Judge:
    def __init__(
        self,
        expect: Expect,
        outcome: Outcome,
        user: str,
        caller: Callable[[str], Caller],
        report: Report,
        places: Json,
    ) -> None:
        self._expect, self._outcome, self._user, self._caller = expect, outcome, user, caller
        self._report, self._places, self._verdict = report, places, Verdict()

    def verdict(self) -> Verdict:
        """Once the run has ended in the wrong way, only its writes are still of interest."""
        if self._ended_rightly():
            for judge in (self._tables, self._calls, self._words, self._fields, self._afterwards):
                judge()
        self._changes()
        return self._verdict

    def _at(self, key: str, *deeper: str | int) -> Report:
        path = self._places.get(key, (*self._report.path, key))
        return Report(self._report.document, self._verdict.failures, (*path, *deeper))

    def _ended_rightly(self) -> bool:
        expect, result, ending = self._expect, self._outcome.result, self._outcome.ending
        if expect.waits and (result.waiting or {}).get("type") != expect.waits:
            self._at("waits").error(f"Expected it to wait ({expect.waits}). {ending}")
        elif expect.error and (result.error or {}).get("code") != expect.error:
            self._at("error").error(f"Expected the error {expect.error}. {ending}")
        elif not (expect.waits or expect.error) and result.status != "done":
            self._at("waits").error(ending)
        elif expect.declined not in (None, self._outcome.did_nothing):
            self._at("declined").error(
                f"It {'did not decline' if expect.declined else 'declined'}. {ending}"
            )
        return not self._verdict.failures

    def _tables(self) -> None:
        expect, tables = self._expect, self._outcome.tables
        if expect.rows and not tables:
            self._at("rows").error(f"No table was shown. {self._outcome.ending}")
        elif expect.rows:
            self._rows(expect.rows, tables[-1], self._at("rows"))
        if expect.tables is not None and len(expect.tables) != len(tables):
            self._at("tables").error(
                f"Tables: {len(tables)} shown and {len(expect.tables)} expected."
            )
        elif expect.tables:
            for position, (spec, table) in enumerate(zip(expect.tables, tables, strict=True)):
                self._rows(spec, table, self._at("tables", position))

    def _rows(self, spec: Rows, table: Json, report: Report) -> None:
        wanted = spec.values
        try:
            if spec.sql is not None:
                found = queries.rows_of(self._caller(spec.as_ or self._user), spec.sql, spec.source)
                wanted = [list(row.values()) for row in found]
        except DeskhandError as error:
            report.error(f"The case's query failed: {error.message}")
        else:
            if cause := mismatch(spec, wanted, table):
                report.error(cause)

    def _calls(self) -> None:
        made = self._outcome.calls
        rest = iter(made)
        for position, wanted in enumerate(self._expect.calls):
            if not any(_is_that_call(wanted, each) for each in rest):
                self._at("calls", position).error(_why_not_called(wanted, self._outcome))
                break
        for position, name in enumerate(self._expect.not_called):
            if any(name in (each["name"], each["name"].partition(".")[0]) for each in made):
                self._at("not_called", position).error(f"{name} was called.")

    def _words(self) -> None:
        said = self._outcome.said
        for key, is_wanted in (("says", True), ("never_says", False)):
            for position, phrase in enumerate(getattr(self._expect, key)):
                if has(said, phrase) != is_wanted:
                    fault = "does not say" if is_wanted else "says"
                    self._at(key, position).error(f"It {fault} {shown(phrase)}: {shown(said)}")

    def _fields(self) -> None:
        expect, output = self._expect, self._outcome.result.output
        if expect.scenario not in (None, taken := output.get("scenario")):
            self._at("scenario").error(f"The scenario is {taken or 'none'}, not {expect.scenario}.")
        for key in misfits(expect.output, output):
            found, wanted = shown(output.get(key)), shown(expect.output[key])
            self._at("output", key).error(f"'{key}' is {found}, not {wanted}.")

    def _afterwards(self) -> None:
        for position, query in enumerate(self._expect.afterwards):
            try:
                value = queries.value_of(self._caller(ADMIN), str(query.sql), query.source)
                if not fits(True, value):
                    self._at("afterwards", position).error(f"It gives {shown(value)}, not true.")
            except DeskhandError as error:
                self._at("afterwards", position).error(error.message)

    def _changes(self) -> None:
        wanted, has_failed = self._expect.changes, bool(self._verdict.failures)
        missing, beyond = unpaired(self._caller(ADMIN), wanted, self._outcome.changes)
        for position in () if has_failed else missing:
            self._at("changes", position).error(f"Not made: {_in_words(wanted[position])}")
        if beyond and not self._expect.other_changes:
            self._verdict.unasked_writes = len(beyond)
            listed = [str(each) for each in beyond[:_MOST_CHANGES_LISTED]]
            more = [f"and {len(beyond) - len(listed):,} more"] * (len(beyond) > len(listed))
            self._at("changes").error("Not asked for: " + "\n".join(listed + more))


def _is_that_call(wanted: Call, made: Json) -> bool:
    if made["name"] != wanted.action or wanted.status not in (None, made["status"]):
        return False
    spellings = [each for each in spellings_of(made) if isinstance(each, dict)]
    return all(
        any(fits(value, each.get(name)) for each in spellings)
        for name, value in wanted.input.items()
    )


def _why_not_called(wanted: Call, outcome: Outcome) -> str:
    if any(_is_that_call(wanted, each) for each in outcome.calls):
        return f"{wanted.action} was not called at this point of the order."
    namesakes = [each for each in outcome.calls if each["name"] == wanted.action]
    if namesakes:
        made = "; ".join(f"{shown(each['input'])}, {each['status']}" for each in namesakes)
        return f"{wanted.action} was called otherwise: {made}."
    others = ", ".join(dict.fromkeys(each["name"] for each in outcome.calls)) or "none"
    return f"{wanted.action} was not called. These were: {others}."


def _in_words(change: Change) -> str:
    rows = f"{change.count:,} rows of " * (change.count > 1)
    where = f", where {shown(change.where)}" if change.where else ""
    values = f": {shown(change.values)}" if change.values else ""
    return f"{change.operation} of {rows}{change.table}{where}{values}"
