"""`answer`."""

from typing import Annotated

import typer

from deskhand.cli.options import As, AsJson, Options, exit_status


def answer(
    context: typer.Context,
    run: Annotated[str, typer.Argument(help="The id of the waiting run.")],
    choose: Annotated[
        str | None, typer.Option(metavar="KEY", help="The key of an option, or `none`.")
    ] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Agree to what was shown.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Decline it.")] = False,
    text: Annotated[str | None, typer.Option(help="An answer in words.")] = None,
    pause: Annotated[
        str | None, typer.Option(metavar="ID", help="Only if this is still its `waiting.id`.")
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Answer a waiting run, and carry it on."""
    from deskhand.cli.progress import followed
    from deskhand.core.errors import InputError

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        if approve and reject:
            raise InputError("Give --approve or --reject, not both.")
        verdict = approve if approve or reject else None
        result = followed(
            options, desk.answer, run, choose=choose, approve=verdict, text=text, pause=pause
        )
    raise typer.Exit(exit_status(result))
