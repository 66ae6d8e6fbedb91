"""Finds the addresses of a notification's recipients, and sends it to one."""

import smtplib
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.outgoing import own_certificates
from deskhand.core.values import Json
from deskhand.flows.notifiers.notifier import Notifier
from deskhand.runs.request_keys import digest
from deskhand.runs.runner import Runner

TIMEOUT_SECONDS = 10
_LONGEST_SUBJECT = 100
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def addresses_for(notifier: Notifier, admin: Caller, message: Json) -> list[str]:
    found = []
    for name in dict.fromkeys([*message["users"], *(_everyone(admin) if message["roles"] else ())]):
        # Someone who has left has no inbox either.
        with suppress(DeskhandError):
            user = admin.services[Runner].caller(name).principal
            is_meant = name in message["users"] or not set(user.roles).isdisjoint(message["roles"])
            address = str(user.attributes.get(notifier.attribute) or name).strip()
            if is_meant and name != message["not_for"] and "@" in address:
                found.append(address)
    return list(dict.fromkeys(found))


def _everyone(admin: Caller) -> Iterator[str]:
    yield from admin.workspace.names("user")
    for definition in admin.workspace:
        if people_known := getattr(definition, "people_known", None):
            yield from people_known(admin.services)


def send_mail(notifier: Notifier, address: str, message: Json) -> None:
    """A password goes over TLS only, unless the server is on this machine."""
    server, tls = notifier.address(), own_certificates()
    host = str(server.hostname)
    connection = (
        smtplib.SMTP_SSL(host, server.port or 465, timeout=TIMEOUT_SECONDS, context=tls)
        if server.scheme == "smtps"
        else smtplib.SMTP(host, server.port or 587, timeout=TIMEOUT_SECONDS)
    )
    with connection:
        connection.ehlo()
        is_remote = server.scheme == "smtp" and host not in _THIS_MACHINE
        if is_remote and (server.username or connection.has_extn("starttls")):
            connection.starttls(context=tls)
        if server.username:
            connection.login(unquote(server.username), unquote(server.password or ""))
        connection.send_message(_letter(notifier, address, message))


def _letter(notifier: Notifier, address: str, message: Json) -> EmailMessage:
    letter = EmailMessage()
    one_line = "".join(each if each.isprintable() else " " for each in message["text"][:1000])
    letter["Subject"] = textwrap.shorten(one_line, _LONGEST_SUBJECT, placeholder="…")
    letter["From"], letter["To"], letter["Date"] = notifier.sender, address, formatdate()
    letter["Message-ID"] = f"<{digest([message['id'], address])[:32]}@deskhand.invalid>"
    letter["Auto-Submitted"] = "auto-generated"
    letter.set_content(f"{message['text']}\n\n{message['link']}\n")
    return letter
