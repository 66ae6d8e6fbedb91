"""`runs`, `trace`, `conversations` and `recover`."""

from typing import Annotated

import typer

from deskhand.cli.options import As, AsJson, Limit, Options, Run, print_json


def runs(
    context: typer.Context, limit: Limit = 20, user: As = None, as_json: AsJson = False
) -> None:
    """List the newest runs."""
    from deskhand.cli.display import brief, local_time, show_rows

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        recent = desk.runs(user=options.user, limit=limit)
    if options.as_json:
        print_json({"runs": recent})
        return
    rows = [
        {"run": run["run"], "started": local_time(run["started_at"])}
        | {key: run[key] for key in ("user", "action", "status")}
        | {"input": brief(run["input"], 50)}
        for run in recent
    ]
    show_rows(rows, most=None)


def trace(
    context: typer.Context,
    run: Run = None,
    full: Annotated[bool, typer.Option("--full", help="Show whole requests and replies.")] = False,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Show each agent, action and model call of a run."""
    from deskhand.cli.trace_view import show_trace

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        found = desk.trace(run or options.newest_run(desk), user=options.user)
    print_json(found) if options.as_json else show_trace(found, full=full)


def notifications(
    context: typer.Context, limit: Limit = 20, user: As = None, as_json: AsJson = False
) -> None:
    """List what a user has been told."""
    from deskhand.cli.display import local_time, show_rows

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        recent = desk.notifications(user=options.user, limit=limit)
    if options.as_json:
        print_json({"notifications": recent})
    else:
        told = [
            {"at": local_time(n["made_at"]), "text": n["text"], "run": n["run"]} for n in recent
        ]
        show_rows(told, most=None)


def conversations(
    context: typer.Context, limit: Limit = 20, user: As = None, as_json: AsJson = False
) -> None:
    """List a user's conversations."""
    from deskhand.cli.display import local_time, show_rows

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        recent = desk.conversations(user=options.user, limit=limit)
    if options.as_json:
        print_json({"conversations": recent})
    else:
        show_rows([each | {"used_at": local_time(each["used_at"])} for each in recent], most=None)


def recover(
    context: typer.Context,
    silent_for: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="Since its last heartbeat. [default: 20]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Finish the runs of a process that was killed. No write is repeated."""
    from deskhand.cli.display import show_rows
    from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS

    options = Options.of(context, None, as_json)
    seconds = DEAD_AFTER_SECONDS if silent_for is None else silent_for
    with options.desk() as desk:
        results = desk.recover(silent_for=seconds)
    if options.as_json:
        print_json({"results": [result.to_json() for result in results]})
    elif results:
        show_rows([{"run": result.run, "status": result.status} for result in results], most=None)
    else:
        typer.echo(
            f"No run is left over from a process that has been silent for {seconds:g} seconds."
        )
