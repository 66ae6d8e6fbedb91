"""Guesses, from names and values, which columns hold secrets or personal data."""

import re

from deskhand.core.words import name_words

_SECRET = re.compile(
    r"passw|passphrase|passcode|secret(?!ar)|credential|token|apikey|privkey"
    r"|\b(pass|pwd|pw|pin|otp|totp|salt|hash|hashed|digest|encrypted|cvv|cvc|ssn|jwt|cookie)\b"
    r"|\b(api|access|private|auth|session|signing|license|licence|encryption|ssh) (keys?|data)\b"
    r"|\b(recovery|backup|reset|verification|security|access) (codes?|answer)\b"
    r"|\b(card|cc) (number|num|no)\b|credit ?card|social security"
)
_COUNT_OR_KEY = re.compile(r"\b(tokens|count|rate|id)$")
_PERSONAL = re.compile(
    r"e ?mail|phone|birth|address|passport|salar(y|ies)|postcode|zipcode|diagnos"
    r"|\b(mail|tel|mobile|cell|fax|dob|born|addr|street|zip|postal|iban|ip|wage|religion|ethnicity"
    r"|latitude|longitude|lat|lon|lng|notes?|comments?)\b|\bline [123]\b"
    r"|\b(tax|national|account|licen[cs]e) (id|number|no)\b"
)
_NAME_OF_A_PERSON = re.compile(
    r"\b(first|last|middle|full|given|family|maiden|nick|sur|fore|user|f|l) ?name\b|\blogin\b"
)
_PEOPLE = re.compile(
    r"\b(user|customer|client|contact|employee|staff|person|people|patient|member|student)s?\b"
)
# An email address, a long run of digits as in a phone or card number, or a long random word.
_PRIVATE_VALUE = re.compile(
    r"\S@\S|(\d[ ()./-]{0,2}){9}|(?<![\w+/=$.-])(?=[\w+/=$.-]*\d)[\w+/=$.-]{20}"
)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d[\d:.+Z-]*)?")


def is_secret(table: str, column: str, column_type: str) -> bool:
    """Kept out of every result. In a table of secrets, that goes for all the text."""
    if column_type in ("boolean", "date", "datetime"):
        return False
    if column_type in ("integer", "decimal"):
        return bool(_SECRET.search(_spaced(column)) and not _COUNT_OR_KEY.search(_spaced(column)))
    return bool(_SECRET.search(_spaced(table)) or _SECRET.search(_spaced(column)))


def is_personal(table: str, column: str) -> bool:
    """Shown in results, but never copied into an example."""
    return bool(_PERSONAL.search(_spaced(column))) or names_a_person(table, column)


def names_a_person(table: str, column: str) -> bool:
    words = _spaced(column)
    whose = _spaced(table).rpartition(" ")[2] if words == "name" else words
    return bool(
        _NAME_OF_A_PERSON.search(words) or (words.endswith("name") and _PEOPLE.search(whose))
    )


def looks_private(value: object) -> bool:
    is_text = isinstance(value, str) and not _MOMENT.fullmatch(value)
    return is_text and bool(_PRIVATE_VALUE.search(str(value)))


def _spaced(name: str) -> str:
    return " ".join(name_words(name))
