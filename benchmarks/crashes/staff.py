"""What a process does until it is killed: it is a worker, and has clerks who hand in jobs.

A clerk acts as a client should. It repeats a request with the same idempotency key until it has
seen a reply, and its place in the list of jobs outlives the process.
"""

import asyncio
import ctypes
import logging
import os
import random
import threading
import time
from collections.abc import Callable, MutableSequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deskhand import Deskhand, DeskhandError, Result
from deskhand.app import work_for
from deskhand.core.values import to_text
from deskhand.llm.messages import ModelReply, ModelRequest, ToolCall
from deskhand.runs import durable, heartbeat

PARTS = ("a", "b", "c")
SORTS = ("agent", "workflow", "approval", "trigger")
CLERKS_A_PROCESS = 3
SECONDS_TO_BE_MISSED = 1.5


@dataclass(frozen=True)
class Board:
    """Memory that all processes share."""

    places: MutableSequence[int]
    """For each clerk: twice the jobs that are through, and one more if another is begun."""
    are_at_work: MutableSequence[bool]
    is_closing: ctypes.c_bool


class FickleModel:
    """It books the missing parts in another order each time that it is asked."""

    name, decoding, vision = "fickle", "native", False

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        await asyncio.sleep(random.uniform(0, 0.1))
        job = next(each.text for each in request.messages if each.role == "user")
        made = {each.answers.arguments for each in request.messages if each.answers}
        missing = {to_text({"job": job, "part": part}) for part in PARTS} - made
        if not missing:
            return ModelReply(text="Booked.")
        call = ToolCall(id=f"call_{len(made)}", name="Book", arguments=random.choice([*missing]))
        return ModelReply(calls=(call,))


def job_name(clerk: int, number: int) -> str:
    return f"{SORTS[(clerk + number) % len(SORTS)]}-{clerk}-{number}"


def be_a_process(folder: Path, environment: dict[str, str], slot: int, board: Board) -> None:
    os.environ.update(environment)
    logging.basicConfig(filename=folder / "workers.log", format="%(process)d %(message)s")
    heartbeat.BEAT_SECONDS = SECONDS_TO_BE_MISSED / 4
    durable.DEAD_AFTER_SECONDS = SECONDS_TO_BE_MISSED
    desk = Deskhand.open(folder, model=FickleModel())

    def open_the_doors() -> None:
        for clerk in range(slot * CLERKS_A_PROCESS, (slot + 1) * CLERKS_A_PROCESS):
            threading.Thread(target=_be_a_clerk, args=(desk, clerk, board)).start()
        threading.Thread(target=_be_an_operator, args=(desk,)).start()
        board.are_at_work[slot] = True

    while True:
        with suppress(DeskhandError):
            work_for(desk, threading.Event(), open_the_doors)
        time.sleep(0.2)


def _be_a_clerk(desk: Deskhand, clerk: int, board: Board) -> None:
    while board.places[clerk] % 2 or not board.is_closing.value:
        board.places[clerk] |= 1
        number = board.places[clerk] // 2
        with suppress(DeskhandError):
            if _is_through(desk, number, job_name(clerk, number)):
                board.places[clerk] += 1
                continue
        time.sleep(0.1)


def _is_through(desk: Deskhand, number: int, job: str) -> bool:
    result = _handed_in(desk, job, in_background=number // len(SORTS) % 2 == 1)
    while result.run and result.status in ("running", "waiting"):
        if result.waiting:
            desk.answer(result.run, approve=True, pause=result.waiting["id"], user="max")
        time.sleep(0.05)
        result = desk.result(result.run)
    return result.status == "done"


def _handed_in(desk: Deskhand, job: str, *, in_background: bool) -> Result:
    sort, own = job.partition("-")[0], {"user": "ann", "idempotency_key": job}
    if sort == "agent":
        return desk.ask(job, agent="Clerk", background=in_background, **own)
    action = {"workflow": "BookAll", "approval": "BookWithApproval", "trigger": "Order"}[sort]
    return (desk.start if in_background else desk.call)(action, {"job": job}, **own)


def _be_an_operator(desk: Deskhand) -> None:
    """A run that finds its business database down fails with that cause, and is tried again."""
    while True:
        time.sleep(1)
        with suppress(DeskhandError), (desk.folder / "retried.log").open("a") as retried:
            for run in (each["run"] for each in desk.runs(limit=200) if each["status"] == "failed"):
                if (desk.result(run).error or {}).get("code") in (
                    "source_unavailable",
                    "outcome_unknown",
                ):
                    print(run, file=retried, flush=True)
                    desk.retry(run, background=True)
