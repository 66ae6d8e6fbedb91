"""What a page needs to list a form, and to draw it."""

from collections.abc import Sequence

from deskhand.core.definition import ACTION
from deskhand.core.types import object_schema
from deskhand.core.values import Json
from deskhand.forms.form import Section
from deskhand.forms.offer import Offer

_LINES_OF_A_MESSAGE = 4


def summary(offer: Offer) -> Json:
    form, action = offer.form, offer.action
    return {
        "name": form.name,
        "title": form.title,
        "description": form.description or (action.description if action else ""),
        "purpose": _purpose(offer),
        "has_buttons": bool(offer.buttons),
    }


def layout(offer: Offer) -> Json:
    sections = offer.form.sections or [Section(fields=tuple(offer.fields))]
    shown = [each for each in sections if offer.fields.keys() & each.fields]
    return summary(offer) | {
        "action": offer.action and offer.action.name,
        "writes": bool(offer.action and offer.action.writes),
        "submit": offer.form.submit,
        "sections": [_section(offer, each) for each in shown],
        "buttons": [_button(offer, name, shown) for name in offer.buttons],
    }


def _purpose(offer: Offer) -> str:
    if offer.is_designed or offer.action is None:
        return "designed"
    if offer.action.name != offer.action.owner:
        return "operates"
    if offer.action.open_conversation:
        agent = offer.caller.workspace.named(ACTION, offer.action.owner)
        outputs = getattr(agent, "outputs", {}).values()
        return "drafts" if any(getattr(each, "artifact", False) for each in outputs) else "chats"
    return "changes" if offer.action.writes else "reads"


def _section(offer: Offer, section: Section) -> Json:
    schema = object_schema({n: offer.fields[n] for n in section.fields if n in offer.fields})
    schema["properties"] = {n: it | _looks(offer, n) for n, it in schema["properties"].items()}
    return section.model_dump(exclude={"fields"}) | {"input": schema}


def _looks(offer: Offer, name: str) -> Json:
    written = offer.form.fields.get(name)
    is_a_message = name == "message" and offer.action and offer.action.open_conversation
    looks: Json = {"lines": _LINES_OF_A_MESSAGE} if is_a_message else {}
    chosen = {"title": written.label, "lines": written.lines} if written else {}
    return looks | {key: value for key, value in chosen.items() if value}


def _button(offer: Offer, name: str, sections: Sequence[Section]) -> Json:
    button, action = offer.button(name)
    reads = offer.read_by(button)
    places = [at for at, section in enumerate(sections) if set(reads) & set(section.fields)]
    return {
        "name": name,
        "label": button.label,
        "action": action.name,
        "reads": reads,
        "fills": list(offer.filled_by(button)),
        "section": max(places, default=0),
    }
