"""Saves the model's state after the fixed part of a prompt, so that no process reads it twice."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from deskhand.core.errors import ModelError
from deskhand.llm.embedded.server import LlamaServer

MOST_BYTES = 4_000_000_000
_SHORTEST_WORTH_SAVING = 32


class Prefixes:
    def __init__(self, server: LlamaServer, folder: Path, model_file: Path) -> None:
        self._server, self._folder = server, folder
        status = model_file.stat()
        self._model = f"{model_file.name} {status.st_size} {status.st_mtime_ns}"
        self._loaded: Path | None = None

    def load(self, tokens: list[int]) -> int:
        """Leave the model having read these tokens. Returns how many it had to read now."""
        if len(tokens) < _SHORTEST_WORTH_SAVING:
            self._loaded = None
            return 0
        saved = self._folder / hashlib.sha256(f"{self._model} {tokens}".encode()).hexdigest()[:32]
        if saved == self._loaded:
            return 0
        self._loaded = saved
        if saved.exists() and self._restore(saved):
            return 0
        read = self._server.post("/completion", {"prompt": tokens, "n_predict": 0})
        # Without room on the disk, only the next start is slower.
        with suppress(ModelError, OSError):
            self._save(saved)
        return int(read["timings"]["prompt_n"])

    def _restore(self, saved: Path) -> bool:
        try:
            self._server.post("/slots/0?action=restore", {"filename": saved.name})
            os.utime(saved)
        except (ModelError, OSError):
            return False
        return True

    def _save(self, saved: Path) -> None:
        part = saved.with_name(f"{saved.name}.{os.getpid()}")
        self._server.post("/slots/0?action=save", {"filename": part.name})
        part.replace(saved)
        kept = 0
        for file in sorted(self._folder.iterdir(), key=lambda each: -each.stat().st_mtime):
            kept += file.stat().st_size
            if kept > MOST_BYTES and file != saved:
                file.unlink()
