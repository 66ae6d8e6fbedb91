"""How long a server asks to be left alone."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    """`Retry-After` holds seconds or a date."""
    written = headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", written.strip()):
        return float(written)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(written)
        ahead = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
        return max(ahead.total_seconds(), 0)
    return None
