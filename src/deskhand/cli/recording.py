"""`to-case` and `to-example`."""

from dataclasses import replace
from typing import Annotated

import typer

from deskhand.cli.options import As, AsJson, Options, Run, print_json


def to_case(
    context: typer.Context,
    run: Run = None,
    name: Annotated[str | None, typer.Option(help="The case's name in reports.")] = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Leave out the conversation's earlier messages.")
    ] = False,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Save a run as a test case, with the model's replies for a replay."""
    from deskhand.cli.display import out, printable

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        run = run or options.newest_run(desk)
        saved = desk.to_case(run, name=name, alone=alone, user=options.user)
    if options.as_json:
        print_json(saved)
        return
    replay = replace(options, user=Options.user).command("eval", saved["file"], "--replay")
    lines = [f"Saved {saved['file']}.", *saved["notes"], f"Replay it with: {replay}"]
    out.print(printable("\n".join(lines)), soft_wrap=True)


def to_example(
    context: typer.Context,
    run: Run = None,
    ask: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its words, if not the run's message.")
    ] = None,
    action: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which, where the run called several.")
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Add a run that was right to the examples of the action that it called."""
    from deskhand.cli.display import out, printable
    from deskhand.core.values import to_text

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        run = run or options.newest_run(desk)
        saved = desk.to_example(run, ask=ask, action=action, user=options.user)
    if options.as_json:
        print_json(saved)
        return
    example = to_text({key: saved[key] for key in ("ask", "input")})
    out.print(
        printable(f"Added to {saved['action']} in {saved['file']}: {example}"), soft_wrap=True
    )
