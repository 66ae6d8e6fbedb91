"""The work that both sides do, and how it is timed."""

import sys
import time
from collections.abc import Callable

ITEMS = ("tea", "coffee", "flour", "milk")
PERSONA = "You look after a warehouse."
QUESTION = "How much tea, coffee, flour and milk is there?"
ANSWER = "There is some of each."
MESSAGES_A_ROUND = 20


def stock(item: str) -> dict:
    """Gives the stock of an item."""
    return {"item": item, "on_hand": len(item)}


def serve_rounds(converse: Callable[[], tuple[str, int]]) -> None:
    """For each line of input, print the processor time of one message, over all threads.

    `converse` gives the answer, and how many tool calls succeeded."""
    for _ in sys.stdin:
        began = time.process_time()
        outcomes = {converse() for _ in range(MESSAGES_A_ROUND)}
        seconds = time.process_time() - began
        if outcomes != {(ANSWER, len(ITEMS))}:
            raise SystemExit(f"The work was not done: {outcomes}")
        print(seconds / MESSAGES_A_ROUND, flush=True)
