"""Finds the GGUF file of a model: on disk, or by fetching it once."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from deskhand.core.errors import ModelError
from deskhand.llm.embedded.cache import cache_folder, cache_root
from deskhand.llm.embedded.download import download, progress_console

CHOSEN = "chosen.txt"
_ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf)")


@dataclass(frozen=True)
class Published:
    repository: str
    file: str
    converted: bool = False
    """The repository holds safetensors, from which `file` is made here."""

    @property
    def path(self) -> Path:
        return cache_root() / "models" / self.repository / self.file

    @property
    def is_half_fetched(self) -> bool:
        return any(part.stat().st_size for part in self.path.parent.rglob("*.part"))

    def fetch(self) -> Path:
        (cache_folder("models") / self.repository / self.file).parent.mkdir(
            parents=True, exist_ok=True
        )
        with FileLock(f"{self.path}.lock"):
            if not self.path.exists():
                progress_console.print(f"Fetching {self.repository}. This happens once.")
                if self.converted:
                    self._convert()
                else:
                    download(self.repository, self.file, self.path)
        return self.path

    def _convert(self) -> None:
        from deskhand.llm.embedded.convert import SOURCE_FILES, convert

        sources, part = self.path.parent / "safetensors", self.path.with_suffix(".part")
        for file in SOURCE_FILES:
            download(self.repository, file, sources / file)
        progress_console.print("Converting it for llama.cpp, which takes about half a minute.")
        convert(sources, part)
        part.replace(self.path)
        shutil.rmtree(sources)


DEFAULTS = (
    Published("Qwen/Qwen3-1.7B-GGUF", "Qwen3-1.7B-Q8_0.gguf"),
    Published("HuggingFaceTB/SmolLM2-1.7B-Instruct", "SmolLM2-1.7B-Instruct-Q8_0.gguf", True),
)


def remembered_default() -> Published | None:
    note = cache_root() / "models" / CHOSEN
    name = note.read_text().strip() if note.exists() else None
    return next((e for e in DEFAULTS if e.repository == name and e.path.exists()), None)


def place_of(model_id: str, workspace: Path) -> Path | Published:
    local = workspace / Path(model_id).expanduser()
    if local.is_file():
        return local
    if not (on_the_hub := _ON_THE_HUB.fullmatch(model_id)):
        raise ModelError(
            f"There is no model file {local}. Give the path of a GGUF file, or "
            "owner/repository/file.gguf for one on huggingface.co."
        )
    return Published(on_the_hub[1], on_the_hub[2])


def named_file(model_id: str, workspace: Path) -> Path:
    if isinstance(place := place_of(model_id, workspace), Path):
        return place
    try:
        return place.fetch()
    except ModelError as error:
        raise ModelError(f"{model_id} is no file here, and {error.message}.") from None
