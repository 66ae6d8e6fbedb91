"""A length of time, as people write it."""

import re
from datetime import timedelta
from typing import Any

from deskhand.core.errors import shortened

Duration = str | float | timedelta

LONGEST = timedelta(days=3650)

_LONGEST_TEXT = 200
_UNITS = {
    1: ("s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    86_400: ("d", "day", "days"),
    604_800: ("w", "week", "weeks"),
}
_SECONDS = {word: seconds for seconds, words in _UNITS.items() for word in words}
_NUMBER = r"\d{1,12}(?:\.\d{1,20})?"
_PART = rf"({_NUMBER}) ?([a-z]+)"


def seconds_in(raw: Any, key: str = "expires") -> float:
    """From `30m`, `3 days`, `1h 30m`, a timedelta or a number of seconds. Raises ValueError."""
    seconds = raw.total_seconds() if isinstance(raw, timedelta) else _read(str(raw))
    if seconds is None:
        raise ValueError(
            f"`{key}` takes a length of time such as 30m, 2h or 3 days, not {shortened(raw)}."
        )
    if not 0 < seconds <= LONGEST.total_seconds():
        raise ValueError(f"`{key}` must be above 0 and at most {LONGEST.days:,} days.")
    return seconds


def in_words(seconds: float) -> str:
    unit = max((each for each in _UNITS if seconds % each == 0), default=1)
    return f"{seconds / unit:.15g} {_UNITS[unit][-2 if seconds == unit else -1]}"


def _read(written: str) -> float | None:
    text = " ".join(written.lower().split())
    if len(text) > _LONGEST_TEXT:
        return None
    if re.fullmatch(_NUMBER, text):
        return float(text)
    parts = re.findall(_PART, text) if re.fullmatch(rf"({_PART},? ?)+", text) else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in parts)
