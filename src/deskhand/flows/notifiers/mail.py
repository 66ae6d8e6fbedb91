"""Finds the addresses of a notification's recipients, and sends it to one."""

import base64
import smtplib
import textwrap
from collections.abc import Iterator
from contextlib import closing, suppress
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError
from deskhand.core.outgoing import own_certificates
from deskhand.core.values import Json
from deskhand.flows.notifiers.notifier import Notifier
from deskhand.flows.notifiers.outbox import Declined
from deskhand.runs.request_keys import digest
from deskhand.runs.runner import Runner

TIMEOUT_SECONDS = 20
_LONGEST_SUBJECT = 100
_SIGNED_IN, _FOR_GOOD = 235, 500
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
    with closing(connection):
        connection.ehlo()
        is_remote = server.scheme == "smtp" and host not in _THIS_MACHINE
        if is_remote and (server.username or connection.has_extn("starttls")):
            connection.starttls(context=tls)
        if server.username:
            _log_in(connection, unquote(server.username), unquote(server.password or ""))
        try:
            _hand_over(connection, _letter(notifier, address, message))
        finally:
            # A letter that was taken must not be sent again over a bad farewell.
            with suppress(OSError):
                connection.quit()


def _log_in(connection: smtplib.SMTP, user: str, password: str) -> None:
    """The mechanism PLAIN takes UTF-8, and the library only ASCII."""
    if (user + password).isascii():
        connection.login(user, password)
        return
    connection.ehlo_or_helo_if_needed()
    pair = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
    code, said = connection.docmd("AUTH", f"PLAIN {pair}")
    if code != _SIGNED_IN:
        raise smtplib.SMTPAuthenticationError(code, said)


def _hand_over(connection: smtplib.SMTP, letter: EmailMessage) -> None:
    """A refusal of the sign-in or the sender is left to be tried again: it is the definition's
    fault, which may be mended meanwhile."""
    try:
        connection.send_message(letter)
    except smtplib.SMTPRecipientsRefused as error:
        if all(code >= _FOR_GOOD for code, _ in error.recipients.values()):
            raise Declined(str(error)) from None
        raise
    except smtplib.SMTPDataError as error:
        if error.smtp_code >= _FOR_GOOD:
            raise Declined(str(error)) from None
        raise


def _letter(notifier: Notifier, address: str, message: Json) -> EmailMessage:
    # The library would write eight bits without asking whether the server takes them.
    letter = EmailMessage(policy.default.clone(cte_type="7bit"))
    one_line = "".join(each if each.isprintable() else " " for each in message["text"][:1000])
    letter["Subject"] = textwrap.shorten(one_line, _LONGEST_SUBJECT, placeholder="…")
    letter["From"], letter["To"], letter["Date"] = notifier.sender, address, formatdate()
    letter["Message-ID"] = f"<{digest([message['id'], address])[:32]}@deskhand.invalid>"
    letter["Auto-Submitted"] = "auto-generated"
    letter.set_content(f"{message['text']}\n\n{message['link']}\n")
    return letter
