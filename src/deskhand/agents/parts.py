"""Splits a message that asks for several things."""

import re
from collections.abc import Collection, Iterable
from datetime import date
from itertools import pairwise

from deskhand.agents.request import ASKS_TO_SEE, QUESTION, Request
from deskhand.core.action import Action
from deskhand.core.words import name_words

_PLAIN_JOINT = re.compile(
    r"[,.;]? (?:and )?(?:then|after that|afterwards),? |,? and (?=(?:show|list|for each) )"
    r"|, and (?=(?:which|what|who|how) )",
    re.IGNORECASE,
)
_ANY_JOINT = re.compile(
    rf"{_PLAIN_JOINT.pattern}|[,.;]? (?:and )?followed by,? "
    rf"|(?:,? and(?: also)?|[,.;] also,?|[.;]|,? plus|(?<=\?)(?: also,?)?)"
    rf" (?=(?:{ASKS_TO_SEE}|for each) )"
    r"|(?:, and(?: also)?|(?:;|(?<=\?))(?: and| also)?) (?=(?:which|what|who|how)\b)"
    r"| and (?=(?:what|which|who)(?: is| are|'s) (?!.{0,200}\b(?:their|its|his|her|each|them)\b))"
    r"| and (?=how many \w+ ones\b)"
    r"|(?:,? and also|, plus|; also) |, and (?=[^,]{1,200} (?:too|as well)\W*$)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(if|unless|when|once)\b", re.IGNORECASE)
_OPENS_A_TEXT = re.compile(r'^[^"“]*["“][^"”]*$|: |\b(saying|says)\b', re.IGNORECASE)
_QUALIFIES = re.compile(
    r"^\W*(\d|an? (?!list\b))|^\W*which (i|we|you|he|she|they|is|was)\b"
    r"|\b(if|unless|provided|yet|beforehand|before (you|doing|that))\b|\bfirst\W*$",
    re.IGNORECASE,
)
_TWO_LISTS = re.compile(
    rf"(?P<lead>(?:(?:please|pls|can you|could you|i need|{ASKS_TO_SEE}|me|both|all|the|my) )*)"
    r"(?P<whose>[^,;]{1,60}['\u2019]s? )?(?P<one>(?:[a-z]+ )?\w+s) (?:and|plus|&) (?:the |their )?"
    r"(?P<other>(?:[a-z]+ )?[a-z]+s)(?P<rest>(?(whose)(?: please)?\W*| (?:for|of|from) [^,;]+))",
    re.IGNORECASE,
)


def things_listed(actions: Iterable[Action]) -> set[str]:
    """`ListFines` lists fines."""
    return {word for each in actions if not each.writes for word in name_words(each.name)[-1:]}


def parts_of(message: str, listed: Collection[str] = ()) -> list[str]:
    """Splits "do this, then that". A condition stays with what depends on it."""
    parts = _clauses(message)
    return parts if len(parts) > 1 else _two_lists(message, listed) or parts


def _two_lists(message: str, listed: Collection[str]) -> list[str]:
    """ "Loans and fines for Ada" are two tables, while her "names and towns" are one."""
    if (found := _TWO_LISTS.fullmatch(message)) is None:
        return []
    things, opening = (found["one"], found["other"]), found["lead"] + (found["whose"] or "")
    are_listed = all(each.lower().rpartition(" ")[2] in listed for each in things)
    is_an_order = any(Request(each, date.min).is_command for each in things)
    # As a question, neither part can be taken for a write.
    opening = opening if QUESTION.match(opening) else f"show {found['whose'] or ''}"
    wanted = [f"{opening}{each}{found['rest']}" for each in things]
    return wanted if are_listed and not is_an_order else []


def _clauses(message: str) -> list[str]:
    parts = _split(message, _ANY_JOINT)
    if _cuts_a_write_short(parts):
        parts = _split(message, _PLAIN_JOINT)
    return parts if parts and not any(map(_CONDITION.search, parts[:-1])) else [message]


def _split(message: str, joint: re.Pattern[str]) -> list[str]:
    return [part for part in joint.split(message) if part.strip()]


def _cuts_a_write_short(parts: list[str]) -> bool:
    """Whether a part that may write would lose the rest of its text, an amount or a condition."""
    return any(
        (_OPENS_A_TEXT.search(part) or _QUALIFIES.search(following)) and not QUESTION.match(part)
        for part, following in pairwise(parts)
    )
