"""Sends what is due on a thread for each notifier, so that a slow server holds nothing up."""

import logging
import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Self

import httpx2

from deskhand.core import environment
from deskhand.core.context import Caller, Services
from deskhand.core.outgoing import certificates
from deskhand.core.retry_after import seconds_to_wait
from deskhand.core.values import Json, to_text
from deskhand.flows.notifiers.mail import TIMEOUT_SECONDS, addresses_for, send_mail
from deskhand.flows.notifiers.notifier import Notifier, server_address
from deskhand.flows.notifiers.outbox import MOST_TRIES, OLDEST_SECONDS, Declined, Outbox
from deskhand.flows.signatures import signed_headers
from deskhand.runs.state import State

_WITHOUT_A_URL = "http://127.0.0.1:8000"
_RECENT_SECONDS = 120
_SECONDS_BETWEEN_FULL_LOOKS = 600

logger = logging.getLogger("deskhand")


class Postman:
    def __init__(self) -> None:
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._last: dict[str, Future[None]] = {}
        self._next_full_look: dict[tuple[str, ...], float] = {}
        self._is_closing = False

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def look_for_mail(self, notifier: Notifier, admin: Caller) -> None:
        last = self._last.get(notifier.name)
        if last is None or last.running() or last.done():
            thread = self._threads.setdefault(notifier.name, ThreadPoolExecutor(1))
            self._last[notifier.name] = thread.submit(self._round, notifier, admin)

    def close(self) -> None:
        self._is_closing = True
        for thread in self._threads.values():
            thread.shutdown()

    def _round(self, notifier: Notifier, admin: Caller) -> None:
        outbox = Outbox(admin.services[State], notifier.name)
        try:
            self._fill(outbox, notifier, admin)
            while row := outbox.take():
                error, wait = _try_to_send(notifier, admin, row)
                outbox.note(row, error, wait)
                if error and self._is_closing:
                    return
        except Exception as error:
            logger.warning("%s failed: %s", notifier.name, _in_words(error, admin))

    def _fill(self, outbox: Outbox, notifier: Notifier, admin: Caller) -> None:
        """A day's notifications are too many to go through every second."""
        addresses = partial(addresses_for, notifier, admin) if notifier.smtp else _the_webhook
        key, now = (notifier.name, *notifier.types), time.monotonic()
        is_full = now >= self._next_full_look.get(key, now)
        outbox.fill(notifier.types, addresses, OLDEST_SECONDS if is_full else _RECENT_SECONDS)
        if is_full:
            self._next_full_look[key] = now + _SECONDS_BETWEEN_FULL_LOOKS


def _try_to_send(notifier: Notifier, admin: Caller, row: Any) -> tuple[str | None, float]:
    """The cause of a failure, and the wait that the receiver asked for."""
    try:
        link = (server_address(admin.workspace) or _WITHOUT_A_URL) + row.message["link"]
        if notifier.smtp:
            send_mail(notifier, row.address, row.message | {"link": link})
        else:
            _post(notifier, row.message | {"link": link})
    except Exception as error:
        cause, wait = _in_words(error, admin), error.wait if isinstance(error, Declined) else 0
        tries = "and gives up" if wait == math.inf else f"try {row.tries + 1} of {MOST_TRIES}"
        logger.warning(
            "%s could not send %s, %s: %s", notifier.name, row.notification, tries, cause
        )
        return cause, wait
    return None, 0


def _the_webhook(message: Json) -> list[str]:
    return ["webhook"]


def _post(notifier: Notifier, message: Json) -> None:
    body = to_text(message).encode()
    headers = {"content-type": "application/json", "webhook-id": message["id"]}
    if notifier.secret:
        secret = environment.resolve(notifier.secret)
        headers |= signed_headers(secret, message["id"], int(time.time()), body)
    url = notifier.address().geturl()
    with httpx2.stream(
        "POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS, verify=certificates()
    ) as reply:
        if not reply.is_success:
            is_gone = reply.status_code == httpx2.codes.GONE
            wait = math.inf if is_gone else seconds_to_wait(reply.headers) or 0
            raise Declined(f"It answered {reply.status_code}.", wait)


def _in_words(error: Exception, admin: Caller) -> str:
    return admin.workspace.secrets().mask_message(str(error) or type(error).__name__)
