"""Which intents each event of a case has started, and why the others did not start."""

from deskhand.core.principal import Principal
from deskhand.core.values import Json
from deskhand.flows.cases.case import Case
from deskhand.flows.cases.evaluating import WHEN_FAILS
from deskhand.flows.cases.intent import Intent
from deskhand.flows.cases.stored import CaseEvent

_PLAINLY = {WHEN_FAILS: "Its condition did not hold."}


def history(definition: Case, events: list[CaseEvent], reader: Principal) -> list[Json]:
    intents = {each.name: each for each in definition.intents}
    sees_rules = reader.may("edit_definitions")
    return [_entry(each, intents, sees_rules=sees_rules) for each in events]


def _entry(event: CaseEvent, intents: dict[str, Intent], *, sees_rules: bool) -> Json:
    """An instruction may quote its sender's data, so it is not shown."""
    outcome, data = event.outcome or {}, event.data
    names = [name for key in ("started", "passed_over", "weighed") for name in outcome.get(key, ())]
    met = [intents[name] for name in dict.fromkeys(names) if name in intents]
    subject = data.get("message") or data.get("name") or data.get("item")
    return {
        "number": event.number,
        "type": event.type,
        "by": event.user_name,
        "at": event.sent_at,
        "run": event.run,
        "status": event.status,
        "subject": subject or ", ".join(data.get("variables") or ()) or None,
        "intents": [
            {"name": each.name, "description": each.description}
            | {"when": each.when if sees_rules else None}
            | _fate(each, outcome)
            for each in met
        ],
    }


def _fate(intent: Intent, outcome: Json) -> Json:
    if intent.name in outcome["started"]:
        by_a_rule = "It starts by itself, and its conditions held."
        why = by_a_rule if intent.automatic else "The model chose it, and its conditions held."
        return {"fate": "started", "why": why}
    guard = outcome.get("weighed", {}).get(intent.name)
    if obstacle := outcome["passed_over"].get(intent.name):
        return {"fate": "passed_over", "why": _PLAINLY.get(obstacle, obstacle)}
    if guard:
        return {"fate": "ruled_out", "why": _PLAINLY.get(guard, guard)}
    return {"fate": "not_chosen", "why": "The model did not choose it."}
