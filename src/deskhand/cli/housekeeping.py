"""`backup`, `restore`, `move-state`, `prune` and `erase`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import FAILED, AsJson, Options, print_json
from deskhand.core.errors import Refused

if TYPE_CHECKING:
    from deskhand.core.values import Json

Replace = Annotated[
    bool, typer.Option("--replace", help="Discard what the state that is written holds now.")
]


def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A new file. It is compressed if it ends in .gz.")],
    as_json: AsJson = False,
) -> None:
    """Save the state to a file, also while it is in use."""
    with _as_admin(context, as_json) as options:
        from deskhand.app import Deskhand

        summary = Deskhand.backup(options.folder, file)
    _report(options, summary, f"Saved {_contents(summary)} to {file}.")


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that `backup` has written.")],
    replace: Replace = False,
    as_json: AsJson = False,
) -> None:
    """Load a backup into the state, whole or not at all."""
    from deskhand.cli.display import local_time

    with _as_admin(context, as_json) as options:
        from deskhand.app import Deskhand

        summary = Deskhand.restore(options.folder, file, replace=replace)
    moment = local_time(summary["made_at"])
    _report(options, summary, f"Restored {_contents(summary)}, as of {moment}.")


def move_state(context: typer.Context, replace: Replace = False, as_json: AsJson = False) -> None:
    """Move the embedded state to the PostgreSQL database in DESKHAND_STATE_URL."""
    with _as_admin(context, as_json) as options:
        from deskhand.app import Deskhand

        summary = Deskhand.move_state(options.folder, replace=replace)
    advice = "From now on, every process needs this DESKHAND_STATE_URL."
    _report(options, summary, f"Moved {_contents(summary)}. {advice}")


def prune(
    context: typer.Context,
    older_than: Annotated[
        str, typer.Option(metavar="DURATION", help="The age, such as 90d. At least a day.")
    ],
    failed_older_than: Annotated[
        str | None,
        typer.Option(metavar="DURATION", help="The age for failed runs. [default: they stay]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Remove old runs, conversations and files that nothing needs any more."""
    from deskhand.cli.display import show_note

    with _as_admin(context, as_json) as options, options.desk() as desk:
        outcome = desk.prune(older_than, failed_older_than=failed_older_than)
    _report(options, outcome, f"Removed {_listed(outcome['removed'])}.")
    for note in () if options.as_json else outcome["notes"]:
        show_note(note)


def erase(
    context: typer.Context,
    user: Annotated[str, typer.Argument(metavar="USER", help="The user's name.")],
    as_json: AsJson = False,
) -> None:
    """Erase a user's conversations, with their files and the values in their traces."""
    from deskhand.cli.display import show_error

    with _as_admin(context, as_json) as options, options.desk() as desk:
        outcome = desk.erase(user)
    _report(options, outcome, f"Erased {_listed(outcome['removed'])}.")
    if outcome["unfinished"] and not options.as_json:
        show_error(
            f"The conversations of these runs stay: {', '.join(outcome['unfinished'])}. Let them "
            "end, or end them with `deskhand cancel RUN`, and then erase again."
        )
    if outcome["unfinished"]:
        raise typer.Exit(FAILED)


@contextmanager
def _as_admin(context: typer.Context, as_json: bool) -> Iterator[Options]:
    options = Options.of(context, None, as_json)
    with options.reporting_errors():
        if options.user != Options.user:
            raise Refused("Only admin may manage the state. Leave out --as.")
        yield options


def _report(options: Options, outcome: "Json", said: str) -> None:
    print_json(outcome) if options.as_json else typer.echo(said)


def _contents(summary: "Json") -> str:
    from deskhand.cli.display import counted

    return f"{counted(summary['rows'], 'row')} and {counted(summary['in_flight'], 'run')} in flight"


def _listed(removed: dict[str, int]) -> str:
    from deskhand.cli.display import counted

    nouns = {what.replace("_", " ").removesuffix("s"): count for what, count in removed.items()}
    return ", ".join(counted(count, noun) for noun, count in nouns.items()) or "nothing"
