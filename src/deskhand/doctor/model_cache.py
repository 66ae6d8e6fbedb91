"""Whether the embedded models are on this machine, and there is room for those that are not."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from deskhand.doctor.finding import Finding
from deskhand.doctor.models_in_use import Use
from deskhand.llm.embedded import wanted
from deskhand.llm.embedded.cache import CACHE_VARIABLE, cache_root
from deskhand.llm.embedded.server import llama_cpp

AREA = "models"


def of_use(use: Use, folder: Path) -> Finding:
    if use.job == "language":
        llama_cpp()
    if not (downloads := _downloads(use, folder)):
        return Finding(AREA, "ok", use.name, "It is on this machine.")
    names = " and ".join(each.name for each in downloads)
    message = (
        f"Its first use downloads {names} from huggingface.co. Use it once before others do. "
        f"With no network, copy another machine's cache to {cache_root()}."
    )
    return Finding(AREA, "warning", use.name, message)


def findings(uses: Sequence[Use], folder: Path) -> Iterator[Finding]:
    root, downloads = cache_root(), {each for use in uses for each in _downloads(use, folder)}
    nearest = next(path for path in (root, *root.parents) if path.exists())
    needed, free = sum(each.room for each in downloads), shutil.disk_usage(nearest).free
    is_written = downloads or any(use.job == "language" for use in uses)
    otherwise = f"or set {CACHE_VARIABLE} to another folder."
    if is_written and not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        message = f"{root} cannot be written to. Let this user write there, {otherwise}"
        yield Finding(AREA, "problem", "cache", message)
    elif needed > free:
        message = f"The downloads need {_size(needed)}, and {root} has {_size(free)} free."
        yield Finding(AREA, "problem", "cache", f"{message} Free some room, {otherwise}")
    else:
        yield Finding(AREA, "ok", "cache", f"{root} has {_size(free)} free.")


def _downloads(use: Use, folder: Path) -> list[wanted.Download]:
    if use.job == "language":
        return wanted.for_chat(use.model.id, folder)
    return (
        wanted.for_quoting() if use.job == "quoting" else wanted.for_embedding(use.model.id, folder)
    )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB"
