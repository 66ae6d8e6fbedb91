"""Where downloaded models and saved prompt prefixes are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "DESKHAND_CACHE"


def cache_root() -> Path:
    root = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("deskhand"))
    return root.expanduser().absolute()


def cache_folder(name: str) -> Path:
    folder = cache_root() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
