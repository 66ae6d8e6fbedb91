"""People who chat as the console does: a background run, its stream, its recap, and the inbox."""

import asyncio
import random
import time
import uuid
from itertools import count

from benchmarks.load.client import Client
from benchmarks.load.company import Company
from benchmarks.load.model import A_WRITE

MESSAGES_A_CONVERSATION = 5
"""One of them is a write."""
SECONDS_BETWEEN_INBOX_LOOKS = 15


class Talk:
    def __init__(self, client: Client, company: Company, mean_pause: float) -> None:
        self._client, self._company, self._mean_pause = client, company, mean_pause
        self._mark, self._written = f"{A_WRITE} {uuid.uuid4().hex}", list[str]()
        self._seconds: list[float] = []

    async def held_by(self, people: int, seconds: float) -> list[float]:
        """The time of each message, to its result. Any failure, and a wrong write, is raised."""
        users, ends_at = self._company.clerks[:people], time.monotonic() + seconds
        async with asyncio.TaskGroup() as group:
            looking = [group.create_task(self._watch_the_inbox(user)) for user in users]
            await asyncio.gather(*(self._chat(user, ends_at) for user in users))
            for each in looking:
                each.cancel()
        assert sorted(self._company.notes(self._mark)) == sorted(self._written)
        return self._seconds

    async def _chat(self, user: str, ends_at: float) -> None:
        conversation, place_of_the_write = None, random.randrange(MESSAGES_A_CONVERSATION)
        for number in count():
            pause = random.expovariate(1 / self._mean_pause) if self._mean_pause else 0
            if time.monotonic() + pause >= ends_at:
                return
            await asyncio.sleep(pause)
            place, message = number % MESSAGES_A_CONVERSATION, "Which of my orders are open?"
            if place == place_of_the_write:
                self._written.append(message := f"{self._mark} came from {user} as {number}")
            conversation = await self._exchange(user, message, conversation if place else None)

    async def _exchange(self, user: str, message: str, conversation: str | None) -> str:
        began = time.perf_counter()
        said = await self._client.say(user, message, conversation)
        assert said.status < 300, said.text
        result = await self._client.follow(user, said.json()["run"])
        assert result["status"] == "done", result
        self._seconds.append(time.perf_counter() - began)
        await self._client.fetch(user, f"/api/runs/{result['run']}/recap")
        return result["conversation"]

    async def _watch_the_inbox(self, user: str) -> None:
        await asyncio.sleep(random.uniform(0, SECONDS_BETWEEN_INBOX_LOOKS))
        while True:
            await self._client.fetch(user, "/api/inbox")
            await asyncio.sleep(SECONDS_BETWEEN_INBOX_LOOKS)
