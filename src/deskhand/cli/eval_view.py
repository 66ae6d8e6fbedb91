"""Prints an eval for people."""

import textwrap

from rich.text import Text

from deskhand.cli.display import out, printable, show_note, show_rows
from deskhand.cli.trace_view import show_steps
from deskhand.core.values import Json
from deskhand.evals.report import CaseResult, EvalReport

_MARKS = {"passed": ("pass", "green"), "failed": ("FAIL", "red"), "skipped": ("skip", "dim")}


def show_case(case: CaseResult, *, traces: bool) -> None:
    times = len(case.attempts)
    notes = [case.model, f"{case.passes} of {times}" if times > 1 else None]
    notes.append(f"{sum(each.seconds for each in case.attempts) / times:.1f} s")
    about = f"  ({', '.join(filter(None, notes))})"
    line = Text.assemble(_MARKS[case.status], "  ", printable(case.name), (printable(about), "dim"))
    out.print(line, soft_wrap=True)
    for failure in case.failures:
        out.print(textwrap.indent(printable(str(failure)), " " * 6), soft_wrap=True)
    if traces and case.status == "failed":
        show_steps(next(each for each in case.attempts if each.status == "failed").steps)


def show_totals(report: EvalReport) -> None:
    totals = report.totals
    out.print()
    if tags := [tag for tag, own in totals[0]["tags"].items() if own["passed"] or own["failed"]]:
        show_rows([{"tag": tag} | _of_a_tag(totals, tag) for tag in tags], most=None)
        out.print()
    if differences := report.differences:
        show_rows([{"passes of": each["name"]} | each["passes"] for each in differences], most=None)
        out.print()
    for total in totals:
        out.print(printable(_summary(total)), soft_wrap=True)
    if totals[0]["skipped"]:
        show_note("A case is skipped where it needs a model and has no recorded replies.")


def _of_a_tag(totals: list[Json], tag: str) -> Json:
    return {each["model"] or "passed": _share(each["tags"][tag]) for each in totals}


def _share(counts: Json) -> str:
    return f"{counts['passed']} of {counts['passed'] + counts['failed']}"


def _summary(total: Json) -> str:
    others = {"skipped": "skipped", "unsteady": "unsteady", "unasked_writes": "changed unasked"}
    counts = "".join(f", {total[key]} {words}" for key, words in others.items() if total[key])
    cost = "unknown" if total["cost"] is None else f"{float(total['cost']):.6f}".rstrip("0")
    return (
        f"{total['model'] + ': ' if total['model'] else ''}{_share(total)} passed{counts}. "
        f"Model calls {total['model_calls']:,}, tokens {total['input_tokens']:,} in and "
        f"{total['output_tokens']:,} out, cost {cost.rstrip('.')}, "
        f"{total['seconds']:.1f} s (median {total['median_seconds']:.1f} s)."
    )
