"""Two small questions of meaning. Each has one prompt, the same for every agent and workspace."""

from collections.abc import Sequence

from deskhand.agents.menu import worked_turn
from deskhand.core.action import Doubt
from deskhand.core.spelling import plainly_meant
from deskhand.core.values import to_text
from deskhand.core.words import holds_names, name_words, stems
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker

_NONE = "none"
_PEOPLE = stems("surname author owner contact manager assignee person")
MOST_VALUES_SHOWN = 40
_LONGEST_VALUE = 40
_LONGEST_MESSAGE = 600

_WHICH_VALUE = (
    "Find the stored word for what a person said. If it is another thing altogether, say none."
)
_VALUES_TAUGHT = (
    (Doubt("country", "Kenya", ("Ghana", "Egypt", "Chile")), _NONE),
    (Doubt("state", "finished", ("new", "active", "done")), "done"),
    (Doubt("country", "Nippon", ("China", "Japan", "Peru")), "Japan"),
    (Doubt("colour", "recent", ("red", "green", "blue")), _NONE),
    (Doubt("ticket status", "unresolved", ("closed", "active", "merged")), "active"),
    (Doubt("country", "Swiss", ("Sweden", "Switzerland", "UAE")), "Switzerland"),
    (Doubt("country", "the Emirates", ("Sweden", "Switzerland", "UAE")), "UAE"),
    (Doubt("shift", "evening", ("early", "late")), "late"),
)

_WHAT_IT_DOES = (
    "Say what the message does: it gives an order, reports a fact, calls something off, speaks of "
    "a possibility, or wants information."
)
_CALLS_FOR_A_CHANGE = ("order", "fact")
_MESSAGES_TAUGHT = (
    ("pop 3 chairs in room 12", "order"),
    ("Ana changed her mind about the 2 tickets", "called off"),
    ("Lund is thinking of renting a van", "possibility"),
    ("the 6 ladders turned up", "fact"),
    ("price up 4 doors for me", "information"),
    ("hold off on moving Ben to nights", "called off"),
    ("Ruiz needs 2 more badges", "order"),
    ("Kim promised to return the key on Friday", "possibility"),
    ("Ivy handed in 3 books earlier", "fact"),
    ("I wonder about closing ticket 7", "information"),
    ("Omar's 40 refund is already in the system", "called off"),
    ("pls sign Eva up for the course", "order"),
    ("the transfer of 90 bounced", "called off"),
    ("Lee hopes to donate 20 soon", "possibility"),
    ("Sato cleared the fee of 15 in cash", "fact"),
    ("got a form from Tess to file", "order"),
    ("check that Noor was given 5 days", "information"),
)


async def value_meant(model: Asker, doubt: Doubt) -> str | None:
    """A name is never another word for a name, so the model is not asked about those."""
    are_names = holds_names(doubt.field) or not _PEOPLE.isdisjoint(stems(doubt.field))
    if plain := plainly_meant(doubt.text, doubt.values, are_names=are_names):
        return plain
    is_short = all(len(each) <= _LONGEST_VALUE for each in (doubt.text, *doubt.values))
    is_a_word = doubt.text.replace(" ", "").isalpha()
    if are_names or not (is_short and is_a_word and 1 < len(doubt.values) <= MOST_VALUES_SHOWN):
        return None
    taught = [(_about(each), value) for each, value in _VALUES_TAUGHT]
    said = await _one_of(model, _WHICH_VALUE, taught, _about(doubt), [*doubt.values, _NONE])
    return said if said != _NONE else None


async def calls_for_a_change(model: Asker, message: str) -> bool:
    """Whether it is an order or a report, and no second thought, plan or question."""
    sorts = list(dict.fromkeys(sort for _, sort in _MESSAGES_TAUGHT))
    said = await _one_of(model, _WHAT_IT_DOES, _MESSAGES_TAUGHT, _both_ends(message), sorts)
    return said in _CALLS_FOR_A_CHANGE


def _both_ends(message: str) -> str:
    """A second thought comes last."""
    half = _LONGEST_MESSAGE // 2
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:half]} {message[-half:]}"


def _about(doubt: Doubt) -> str:
    field, values = " ".join(name_words(doubt.field)), ", ".join(doubt.values)
    return f'The {field} is one of: {values}.\nWhat is "{doubt.text}" called there?'


async def _one_of(
    model: Asker, task: str, taught: Sequence[tuple[str, str]], asked: str, answers: Sequence[str]
) -> str | None:
    opening = [Message(role="system", text=task)]
    opening += [each for ask, answer in taught for each in worked_turn(ask, to_text(answer))]
    request = ModelRequest(
        messages=(*opening, Message(role="user", text=asked)),
        reply_schema={"type": "string", "enum": list(answers)},
        fixed=len(opening),
    )
    said = (await model.ask(request)).text
    return next((each for each in answers if to_text(each) == said), None)
