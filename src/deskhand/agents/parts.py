"""Splits a message that asks for several things."""

import re
from itertools import pairwise

from deskhand.agents.request import ASKS_TO_SEE, QUESTION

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


def parts_of(message: str) -> list[str]:
    """Splits "do this, then that". A condition stays with what depends on it."""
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
