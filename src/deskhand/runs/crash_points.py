"""Named points at which a test can end the process, as a power cut would."""

import os

CRASH_AT = "DESKHAND_CRASH_AT"
CRASH_STATUS = 137


def crash_point(name: str) -> None:
    if os.environ.get(CRASH_AT) == name:
        os._exit(CRASH_STATUS)
