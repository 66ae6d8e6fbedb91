"""Prints each case as it ends, and then the sides' totals beside each other."""

from deskhand.core.values import Json
from deskhand.evals.report import CaseResult, EvalReport

_FIGURES = {
    "Failures": "failed",
    "Unasked writes (rows)": "unasked_writes",
    "Model calls": "model_calls",
    "Tokens in": "input_tokens",
    "  of them cached": "cached_tokens",
    "Tokens out": "output_tokens",
    "Tokens": "tokens",
    "Seconds": "seconds",
    "Median seconds": "median_seconds",
}


def print_case(side: str, case: CaseResult, *, with_causes: bool) -> None:
    print(f"{side:12}{case.status:7}{case.attempts[0].seconds:6.1f} s  {case.name}", flush=True)
    for failure in case.failures if with_causes else ():
        print(f"{'':29}{' '.join(failure.message.split())[:400]}", flush=True)


def print_totals(played: dict[str, list[CaseResult]]) -> None:
    totals = {side: _total(cases) for side, cases in played.items()}
    print()
    _print_row("", list(totals))
    for tag in next(iter(totals.values()))["tags"]:
        _print_row(tag, [_passes(each["tags"][tag]) for each in totals.values()])
    _print_row("Right", [_passes(each) for each in totals.values()])
    for label, key in _FIGURES.items():
        _print_row(label, [f"{round(each[key], 1):,}" for each in totals.values()])
    if (ours := totals.pop("deskhand", None)) and totals:
        print("\nDeskhand's share of the better peer's:")
        for key in ("failed", "tokens", "seconds", "median_seconds"):
            best = min(each[key] for each in totals.values())
            label = next(label for label, named in _FIGURES.items() if named == key)
            _print_row(label, [f"{ours[key] / best:.2f}" if best else f"{ours[key]} against 0"])


def _total(cases: list[CaseResult]) -> Json:
    total = EvalReport(cases).to_json()["totals"][0]
    return total | {"tokens": total["input_tokens"] + total["output_tokens"]}


def _passes(counts: Json) -> str:
    played = counts["passed"] + counts["failed"]
    return f"{counts['passed']} of {played} ({counts['passed'] / played:.0%})"


def _print_row(label: str, cells: list[str]) -> None:
    print(f"{label:22}{''.join(f'{each:>20}' for each in cells)}")
