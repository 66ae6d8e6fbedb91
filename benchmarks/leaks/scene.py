"""The planted workspace, served with a worker, with its log and its outside world listened to."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

import httpx2

from benchmarks.leaks.company import plant
from benchmarks.leaks.markers import ANOTHERS, FIELD, ROW
from benchmarks.leaks.outside import Outside
from benchmarks.leaks.surfaces import Person
from deskhand import Deskhand
from deskhand.server.operation.logs import configure_logging
from deskhand.server.serving import serving

_USERS = ("admin", "rita", "mona", "audrey")
_SETTINGS_FROM_OUTSIDE = ("DESKHAND_STATE_URL", "DESKHAND_MODEL", "OTEL_")
_SECONDS_TO_WAIT = 120


@dataclass(frozen=True)
class Scene:
    desk: Deskhand
    people: dict[str, Person]
    outside: Outside
    log: StringIO


@contextmanager
def scene(folder: Path, db: Any, mongodb: Any) -> Iterator[Scene]:
    """The last spans are sent as it ends."""
    with ExitStack() as stack:
        outside = stack.enter_context(Outside())
        kept = {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS_FROM_OUTSIDE)}
        addresses = dict.fromkeys(("LEAKS_OUTSIDE", "OTEL_EXPORTER_OTLP_ENDPOINT"), outside.url)
        planted = plant(folder / "workspace", db, mongodb) | addresses | {"NO_PROXY": "127.0.0.1"}
        stack.enter_context(patch.dict(os.environ, kept | planted, clear=True))
        log = stack.enter_context(_logged())
        desk = stack.enter_context(Deskhand.open(folder / "workspace"))
        _learn_from_every_row(desk)
        url = stack.enter_context(serving(desk)).url()
        (folder / "downloads").mkdir()
        people = {
            name: Person(
                name, desk, stack.enter_context(_client(desk, url, name)), folder / "downloads"
            )
            for name in _USERS
        }
        yield Scene(desk, people, outside, log)


def things_of(person: Person) -> dict[str, str]:
    """The id of one thing of each sort. Admin's hold markers."""
    words = ANOTHERS if person.name == "admin" else "Mine"

    def call(action: str, **given: Any) -> Any:
        return person.desk.call(action, given, user=person.name)

    chat = person.desk.ask(f"Customers {{}} {words}", agent="Clerk", user=person.name)
    case = call("Claim", customer=3 if person.name == "admin" else 1).output["case"]
    call("Claim.set", case=case, variables={"about": words})
    call("Audit", customer=3 if person.name == "admin" else 1)
    upload = person.http.post("/api/uploads", files={"file": (f"{words}.txt", words.encode())})
    person.desk.start("Customers", user=person.name)
    return {
        "chat": chat.run,
        "conversation": chat.conversation,
        "artifact": chat.output["artifacts"][0]["id"],
        "image": call("Studio.text_to_image", prompt="A crate").output["artifacts"][0]["id"],
        "choice": call("Customers", customer="Harbor Delli").run,
        "approval": call("Order", customer=1, line={"item": "tea", "amount": 12}).run,
        "failure": call("Misread").run,
        "labelling": call("Label.record", key=1).run,
        "case": case,
        "upload": upload.json()["upload"],
        "token": person.http.post("/api/tokens", json={}).json()["id"],
        "notification": once(lambda: person.desk.notifications(user=person.name))[0]["id"],
    }


def set_off_anothers_run(person: Person) -> str:
    """It fails with a hidden name in its message, and the person is told that it has."""
    person.desk.call("Note", {"customer": 2, "note": "rush"}, user=person.name)

    def told() -> list[dict]:
        news = person.desk.notifications(user=person.name, limit=100)
        return [each for each in news if each["text"].startswith("Misread")]

    return once(told)[0]["run"]


def once(look: Callable[[], Any]) -> Any:
    give_up_at = time.monotonic() + _SECONDS_TO_WAIT
    while not (found := look()):
        if time.monotonic() > give_up_at:
            raise TimeoutError("The worker did not get to it.")
        time.sleep(0.1)
    return found


def _learn_from_every_row(desk: Deskhand) -> None:
    """A record's history gets markers too: one customer was otto's for a while."""
    steps = [
        ("Edit.update_customers", {"id": 1, "remark": f"{FIELD} again"}),
        ("Edit.update_customers", {"id": 2, "rep": "otto", "note": ROW}),
        ("Edit.update_customers", {"id": 2, "rep": "rita", "note": None}),
        ("CustomerNames.sync", {}),
        ("Papers.sync", {}),
        ("Late.train", {"seconds": 1, "activate": "linear"}),
        ("Odd.train", {}),
    ]
    for action, given in steps:
        if error := desk.call(action, given).error:
            raise RuntimeError(f"{action} failed: {error['message']}")


def _client(desk: Deskhand, url: str, user: str) -> httpx2.Client:
    headers = {"Authorization": f"Bearer {desk.token(user)}"}
    return httpx2.Client(
        base_url=url, headers=headers, timeout=_SECONDS_TO_WAIT, trust_env=False, verify=False
    )


@contextmanager
def _logged() -> Iterator[StringIO]:
    """The lines that `deskhand serve` would print."""
    ours, log = logging.getLogger("deskhand"), StringIO()
    with (
        patch.object(logging.root, "handlers", []),
        patch.object(logging.root, "level", logging.root.level),
    ):
        level = ours.level
        with redirect_stderr(log):
            configure_logging("json")
        try:
            yield log
        finally:
            logging.captureWarnings(False)
            ours.setLevel(level)
