"""llama.cpp's server: inside this process, unless the user names a build of their own.

Its Python binding cannot tokenize or save a prompt's state, so it is spoken to over its loopback
port, with a key that only this process knows.
"""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2

from deskhand.core.errors import ModelError
from deskhand.core.values import Json
from deskhand.llm.embedded.own_build import OwnBuild

THREADS_VARIABLE = "DESKHAND_THREADS"
_SECONDS_OF_SILENCE = 1800
# Small batches let a cancelled request stop soon, at no cost on a processor.
_TOKENS_A_BATCH = 128


class LlamaServer:
    def __init__(self, file: Path, window: int, saved_states: Path, program: str = "") -> None:
        key = secrets.token_hex(16)
        _require_gguf(file)
        self._server = (
            OwnBuild(program, _flags(file, window, saved_states), key)
            if program
            else _in_this_process(file, window, saved_states, key)
        )
        self._http = httpx2.Client(
            base_url=self._server.listening_address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=_SECONDS_OF_SILENCE,
            trust_env=False,
            verify=False,
            # The server closes a connection after a stream, and the next request could race that.
            limits=httpx2.Limits(max_keepalive_connections=0),
        )
        # The model's own limit may be the lower one.
        self.window: int = self._http.get("/props").json()["default_generation_settings"]["n_ctx"]

    @property
    def has_ended(self) -> bool:
        return isinstance(self._server, OwnBuild) and self._server.has_ended

    def post(self, path: str, body: Json) -> Json:
        with _as_model_error():
            return _checked(self._http.post(path, content=json.dumps(body)).json())

    def stream(self, path: str, body: Json) -> Iterator[Json]:
        content = json.dumps(body | {"stream": True})
        with _as_model_error(), self._http.stream("POST", path, content=content) as reply:
            if reply.is_error:
                _checked(json.loads(reply.read()))
            pending = b""
            for chunk in reply.iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                events = (line[6:] for line in lines if line.startswith(b"data: "))
                yield from (_checked(json.loads(event)) for event in events)

    def close(self) -> None:
        self._http.close()
        if isinstance(self._server, OwnBuild):
            self._server.close()
        del self._server


def llama_cpp() -> Any:
    try:
        import xllamacpp
    except ImportError as error:
        # Its wheel leaves OpenMP to the system, and a small image has none.
        is_openmp = "libgomp" in str(error)
        advice = (
            "Install OpenMP, which is libgomp1 on Debian" if is_openmp else "Reinstall xllamacpp"
        )
        raise ModelError(f"llama.cpp cannot be loaded: {error}. {advice}.") from None
    return xllamacpp


@contextmanager
def _as_model_error() -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, json.JSONDecodeError) as error:
        raise ModelError(f"The embedded model stopped answering: {error}. Try again.") from None


def _checked(body: Json) -> Json:
    if "error" in body:
        raise ModelError(f"The embedded model failed: {body['error'].get('message')}.")
    return body


def _require_gguf(file: Path) -> None:
    with file.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise ModelError(f"{file} is not a GGUF file. Name a model that llama.cpp can run.")


def _flags(file: Path, window: int, saved_states: Path) -> dict[str, object]:
    return {
        "--model": file,
        "--ctx-size": window,
        "--parallel": 1,
        "--threads": _threads(),
        "--slot-save-path": saved_states,
        "--cache-ram": 0,
        "--batch-size": _TOKENS_A_BATCH,
    }


def _in_this_process(file: Path, window: int, saved_states: Path, key: str) -> Any:
    xllamacpp = llama_cpp()
    settings = xllamacpp.CommonParams()
    settings.model.path = str(file)
    settings.n_ctx, settings.n_parallel = window, 1
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = _threads()
    settings.slot_save_path = f"{saved_states}{os.sep}"
    settings.hostnames, settings.api_keys = ["127.0.0.1"], [key]
    settings.ui = settings.warmup = settings.fit_params = False
    settings.cache_ram_mib = 0
    settings.n_batch = _TOKENS_A_BATCH
    settings.verbosity = -1
    try:
        return xllamacpp.Server(settings)
    except RuntimeError:
        raise ModelError(
            f"llama.cpp cannot load {file}. It may be damaged, or too large for this machine."
        ) from None


def _threads() -> int:
    if (said := os.environ.get(THREADS_VARIABLE, "")).isdigit() and int(said) > 0:
        return int(said)
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    # On a larger machine half of them are hyperthreads or slow cores, which hold the rest back.
    return cores if cores <= 4 else max(4, cores // 2)
