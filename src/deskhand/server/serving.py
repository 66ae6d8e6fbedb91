"""Listens on a port, with a worker beside it, and stops without losing a run."""

import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

import uvicorn

from deskhand.app import Deskhand, visitor_of, work_for
from deskhand.core.errors import DeskhandError
from deskhand.core.principal import ADMIN
from deskhand.runs.heartbeat import Heartbeat
from deskhand.runs.state import State
from deskhand.server.application import application
from deskhand.server.operation.run_watching import watch_runs
from deskhand.server.site import Site

SECONDS_FOR_LAST_REQUESTS = 30


@contextmanager
def serving(
    desk: Deskhand,
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    worker: bool = True,
    stopping: threading.Event | None = None,
) -> Iterator[Site]:
    """`stopping` is set where the server or its worker fails, and leaving raises why."""
    with _listening(host, port) as listener, ExitStack() as stack:
        site = Site(desk, _address(host, listener.getsockname()[1]), stopping)
        server = uvicorn.Server(_configuration(site))
        watch_runs(desk)
        if worker:
            is_working = threading.Event()
            working = _beside(stack, site, lambda: work_for(desk, site.stopping, is_working.set))
            stack.callback(site.stopping.set)
            _until(is_working.is_set, working)
        else:
            # Before its first run it would have none, and a restore or a move would overlook it.
            stack.callback(Heartbeat(visitor_of(desk, ADMIN).services[State]).stop)
        listening = _beside(stack, site, lambda: server.run([listener]))
        stack.callback(setattr, server, "should_exit", True)
        stack.callback(site.stopping.set)
        _until(lambda: server.started, listening)
        yield site


def _configuration(site: Site) -> uvicorn.Config:
    return uvicorn.Config(
        application(site),
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_FOR_LAST_REQUESTS,
    )


def _beside(stack: ExitStack, site: Site, work: Callable[[], None]) -> Future[None]:
    future = stack.enter_context(ThreadPoolExecutor(1, "deskhand-server")).submit(work)
    future.add_done_callback(lambda _: site.stopping.set())
    stack.callback(future.result)
    return future


def _until(is_ready: Callable[[], bool], starting: Future[None]) -> None:
    while not is_ready():
        if wait([starting], 0.01).done:
            raise DeskhandError("The server did not start. Its log says why.")


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise DeskhandError(
            f"Deskhand cannot listen on {host}, port {port}: {cause}. Try --port or --host."
        ) from None
    # Connections inherit it. Without it, each reply's body waits 40 ms for its headers' receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
