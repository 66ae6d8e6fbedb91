"""Finds the JSON in a reply, where a model has put prose or a fence around it."""

import json
import re
from itertools import islice
from typing import Any

from deskhand.core.errors import InputError
from deskhand.core.values import from_text

_MOST_OPENINGS = 20


def json_in(reply: str) -> Any:
    """The whole reply, or else the first object in it that is valid."""
    try:
        return from_text(reply, "The reply")
    except InputError:
        for opening in islice(re.finditer(r"(?m)(?:^|[.:`] *|json)\s*(\{)", reply), _MOST_OPENINGS):
            if (end := _end_of_the_value(reply, opening.start(1))) is not None:
                return from_text(reply[opening.start(1) : end], "The reply")
        raise


def _end_of_the_value(text: str, start: int) -> int | None:
    try:
        return json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None
