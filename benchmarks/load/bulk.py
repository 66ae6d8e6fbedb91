"""Fills the state with waiting runs and old chats, and shows that copied runs really go on."""

import asyncio
import random
import statistics
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from benchmarks.load.client import Client
from benchmarks.load.company import AUTHOR, MANAGER, Company
from benchmarks.load.copies import Copier

WAITING_RUNS, JOURNAL_ROWS = "deskhand_runs WHERE status = 'waiting'", "deskhand_steps"

_FOR_PEOPLE = ("AwaitApproval", "AwaitTask")
_ANSWERS_OF_EACH = 5
_SECONDS_TO_WAKE = 60


@dataclass(frozen=True)
class Sample:
    """Copies, each of which notes these `words` once it goes on."""

    words: str
    to_answer: list[str]
    for_an_event: str
    for_a_time: str


async def fill(client: Client, copier: Copier, waiting: int, journal_rows: int) -> Sample:
    """Up to these numbers. A quarter each wait for an approval, a task, an event and a time."""
    words, each = f"Resumed {uuid.uuid4().hex}", (waiting - copier.count(WAITING_RUNS)) // 4

    async def copies_of(action: str, times: int, **wait: float) -> list[str]:
        until = {"until": (datetime.now(UTC) + timedelta(**wait)).isoformat()} if wait else {}
        given = {"input": {"words": words, **until}}
        reply = await client.fetch(AUTHOR, f"/api/actions/{action}", given)
        assert reply.json()["status"] == "waiting", reply.text
        return copier.multiply(reply.json(), times)

    [soon] = await copies_of("AwaitTime", 1, seconds=8)
    await copies_of("AwaitTime", each, days=30)
    for_an_event, *_ = await copies_of("AwaitEvent", each)
    asking = [await copies_of(action, each) for action in _FOR_PEOPLE]
    await _add_old_chats(client, copier, journal_rows)
    copier.settle()
    drawn = [run for runs in asking for run in random.sample(runs, min(each, _ANSWERS_OF_EACH))]
    return Sample(words, drawn, for_an_event, soon)


async def _add_old_chats(client: Client, copier: Copier, journal_rows: int) -> None:
    said = await client.say(AUTHOR, "Which of my orders are open?")
    chat = await client.follow(AUTHOR, said.json()["run"])
    assert chat["status"] == "done", chat
    rows_of_one = copier.count(f"{JOURNAL_ROWS} WHERE run = '{chat['run']}'")
    copier.multiply(chat, (journal_rows - copier.count(JOURNAL_ROWS)) // rows_of_one + 1)


async def resume(client: Client, company: Company, sample: Sample) -> float:
    """The median seconds from an answer to the end of its run, with its write."""
    answers = [
        await client.fetch(MANAGER, f"/api/runs/{run}/answer", {"approve": True})
        for run in sample.to_answer
    ]
    await client.fetch(AUTHOR, "/api/actions/Delivered", {"input": {"words": sample.words}})
    copies = [*sample.to_answer, sample.for_an_event, sample.for_a_time]
    # The originals of the last two go on as well.
    expected, give_up_at = len(copies) + 2, time.monotonic() + _SECONDS_TO_WAKE
    while len(company.notes(sample.words)) < expected and time.monotonic() < give_up_at:
        await asyncio.sleep(0.2)
    results = [await client.follow("admin", run) for run in copies]
    assert all(each["status"] == "done" and each["receipts"] for each in results), results
    assert len(company.notes(sample.words)) == expected
    return statistics.median(each.seconds for each in answers)
