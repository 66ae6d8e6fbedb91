"""Each measurement gives its figures by name."""

import asyncio
import math
import statistics
import time
from itertools import cycle, islice

from benchmarks.load.client import Client
from benchmarks.load.company import MANAGER, Company
from benchmarks.load.copies import Copier
from benchmarks.load.gauges import Gauges
from benchmarks.load.talking import Talk

Figures = dict[str, float]

_PAGES = {
    "a clerk's inbox count": ("clerk0", "/api/inbox"),
    "a clerk's waiting list": ("clerk0", "/api/waiting"),
    "a clerk's runs": ("clerk0", "/api/runs"),
    "the manager's inbox count": (MANAGER, "/api/inbox"),
    "the manager's waiting list": (MANAGER, "/api/waiting?for_me=true"),
    "the manager's notifications": (MANAGER, "/api/notifications"),
    "everyone's runs": ("admin", "/api/runs"),
    "metrics": ("admin", "/metrics"),
}
_TIMES_A_PAGE = 9


async def at_rest(gauges: Gauges, seconds: float) -> Figures:
    before = gauges.processor_seconds()
    await asyncio.sleep(seconds)
    used = gauges.used_since(before).items()
    return {f"{name}, % of a core": 100 * each / seconds for name, each in used} | gauges.memory()


async def pages(client: Client) -> Figures:
    async def median(user: str, path: str) -> float:
        replies = [await client.fetch(user, path) for _ in range(_TIMES_A_PAGE)]
        return statistics.median(each.seconds for each in replies)

    return {f"{name}, ms": 1000 * await median(*page) for name, page in _PAGES.items()}


async def conversations(talk: Talk, gauges: Gauges, people: int, seconds: float) -> Figures:
    before, began = gauges.processor_seconds(), time.perf_counter()
    times = await talk.held_by(people, seconds) or [math.nan]
    took, used = time.perf_counter() - began, gauges.used_since(before).items()
    return {
        "messages": len(times),
        "messages a second": len(times) / took,
        "median, s": statistics.median(times),
        "95th percentile, s": _95th_percentile(times),
        **{f"{name}'s time for each, ms": 1000 * each / len(times) for name, each in used},
        **gauges.memory(),
    }


async def overload(
    client: Client, company: Company, copier: Copier, a_second: float, seconds: float
) -> Figures:
    """Messages come at a steady rate, whether or not the earlier ones have had their reply."""

    async def say(user: str, after: float):
        await asyncio.sleep(after)
        return await client.say(user, "Which of my orders are open?")

    users, began = islice(cycle(company.clerks), int(a_second * seconds)), time.perf_counter()
    replies = await asyncio.gather(*(say(user, n / a_second) for n, user in enumerate(users)))
    refused = [each for each in replies if each.status >= 300]
    assert refused, "Nothing was refused."
    assert all(each.status == 429 and "retry-after: " in each.head for each in refused), refused
    while copier.count("deskhand_runs WHERE status = 'running'"):
        await asyncio.sleep(0.5)
    assert not copier.count("deskhand_runs WHERE status NOT IN ('done', 'waiting')")
    return {
        "sent": len(replies),
        "taken and done": len(replies) - len(refused),
        "median refusal, ms": 1000 * statistics.median(each.seconds for each in refused),
        "95th percentile of refusals, ms": 1000 * _95th_percentile([e.seconds for e in refused]),
        "queue empty after its end, s": time.perf_counter() - began - seconds,
    }


def _95th_percentile(values: list[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]
