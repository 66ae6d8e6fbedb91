"""What an eval found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from statistics import median
from typing import Literal

from deskhand.core.problems import Problem
from deskhand.core.values import Json, plain
from deskhand.llm.usage.tallies import Used

Status = Literal["passed", "failed", "skipped"]
_COUNTS = ("model_calls", "input_tokens", "cached_tokens", "output_tokens")


@dataclass(frozen=True)
class Attempt:
    """One playing of a case."""

    status: Status
    failures: Sequence[Problem]
    unasked_writes: int
    """The rows that it changed beyond those that the case lists."""
    said: str
    used: Used
    seconds: float
    """Of its runs, without the judging."""
    steps: Sequence[Json] = field(repr=False)
    """As a trace has them."""

    def to_json(self, *, traces: bool = False) -> Json:
        failures = [{k: getattr(f, k) for k in ("file", "line", "message")} for f in self.failures]
        own = {"status": self.status, "failures": failures, "said": self.said}
        return own | _spent([self]) | ({"steps": list(self.steps)} if traces else {})


@dataclass(frozen=True)
class CaseResult:
    name: str
    file: str
    line: int
    tags: Sequence[str]
    model: str | None
    """As it was chosen. None stands for the workspace's own."""
    attempts: Sequence[Attempt]

    @property
    def status(self) -> Status:
        """It has passed only if every attempt has."""
        found = {each.status for each in self.attempts}
        return "failed" if "failed" in found else "skipped" if "skipped" in found else "passed"

    @property
    def passes(self) -> int:
        return sum(each.status == "passed" for each in self.attempts)

    @property
    def failures(self) -> list[Problem]:
        return list(dict.fromkeys(each for attempt in self.attempts for each in attempt.failures))

    def to_json(self, *, traces: bool = False) -> Json:
        attempts = [each.to_json(traces=traces) for each in self.attempts]
        own = {key: getattr(self, key) for key in ("name", "file", "line", "tags", "model")}
        return own | {"status": self.status, "attempts": attempts}


@dataclass(frozen=True)
class EvalReport:
    cases: Sequence[CaseResult]
    """Every case for the first model, then every case for the next."""

    @property
    def failed(self) -> list[CaseResult]:
        return [each for each in self.cases if each.status == "failed"]

    @property
    def by_model(self) -> dict[str | None, list[CaseResult]]:
        models = dict.fromkeys(each.model for each in self.cases)
        return {model: [each for each in self.cases if each.model == model] for model in models}

    @property
    def totals(self) -> list[Json]:
        """One for each model."""
        return [{"model": model} | _total(cases) for model, cases in self.by_model.items()]

    @property
    def differences(self) -> list[Json]:
        """The cases that pass more often with one model than with another."""
        return [
            {key: getattr(alike[0], key) for key in ("name", "file", "line")}
            | {"passes": {each.model: each.passes for each in alike}}
            for alike in zip(*self.by_model.values(), strict=True)
            if len({each.passes for each in alike}) > 1
        ]

    def to_json(self, *, traces: bool = False) -> Json:
        cases = [each.to_json(traces=traces) for each in self.cases]
        return {"totals": self.totals, "differences": self.differences, "cases": cases}

    def to_junit(self) -> str:
        from deskhand.evals.junit import junit_xml

        return junit_xml(self)


def _total(cases: Sequence[CaseResult]) -> Json:
    attempts = [attempt for each in cases if each.status != "skipped" for attempt in each.attempts]
    tags = sorted({tag for each in cases for tag in each.tags})
    return {
        **_counted(cases),
        "unsteady": sum(0 < each.passes < len(each.attempts) for each in cases),
        **_spent(attempts),
        "median_seconds": round(median([each.seconds for each in attempts] or [0]), 3),
        "tags": {tag: _counted([each for each in cases if tag in each.tags]) for tag in tags},
    }


def _counted(cases: Sequence[CaseResult]) -> Json:
    statuses = [each.status for each in cases]
    return {status: statuses.count(status) for status in ("passed", "failed", "skipped")}


def _spent(attempts: Sequence[Attempt]) -> Json:
    """The cost is None where any call was of a model without a price."""
    used = [asdict(each.used) for each in attempts]
    cost = sum((each["known_cost"] for each in used), Decimal())
    return {
        "unasked_writes": sum(each.unasked_writes for each in attempts),
        **{name: sum(each[name] for each in used) for name in _COUNTS},
        "cost": None if any(each["unpriced_calls"] for each in used) else plain(cost),
        "seconds": round(sum(each.seconds for each in attempts), 3),
    }
