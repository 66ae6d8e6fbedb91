"""Does a PDF's reading in a process of its own, since PDFium aborts when memory runs out, and a
small file can unpack to gigabytes."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from deskhand.core.errors import DeskhandError, InputError
from deskhand.files.documents.blocks import Unreadable

MAX_MEMORY_BYTES = 1_500_000_000
MAX_SECONDS = 600

T = TypeVar("T")

_TOO_MUCH = (
    f"is damaged, or takes over {MAX_MEMORY_BYTES:,} bytes of memory or {MAX_SECONDS} seconds "
    "to read. Save it again, or split it."
)
_at_once = threading.Semaphore(2)


def apart(work: Callable[[], T]) -> T:
    """`work` is a `partial` of a module's function. Its refusal of the file is raised here."""
    with _at_once, tempfile.TemporaryDirectory() as folder:
        _carry_out(pickle.dumps(work), result := Path(folder, "result"))
        outcome = pickle.loads(result.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def _carry_out(order: bytes, result: Path) -> None:
    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-m", __name__, result],
            input=order,
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            timeout=MAX_SECONDS,
            start_new_session=True,  # Ctrl-C lets a worker's runs end.
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(_TOO_MUCH) from None
    except OSError as error:
        raise _not_the_files_fault(str(error)) from None
    if not result.exists() or ended.returncode == -signal.SIGTERM:
        said = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise _not_the_files_fault(said or f"status {ended.returncode}")
    if ended.returncode:
        raise Unreadable(_TOO_MUCH)


def _not_the_files_fault(cause: str) -> DeskhandError:
    """A refusal would be remembered, and the file left out until it is changed."""
    return DeskhandError(f"The process that reads PDFs did not start, or was stopped: {cause}")


def _limit_itself() -> None:
    """Its time too, since it may outlive its parent."""
    if sys.platform == "linux":
        import resource

        caps = {resource.RLIMIT_AS: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_SECONDS}
        for which, most in (caps | {resource.RLIMIT_CORE: 0}).items():
            inherited = [each for each in resource.getrlimit(which) if each >= 0]
            resource.setrlimit(which, (min([most, *inherited]),) * 2)


def _work_into(result: Path) -> None:
    """The file is there from the moment that the work begins."""
    work = pickle.load(sys.stdin.buffer)
    _limit_itself()
    with result.open("wb") as file:
        try:
            outcome = work()
        except (Unreadable, InputError, OSError) as refusal:
            outcome = refusal
        pickle.dump(outcome, file)


if __name__ == "__main__":
    _work_into(Path(sys.argv[1]))
