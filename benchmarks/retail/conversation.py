"""The simulated customer talks to the agent, within tau2-bench's default limits."""

from dataclasses import dataclass, field

from benchmarks.retail.shop import customer_of
from deskhand import Deskhand, Result

GREETING = "Hello. What can I do for you?"
MOST_STEPS, MOST_FAILED_CALLS = 200, 10
_ENDINGS = ("###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###")
_THE_AGENTS_FAULTS = ("too_many_failures", "step_limit", "prompt_too_long", "reply_cut_off")


@dataclass
class Conversation:
    said: list[tuple[str, str]] = field(default_factory=list)
    calls: list[dict] = field(default_factory=list)
    tokens: dict[str, int] = field(default_factory=dict)
    """The agent's, by run. A run that has waited gives its total again."""
    cut_off: str | None = None
    """Why it ended, unless the customer ended it."""

    def note(self, result: Result) -> None:
        self.tokens[result.run] = result.usage["input_tokens"] + result.usage["output_tokens"]
        if result.error and result.error["code"] in _THE_AGENTS_FAULTS:
            self.cut_off = result.error["code"]
            return
        self.said.append(("agent", words_of(result)))
        self.calls += result.output.get("calls", [])
        if sum(each["status"] != "done" for each in self.calls) >= MOST_FAILED_CALLS:
            self.cut_off = "too_many_failures"
        elif len(self.said) + 2 * len(self.calls) >= MOST_STEPS:
            self.cut_off = "step_limit"


def converse(desk: Deskhand, task: dict) -> Conversation:
    talk, customers_side, agents_side = Conversation([("agent", GREETING)]), None, None
    while not talk.cut_off:
        asked = desk.ask(
            talk.said[-1][1], user=customer_of(task), agent="Customer", conversation=customers_side
        )
        talk.said.append(("customer", message := words_of(asked)))
        if any(ending in message for ending in _ENDINGS):
            break
        talk.note(answered := desk.ask(message, agent="Support", conversation=agents_side))
        customers_side, agents_side = asked.conversation, answered.conversation
    return talk


def words_of(result: Result) -> str:
    """A run that waits asks for a missing value, and the next message answers it."""
    return result.waiting["text"] if result.waiting else output_of(result)["text"].strip() or "…"


def output_of(result: Result) -> dict:
    """A provider that is down, or a missing key, must not be scored as a failed task."""
    if result.error:
        raise SystemExit(f"The trial could not be finished: {result.error['message']}")
    return result.output
