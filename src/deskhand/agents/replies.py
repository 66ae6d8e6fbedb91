"""What the runtime says in a small model's place. It knows what happened; the model might not."""

from collections.abc import Sequence

from deskhand.agents.excerpt import is_rows
from deskhand.agents.turn import Outcome, by_step
from deskhand.core.action import Action
from deskhand.core.values import to_text

WITHDRAWN = "All right. I have done nothing."


def report(outcomes: Sequence[Outcome]) -> str:
    """Names the inputs that were used, so that the user can tell whether they were understood."""
    steps = by_step(outcomes)
    return "\n".join(_repeated(each) if each[0].varying else _report(each[0]) for each in steps)


def _repeated(outcomes: Sequence[Outcome]) -> str:
    first, times = outcomes[0], f"{len(outcomes)} time{'' if len(outcomes) == 1 else 's'}"
    return f"Ran {first.action_name} {times}, once for each {' and '.join(first.varying)}."


def _report(outcome: Outcome) -> str:
    if outcome.error:
        return outcome.error.message
    tool = outcome.action
    if outcome.is_delegated or tool.answers_in_words:
        return str(outcome.output["text"])
    said = [
        f"{name} {value if isinstance(value, str) else to_text(value)}"
        for name, value in outcome.as_understood.items()
    ]
    said = said[1:] if tool.guide else said
    used = f", with {', '.join(said)}" if said else ""
    if tool.guide:
        used += f": {' '.join(str(next(iter(outcome.given.values()))).split())}"
    if tool.writes or not is_rows(outcome.output):
        return f"Ran {tool.real_name}{used}."
    count = len(outcome.output["rows"])
    rows = {0: "No rows", 1: "1 row"}.get(count, f"{count:,} rows")
    more = " (there are more)" if outcome.output.get("truncated") else ""
    return f"{rows}{more} from {tool.real_name}{used}{'' if tool.guide else '.'}"


def caveat(unused: Sequence[str]) -> str:
    return f"This takes no account of: {', '.join(unused)}." if unused else ""


def decline(tools: Sequence[Action]) -> str:
    offers = [f"- {tool.description or tool.name}" for tool in tools if not tool.unavailable]
    away = dict.fromkeys(tool.unavailable for tool in tools if tool.unavailable)
    opening = "No action of mine plainly does that, so I did nothing."
    return "\n".join([opening + " I can help with:" * bool(offers), *offers, *away])
