"""The `notifier` kind."""

from collections.abc import Iterable
from email.utils import parseaddr
from typing import Literal
from urllib.parse import SplitResult, unquote, urlsplit

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace

_Type = Literal["approval", "task", "message", "waiting", "done", "failed", "rejected", "expired"]
_SCHEMES = {"smtp": ("smtp", "smtps"), "webhook": ("http", "https")}


class Notifier(Definition):
    """Sends notifications on, by email or to a webhook. A worker does the sending."""

    namespace = "notifier"
    read_afresh = True

    smtp: str | None = None
    """The mail server, as `smtp://USER:PASSWORD@HOST:587`, or `smtps://…` for TLS from the start.
    Usually `${env:NAME}`."""
    sender: str | None = None
    """The address that the mail comes from."""
    attribute: str = "email"
    """The attribute of a user that holds their address."""
    webhook: str | None = None
    """An address that gets each notification as JSON. Usually `${env:NAME}`."""
    secret: str | None = None
    """The key that signs what the webhook gets. Usually `${env:NAME}`."""
    types: Many[_Type] = ()
    """The types of notification to send; all by default."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"types", "secret"}

    def address(self) -> SplitResult:
        key = "smtp" if self.smtp else "webhook"
        try:
            parts = urlsplit(environment.resolve(self.smtp or self.webhook or "", within_url=True))
            if parts.scheme in _SCHEMES[key] and parts.hostname and parts.port != 0:
                return parts
        except ValueError:
            pass
        starts = " or ".join(f"{scheme}://" for scheme in _SCHEMES[key])
        raise DefinitionError(f"`{key}` must be {starts} and a host, with a port if need be.")

    def attend(self, admin: Caller) -> None:
        from deskhand.flows.notifiers.postman import Postman

        admin.services[Postman].look_for_mail(self, admin)

    def secrets(self) -> Iterable[str]:
        written = [each for each in (self.smtp, self.webhook, self.secret) if each]
        found = [value for each in written for value in environment.values_in(each)]
        literal = [each for each in (self.secret,) if each and "${env:" not in each]
        try:
            password = self.address().password
        except DefinitionError:
            password = None
        return [*found, *literal, *([password, unquote(password)] if password else ())]

    def check(self, workspace: Workspace, report: Report) -> None:
        if (self.smtp is None) == (self.webhook is None):
            report.error("A notifier has either `smtp` or `webhook`.")
        elif self.smtp and "@" not in parseaddr(self.sender or "")[1]:
            report.at("sender").error("Mail needs a `sender`, such as desk@company.example.")
        for key in ("secret",) if self.smtp else ("sender", "attribute"):
            if key in self.model_fields_set:
                report.at(key).error(f"`{key}` goes with `{'webhook' if self.smtp else 'smtp'}`.")

    def check_live(self, caller: Caller, report: Report) -> None:
        if self.smtp or self.webhook:
            with report.at("smtp" if self.smtp else "webhook").catching():
                self.address()
        with report.at("secret").catching():
            environment.resolve(self.secret or "")
        if not server_address(caller.workspace):
            report.advise("Links will lead to this machine. Give a `server` definition its `url`.")


def server_address(workspace: Workspace) -> str | None:
    urls = (getattr(each, "url", None) for each in workspace if each.kind == "server")
    return environment.resolve(next(urls, None) or "").rstrip("/") or None
