"""`eval`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.options import FAILED, AsJson, Options, print_json
from deskhand.core.errors import InputError


def evaluate(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of cases. [default: evals/]")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Only cases with this tag, or with this in their name."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model or alias for every use, or @stable or @preview. Give two to compare.",
        ),
    ] = None,
    repeat: Annotated[int, typer.Option(help="Play each case so many times.")] = 1,
    replay: Annotated[
        bool, typer.Option("--replay", help="Use the cases' recorded replies, and no model.")
    ] = False,
    at_least: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="How many cases must pass.")
    ] = 100,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report as JUnit XML.")
    ] = None,
    traces: Annotated[
        bool, typer.Option("--traces", help="Show the steps of each case that fails.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run test cases on a scratch copy of the data, and report what passed and what it cost."""
    from deskhand.cli.eval_view import show_case, show_totals

    options = Options.of(context, None, as_json)
    with options.desk() as desk, _tidying_up_when_terminated():
        if options.user != Options.user:
            raise InputError("Each case names its own user, with `as`. Leave out --as.")
        _write(junit, "")
        report = desk.evaluate(
            *paths or (),
            only=only or (),
            models=model or (),
            repeat=repeat,
            replay=replay,
            on_case=None if options.as_json else lambda case: show_case(case, traces=traces),
        )
        _write(junit, report.to_junit())
    print_json(report.to_json(traces=traces)) if options.as_json else show_totals(report)
    for total in report.totals:
        played = total["passed"] + total["failed"]
        if not played or 100 * total["passed"] < at_least * played:
            raise typer.Exit(FAILED)


@contextmanager
def _tidying_up_when_terminated() -> Iterator[None]:
    """A CI job is stopped with SIGTERM, which would leave copies of business data behind."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _write(file: Path | None, text: str) -> None:
    """Also before the cases run, so that a wrong path costs no time and no old report stays."""
    try:
        if file is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None
