"""The `server` kind."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic import Field

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace

REQUESTS_A_MINUTE = 6_000
RUNS_AT_ONCE = 32
QUEUED_RUNS = 1_000
QUEUED_CHATS = 256
QUEUED_JOBS = 10_000

_ORIGIN = re.compile(r"(https?)://([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::([1-9][0-9]{0,4}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}


class Server(Definition):
    """The settings of `deskhand serve`. A workspace has one of these, or none."""

    namespace = "server"
    read_afresh = True

    url: str | None = None
    """The address that people use, such as `https://desk.example`. Links and sign-in need it
    behind a proxy. May use `${env:NAME}`."""
    requests_a_minute: int = Field(REQUESTS_A_MINUTE, gt=0)
    """The most requests that one user may make to one process."""
    runs_at_once: int = Field(RUNS_AT_ONCE, gt=0)
    """The most runs that one user may wait for, and the most that they may follow, in one
    process."""
    queued_runs: int = Field(QUEUED_RUNS, gt=0)
    """The most unfinished runs that one user may have, when they start one in the background."""
    queued_chats: int = Field(QUEUED_CHATS, gt=0)
    """The most messages that may be unfinished, of all users in all processes, when one is sent in
    the background. Raise it as you add workers."""
    queued_jobs: int = Field(QUEUED_JOBS, gt=0)
    """The same for all other runs. One that waits for an answer, a time or an event is not
    counted."""
    embed_in: Many[str] = ()
    """The sites that may embed the chat and AI buttons, each as an origin such as
    `https://crm.example`. May use `${env:NAME}`."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Server":
        return next(iter(workspace.all(cls)), None) or cls(kind="server", name="server")

    def address(self) -> str | None:
        if self.url is None:
            return None
        parts = urlsplit(address := environment.resolve(self.url).rstrip("/"))
        if parts.scheme not in ("http", "https") or address != f"{parts.scheme}://{parts.netloc}":
            raise DefinitionError("The server's `url` is http:// or https:// and a host, no more.")
        return address

    def hosts(self) -> set[str]:
        """The origins in `embed_in`, but for those with a mistake, which `check` names."""
        origins = set()
        for written in self.embed_in:
            with suppress(DefinitionError):
                origins.add(_origin(written))
        return origins

    def check(self, workspace: Workspace, report: Report) -> None:
        if (first := Server.of(workspace)) is not self:
            report.at("name").error(f"There is one `server` already: {first.name}.")
        if "${env:" not in (self.url or ""):
            with report.at("url").catching():
                self.address()
        self._check_hosts(report, live=False)

    def check_live(self, caller: Caller, report: Report) -> None:
        with report.at("url").catching():
            self.address()
        self._check_hosts(report, live=True)

    def _check_hosts(self, report: Report, *, live: bool) -> None:
        for position, written in enumerate(self.embed_in):
            if ("${env:" in written) == live:
                with report.at("embed_in", position).catching():
                    _origin(written)


def _origin(written: str) -> str:
    """As a browser spells it."""
    if not (found := _ORIGIN.fullmatch(environment.resolve(written).lower())):
        raise DefinitionError(
            "An origin is http:// or https://, a host and perhaps a port, with no path and no `*`."
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + ("" if port in (None, _USUAL_PORTS[scheme]) else f":{port}")
