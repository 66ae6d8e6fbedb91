"""One time limit and one count of retries around a request to a hosted model."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.hosted.failures import Transient

T = TypeVar("T")

_FIRST_WAIT = 0.5
_LONGEST_BACKOFF = 8.0
_LONGEST_RETRY_AFTER = 20.0


async def with_retries(endpoint: Endpoint, attempt: Callable[[], Awaitable[T]]) -> T:
    deadline = asyncio.get_running_loop().time() + endpoint.model.timeout
    try:
        async with asyncio.timeout_at(deadline) as limit:
            return await _until_it_works(attempt, endpoint.model.retries, deadline)
    except TimeoutError:
        if not limit.expired():
            raise
        raise endpoint.timed_out() from None


async def _until_it_works(attempt: Callable[[], Awaitable[T]], retries: int, deadline: float) -> T:
    retried = 0
    while True:
        try:
            return await attempt()
        except Transient as failure:
            wait = _backoff(retried) if failure.retry_after is None else failure.retry_after
            left = deadline - asyncio.get_running_loop().time()
            if retried == retries or wait > min(left, _LONGEST_RETRY_AFTER):
                raise failure.as_final() from None
        await asyncio.sleep(wait)
        retried += 1


def _backoff(retried: int) -> float:
    return min(_FIRST_WAIT * 2.0**retried, _LONGEST_BACKOFF) * random.uniform(0.75, 1)
