"""What the runtime says in a small model's place. It knows what happened; the model might not."""

from collections.abc import Sequence

from deskhand.agents.excerpt import is_rows
from deskhand.agents.turn import Outcome
from deskhand.core.action import Action
from deskhand.core.types import Input, open_to_callers
from deskhand.core.values import Json, to_text

WITHDRAWN = "All right. I have done nothing."


def report(outcomes: Sequence[Outcome]) -> str:
    """Names the inputs that were used, so that the user can tell whether they were understood."""
    return "\n".join(map(_report, outcomes))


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
    used = f", with {', '.join(said)}" if said else ""
    if tool.guide:
        used = f": {' '.join(str(next(iter(outcome.given.values()))).split())}"
    if tool.writes or not is_rows(outcome.output):
        return f"Ran {tool.name}{used}."
    count = len(outcome.output["rows"])
    rows = {0: "No rows", 1: "1 row"}.get(count, f"{count:,} rows")
    more = " (there are more)" if outcome.output.get("truncated") else ""
    return f"{rows}{more} from {tool.name}{used}{'' if tool.guide else '.'}"


def caveat(unused: Sequence[str]) -> str:
    return f"This takes no account of: {', '.join(unused)}." if unused else ""


def missing_inputs(tool: Action, given: Json) -> dict[str, Input]:
    return _missing(open_to_callers(tool.inputs), given)


def _missing(inputs: dict[str, Input], given: Json) -> dict[str, Input]:
    missing = {
        name: each for name, each in inputs.items() if each.must_be_given and name not in given
    }
    for name in given.keys() & inputs.keys():
        for entry in given[name] if isinstance(given[name], list) else [given[name]]:
            if isinstance(entry, dict):
                missing |= _missing(inputs[name].fields or {}, entry)
    return missing


def question(tool: Action, missing: dict[str, Input]) -> str:
    wanted = [
        name.replace("_", " ") + (f" ({each.description.rstrip('.')})" if each.description else "")
        for name, each in missing.items()
    ]
    return f"For {tool.name} I still need: {'; '.join(wanted)}. What should I use?"


def decline(tools: Sequence[Action]) -> str:
    offers = [f"- {tool.description or tool.name}" for tool in tools]
    return "\n".join(
        ["No action of mine plainly does that, so I did nothing. I can help with:", *offers]
    )
