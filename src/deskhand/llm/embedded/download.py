"""Downloads one file of a model, and carries on where an earlier try stopped.

The hub's own client starts again from nothing in each new process.
"""

import hashlib
import os
import re
import time
from pathlib import Path

import httpx2
from rich.console import Console
from rich.progress import DownloadColumn, Progress, TransferSpeedColumn

from deskhand.core.errors import ModelError
from deskhand.core.outgoing import certificates
from deskhand.core.retry_after import seconds_to_wait

_TRIES_WITHOUT_PROGRESS = 3
_TIMEOUT = httpx2.Timeout(300, connect=15)
_SHA256 = re.compile(r"\b[0-9a-f]{64}\b")
_MAY_PASS = (408, 429, 500, 502, 503, 504)
_USED_UP_FOR = re.compile(r";\s*r=0\s*;\s*t=([0-9]+)")
_LONGEST_WAIT_SECONDS = 300

progress_console = Console(stderr=True)


def download(repository: str, file: str, target: Path) -> None:
    """`target` appears only once it is whole."""
    if target.exists():
        return
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f"{target.name}.part")
    part.touch()
    digest = _fetch_with_retries(f"{hub}/{repository}/resolve/main/{file}", part)
    if digest and digest != _sha256(part):
        part.unlink()
        raise ModelError(f"{file} arrived damaged, and will be fetched again next time")
    part.replace(target)


def _fetch_with_retries(url: str, part: Path) -> str | None:
    fruitless = 0
    while True:
        size_before = part.stat().st_size
        try:
            return _fetch_the_rest(url, part)
        except httpx2.HTTPError as error:
            fruitless = 0 if part.stat().st_size > size_before else fruitless + 1
            if isinstance(error, httpx2.HTTPStatusError):
                _wait_or_give_up(error.response, fruitless)
            elif fruitless == _TRIES_WITHOUT_PROGRESS or isinstance(error, httpx2.ConnectTimeout):
                unreached = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
                cause = "the model hub cannot be reached" if unreached else "the download broke off"
                raise ModelError(cause) from None


def _wait_or_give_up(refusal: httpx2.Response, fruitless: int) -> None:
    """The hub tells of its own rate limit in the header RateLimit."""
    used_up = _USED_UP_FOR.search(refusal.headers.get("ratelimit", ""))
    asked = float(used_up[1]) if used_up else seconds_to_wait(refusal.headers)
    seconds, status = 2**fruitless if asked is None else asked, refusal.status_code
    is_last_try = fruitless == _TRIES_WITHOUT_PROGRESS or seconds > _LONGEST_WAIT_SECONDS
    if status not in _MAY_PASS or is_last_try:
        raise ModelError(f"the model hub answered with status {status}") from None
    progress_console.print(f"The model hub is busy. Trying again in {seconds:.0f} s.")
    time.sleep(seconds)


def _fetch_the_rest(url: str, part: Path) -> str | None:
    """Returns the SHA-256 that the hub gives for the whole file, where it gives one."""
    have = part.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    if token := os.environ.get("HF_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    with httpx2.stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT, verify=certificates()
    ) as reply:
        if reply.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE and have:
            part.write_bytes(b"")
            return _fetch_the_rest(url, part)
        reply.raise_for_status()
        resumed = reply.status_code == httpx2.codes.PARTIAL_CONTENT
        _write_with_progress(reply, part, have if resumed else 0)
        return _digest_in([*reply.history, reply])


def _digest_in(replies: list[httpx2.Response]) -> str | None:
    """The hub may redirect to itself first, as for a renamed repository. The tag of the storage
    server that it then redirects to is not the file's hash."""
    hub = replies[0].url.netloc
    of_the_hub = [each.headers for each in replies if each.url.netloc == hub]
    linked = next(filter(None, (each.get("x-linked-etag") for each in of_the_hub)), None)
    tag = _SHA256.search(linked or of_the_hub[-1].get("etag") or "")
    return tag[0] if tag else None


def _write_with_progress(reply: httpx2.Response, part: Path, start: int) -> None:
    remaining = int(reply.headers.get("content-length", 0))
    columns = (*Progress.get_default_columns(), DownloadColumn(), TransferSpeedColumn())
    with (
        part.open("ab" if start else "wb") as file,
        Progress(*columns, console=progress_console, redirect_stdout=False) as progress,
    ):
        task = progress.add_task(part.stem, total=start + remaining or None, completed=start)
        for chunk in reply.iter_bytes():
            file.write(chunk)
            progress.advance(task, len(chunk))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
