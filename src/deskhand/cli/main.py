"""The `deskhand` command. Each command imports what it needs, so that `--help` is quick."""

import atexit
import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli import (
    accounts,
    answering,
    artifacts,
    calling,
    checking,
    doctor,
    evaluating,
    history,
    housekeeping,
    importing,
    init,
    mcp,
    recording,
    routing,
    serving,
    talking,
    training,
    triggers,
    upkeep,
    usage,
)
from deskhand.cli.options import FAILED, As, AsJson, Options
from deskhand.cli.parsing import Commands

DEBUG_VARIABLE = "DESKHAND_DEBUG"

app = typer.Typer(
    cls=Commands,
    help="Agents on the database that you already have, with each user's own rights.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(init.init)
app.command()(checking.check)
app.command()(doctor.doctor)
app.command()(checking.schema)
app.command("import")(importing.import_file)
app.command()(calling.actions)
app.command()(calling.call)
app.command()(routing.agents)
app.command()(routing.route)
app.command()(talking.ask)
app.command()(talking.chat)
app.command()(answering.answer)
app.command()(answering.waiting)
app.command()(answering.retry)
app.command()(answering.cancel)
app.command()(artifacts.artifact)
app.command()(upkeep.sync)
app.command()(training.train)
app.command()(training.models)
app.command()(serving.serve)
app.command()(mcp.mcp)
app.command()(upkeep.worker)
app.command()(triggers.triggers)
app.command()(accounts.token)
app.command()(accounts.tokens)
app.command()(accounts.revoke)
app.command()(accounts.password_link)
app.command()(accounts.forget)
app.command()(history.conversations)
app.command()(history.notifications)
app.command()(history.runs)
app.command()(history.trace)
app.command("eval")(evaluating.evaluate)
app.command()(recording.to_case)
app.command()(recording.to_example)
app.command()(usage.usage)
app.command()(history.recover)
app.command()(housekeeping.backup)
app.command()(housekeeping.restore)
app.command()(housekeeping.move_state)
app.command()(housekeeping.prune)
app.command()(housekeeping.erase)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("deskhand"))
        raise typer.Exit


@app.callback()
def _shared_options(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", metavar="WORKSPACE", help="The workspace's folder.")
    ] = Path(),
    user: As = None,
    as_json: AsJson = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    context.obj = Options(folder, Options.user if user is None else user, as_json)


def main() -> None:
    atexit.register(gc.freeze)  # Python's last search for garbage takes half a second.
    if os.environ.get(DEBUG_VARIABLE):
        logging.basicConfig()
        logging.getLogger("deskhand").setLevel(logging.DEBUG)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app()
    except SystemExit as ending:
        if ending.code == FAILED:
            _leave_stuck_steps_behind()
        raise


def _leave_stuck_steps_behind() -> None:
    """Python would wait at exit for a cancelled step's thread, which nothing can interrupt."""
    from deskhand.runs.loop import steps_are_stuck

    if steps_are_stuck():
        sys.stdout.flush()
        os._exit(FAILED)
