"""Does a PDF's reading in a process of its own, since PDFium aborts when memory runs out, and a
small file can unpack to gigabytes."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TypeVar, cast

from deskhand.core.errors import InputError
from deskhand.files.documents.blocks import Unreadable

MAX_MEMORY_BYTES = 1_500_000_000
MAX_SECONDS = 600

T = TypeVar("T")

_at_once = threading.Semaphore(2)


def apart(work: Callable[[], T]) -> T:
    """`work` is a `partial` of a module's function. Its refusal of the file is raised here."""
    command, order = [sys.executable, "-P", "-m", __name__], pickle.dumps(work)
    with _at_once:
        # In a session of its own, so that Ctrl-C lets a worker's runs end.
        ended = subprocess.run(command, input=order, capture_output=True, start_new_session=True)
    if ended.returncode:
        raise Unreadable(
            f"is damaged, or takes over {MAX_MEMORY_BYTES:,} bytes of memory or {MAX_SECONDS} "
            "seconds to read. Save it again, or split it."
        )
    if isinstance(outcome := pickle.loads(ended.stdout), Exception):
        raise outcome
    return cast(T, outcome)


def _limit_itself() -> None:
    if sys.platform == "linux":
        import resource

        caps = {resource.RLIMIT_AS: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_SECONDS}
        for which, most in (caps | {resource.RLIMIT_CORE: 0}).items():
            inherited = [each for each in resource.getrlimit(which) if each >= 0]
            resource.setrlimit(which, (min([most, *inherited]),) * 2)


def _outcome_of(work: Callable[[], object]) -> object:
    try:
        return work()
    except (Unreadable, InputError, OSError) as refusal:
        return refusal


if __name__ == "__main__":
    _limit_itself()
    pickle.dump(_outcome_of(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
