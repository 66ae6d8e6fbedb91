"""`answer`, `waiting`, `retry` and `cancel`."""

from typing import Annotated

import typer

from deskhand.cli.options import DONE, As, AsJson, Options, exit_status, print_json


def answer(
    context: typer.Context,
    run: Annotated[str, typer.Argument(help="The id of the waiting run.")],
    choose: Annotated[
        str | None, typer.Option(metavar="KEY", help="The key of an option, or `none`.")
    ] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Agree to what was shown.")] = False,
    reject: Annotated[bool, typer.Option("--reject", help="Decline it.")] = False,
    text: Annotated[
        str | None, typer.Option(help="An answer in words, or the reason for --reject.")
    ] = None,
    values: Annotated[
        str | None, typer.Option(metavar="JSON", help="A task's form, filled in.")
    ] = None,
    pause: Annotated[
        str | None, typer.Option(metavar="ID", help="Only if this is still its `waiting.id`.")
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Answer a waiting run, and carry it on."""
    from deskhand.cli.progress import followed
    from deskhand.core.errors import InputError
    from deskhand.core.values import Json, from_text

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        if approve and reject:
            raise InputError("Give --approve or --reject, not both.")
        verdict = approve if approve or reject else None
        form = None if values is None else from_text(values, "--values")
        said: Json = {"choose": choose, "approve": verdict, "text": text, "values": form}
        result = followed(desk, options, desk.answer, run, pause=pause, **said)
    raise typer.Exit(exit_status(result))


def retry(
    context: typer.Context,
    run: Annotated[str, typer.Argument(help="The id of the failed run.")],
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Take a failed run up again at the step that failed."""
    from deskhand.cli.progress import followed

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        result = followed(desk, options, desk.retry, run)
    raise typer.Exit(exit_status(result))


def waiting(context: typer.Context, user: As = None, as_json: AsJson = False) -> None:
    """List the waiting runs that a user began or may answer."""
    from deskhand.cli.waiting_view import show_waiting_runs

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        entries = desk.waiting(user=options.user)
    print_json({"runs": entries}) if options.as_json else show_waiting_runs(entries, options)


def cancel(
    context: typer.Context,
    run: Annotated[str, typer.Argument(help="The run's id.")],
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """End a run that waits, is queued or is under way. What it has written stays."""
    from deskhand.cli.result_view import show_result

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        result = desk.cancel(run, user=options.user)
    print_json(result.to_json()) if options.as_json else show_result(result)
    raise typer.Exit(DONE if result.status == "cancelled" else exit_status(result))
