"""`serve`."""

import signal
import threading
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import Options

if TYPE_CHECKING:
    from deskhand.server.site import Site


class LogFormat(StrEnum):
    text = "text"
    json = "json"


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 is every one.")
    ] = "127.0.0.1",
    no_worker: Annotated[
        bool, typer.Option("--no-worker", help="Leave queued runs to `deskhand worker`.")
    ] = False,
    log_format: Annotated[LogFormat, typer.Option(help="The form of the log.")] = LogFormat.text,
) -> None:
    """Serve the console, the HTTP API, MCP and Chat Completions, until stopped."""
    with Options.of(context, None, False).desk() as desk:
        from deskhand.runs.loop import WAKE_SECONDS
        from deskhand.server.operation.logs import configure_logging
        from deskhand.server.serving import serving

        configure_logging(log_format.value)
        stopping = stopped_by_a_signal()
        with serving(desk, host, port, worker=not no_worker, stopping=stopping) as site:
            _greet(site)
            while not stopping.wait(WAKE_SECONDS):
                pass


def stopped_by_a_signal() -> threading.Event:
    """The first Ctrl-C or SIGTERM sets it, and the second ends the process."""
    stopped, numbers = threading.Event(), (signal.SIGINT, signal.SIGTERM)

    def stop(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        stopped.set()

    for number in numbers:
        signal.signal(number, stop)
    return stopped


def _greet(site: "Site") -> None:
    from deskhand.server.signin.welcome import first_link

    typer.echo(f"Serving {site.desk.folder.name} at {site.url()}")
    if link := first_link(site):
        typer.echo(f"To set admin's password, open this link. It works once: {link}")
    typer.echo("Ctrl-C stops once the runs under way have ended; twice, at once.")
