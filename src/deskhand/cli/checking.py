"""`check` and `schema`."""

import json

import typer

from deskhand.cli.options import DONE, WRONG_CALL, AsJson, Options, print_json


def check(context: typer.Context, as_json: AsJson = False) -> None:
    """Report every mistake in the definitions, also against the live schemas."""
    from deskhand.app import Deskhand
    from deskhand.cli.display import counted, printable

    options = Options.of(context, None, as_json)
    with options.reporting_errors():
        problems = Deskhand.check(options.folder)
    mistakes = sum(not problem.advice for problem in problems)
    if options.as_json:
        print_json({"ok": not mistakes, "problems": [problem.to_json() for problem in problems]})
    else:
        for problem in problems:
            typer.echo(printable(str(problem)))
        typer.echo(f"{counted(mistakes, 'mistake')}." if mistakes else "The workspace is valid.")
    raise typer.Exit(WRONG_CALL if mistakes else DONE)


def schema(context: typer.Context, as_json: AsJson = False) -> None:
    """Print the JSON Schema of a definition, for your editor."""
    from deskhand.core.kinds import editor_schema

    with Options.of(context, None, as_json).reporting_errors():
        described = editor_schema()
    typer.echo(json.dumps(described, indent=1))
