"""The files of a small model, fetched into the cache once."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from deskhand.core.errors import ModelError
from deskhand.llm.embedded.cache import cache_folder
from deskhand.llm.embedded.download import download, progress_console


def fetched(repository: str, files: Sequence[str], what: str, advice: str = "") -> list[Path]:
    folder = cache_folder("models") / repository
    paths = [folder / file for file in files]
    if not all(path.exists() for path in paths):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "fetching.lock"):
            if not paths[-1].exists():
                progress_console.print(f"Fetching {repository}. This happens once.")
            for file in files:
                try:
                    download(repository, file, folder / file)
                except ModelError as error:
                    raise ModelError(
                        f"Fetching {file} of the {what} {repository} from huggingface.co failed: "
                        f"{error.message}. Try again{advice}."
                    ) from None
    return paths
