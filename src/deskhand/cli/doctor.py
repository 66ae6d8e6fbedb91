"""`doctor`."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import DONE, FAILED, WRONG_CALL, AsJson, Options, print_json

if TYPE_CHECKING:
    from deskhand.doctor.finding import Finding


def doctor(
    context: typer.Context,
    ask_models: Annotated[
        bool,
        typer.Option(
            "--ask-models", help="Send each hosted model one short request. It may be billed."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Look over the definitions, sources, models, state and extras, and say what to fix."""
    options = Options.of(context, None, as_json)
    with options.reporting_errors():
        from deskhand.doctor.examination import WORKSPACE, examine

        findings = examine(options.folder, ask_models=ask_models)
    failing = {each.area for each in findings if each.level == "problem"}
    if options.as_json:
        print_json({"ok": not failing, "findings": [*map(asdict, findings)]})
    else:
        _show(findings)
    raise typer.Exit(WRONG_CALL if WORKSPACE in failing else FAILED if failing else DONE)


def _show(findings: "list[Finding]") -> None:
    from deskhand.cli.display import counted, printable

    for area, theirs in groupby(findings, lambda each: each.area):
        typer.echo(area.capitalize())
        for each in theirs:
            typer.echo(printable(f"  {each.level:<8} {each.subject}: {each.message}"))
    levels = [each.level for each in findings]
    typer.echo(", ".join(counted(levels.count(it), it) for it in ("problem", "warning")) + ".")
