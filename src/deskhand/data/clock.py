"""The company's own time."""

from datetime import datetime
from zoneinfo import ZoneInfo

from deskhand.core.context import Caller
from deskhand.data.source import Source


def local_now(caller: Caller) -> datetime:
    """In the time zone of the first source that names one, and else in UTC."""
    sources = caller.workspace.all(Source)
    zone = next((each.timezone for each in sources if "timezone" in each.model_fields_set), "UTC")
    return caller.now.astimezone(ZoneInfo(zone)).replace(microsecond=0)
