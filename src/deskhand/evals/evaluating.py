"""An eval from start to end: read the cases, check them, and play each with each model."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.loader import LiveWorkspace, in_file_order
from deskhand.core.problems import InvalidWorkspace, Problem
from deskhand.evals.checks import check_cases
from deskhand.evals.models import ChosenModels, Replayer
from deskhand.evals.playing import Play
from deskhand.evals.reading import Entry, read_cases
from deskhand.evals.report import Attempt, CaseResult, EvalReport
from deskhand.evals.scratch import Bench
from deskhand.evals.values import has
from deskhand.llm.alias import check_model_name
from deskhand.llm.messages import Client
from deskhand.llm.models import Models

MOST_REPEATS = 100
_RAN_OUT = "The model was asked more often than when this was recorded. Record it again."


@dataclass(frozen=True)
class Evaluation:
    definitions: LiveWorkspace
    stand_in: Client | None
    models: Sequence[str]
    repeat: int
    replay: bool
    on_case: Callable[[CaseResult], None] | None

    def run(self, paths: Sequence[str | Path], only: Sequence[str]) -> EvalReport:
        self._check_the_call()
        problems: list[Problem] = []
        entries = read_cases(self.definitions.current().folder, paths, problems)
        entries = entries if problems else _picked(entries, only)
        with tempfile.TemporaryDirectory(prefix="deskhand-eval-") as folder:
            bench = Bench(self.definitions, Path(folder))
            with bench.scratch(Models()) as scratch:
                check_cases(entries, scratch, problems)
            if problems:
                raise InvalidWorkspace(in_file_order(problems))
            choices: Sequence[str | None] = [*dict.fromkeys(self.models)] or [None]
            return EvalReport([self._result(bench, e, name) for name in choices for e in entries])

    def _check_the_call(self) -> None:
        if not 1 <= self.repeat <= MOST_REPEATS:
            raise InputError(f"A case can be repeated 1 to {MOST_REPEATS} times.")
        if self.replay and self.models:
            raise InputError("A replay asks no model, so none can be chosen for it.")
        for name in self.models:
            whole = f"standard{name}" if name.startswith("@") else name
            check_model_name(self.definitions.current(), whole)

    def _result(self, bench: Bench, entry: Entry, model: str | None) -> CaseResult:
        attempts = [self._attempt(bench, entry, model) for _ in range(self.repeat)]
        place = entry.document.file, entry.line
        result = CaseResult(entry.case.title, *place, entry.tags, model, attempts)
        if self.on_case:
            self.on_case(result)
        return result

    def _attempt(self, bench: Bench, entry: Entry, model: str | None) -> Attempt:
        replayer = Replayer(entry.case.replay)
        models = ChosenModels(model, replayer if self.replay else self.stand_in)
        with bench.scratch(models, entry) as scratch:
            attempt = Play(entry, scratch).attempt()
        if not replayer.ran_out:
            return attempt
        if entry.case.replay is None:
            return replace(attempt, status="skipped", failures=[])
        failures: list[Problem] = []
        entry.report(failures).at("replay").error(_RAN_OUT)
        return replace(attempt, status="failed", failures=failures)


def _picked(entries: list[Entry], only: Sequence[str]) -> list[Entry]:
    """Each word is a tag, or else a part of a name."""
    tags = dict.fromkeys(tag for each in entries for tag in each.tags)

    def picks(word: str, entry: Entry) -> bool:
        return word in entry.tags if word in tags else has(entry.case.title, word)

    for word in only:
        if not any(picks(word, each) for each in entries):
            cause = f"No case has {shortened(word)} as a tag or in its name."
            raise InputError(cause + suggestion(word, tags))
    return [each for each in entries if not only or any(picks(word, each) for word in only)]
