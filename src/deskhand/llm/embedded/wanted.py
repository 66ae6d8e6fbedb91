"""What the first use of an embedded model would still download. Asking makes no folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.llm.embedded import embedder, judge, weights
from deskhand.llm.embedded.cache import cache_root

_ROOM = {
    embedder.DEFAULT_REPOSITORY: 100_000_000,
    judge.RANKER: 100_000_000,
    judge.READER: 330_000_000,
}
_ROOM_FOR_A_DEFAULT = 6_000_000_000
"""Its download, and beside that the file to which it is converted."""


@dataclass(frozen=True)
class Download:
    name: str
    room: int
    """The bytes that it still needs, or 0 where only the hub knows."""


def for_chat(model_id: str | None, workspace: Path) -> list[Download]:
    if model_id is not None:
        place = weights.place_of(model_id, workspace)
        return [] if isinstance(place, Path) else _unless_there(place.repository, [place.file])
    if weights.remembered_default():
        return []
    begun = [file for each in weights.DEFAULTS for file in each.path.parent.rglob("*")]
    fetched = sum(file.stat().st_size for file in begun)
    return [Download("a chat model", max(0, _ROOM_FOR_A_DEFAULT - fetched))]


def for_embedding(model_id: str | None, workspace: Path) -> list[Download]:
    if isinstance(embedder.local_embedder(model_id, workspace), embedder.FromAFolder):
        return []
    return _unless_there(model_id or embedder.DEFAULT_REPOSITORY, embedder.FILES)


def for_quoting() -> list[Download]:
    return [each for name, files in judge.FILES.items() for each in _unless_there(name, files)]


def _unless_there(repository: str, files: Sequence[str]) -> list[Download]:
    is_there = all((cache_root() / "models" / repository / file).exists() for file in files)
    return [] if is_there else [Download(repository, _ROOM.get(repository, 0))]
