"""The embedded engine's tokens a second, against another build of llama.cpp on the same weights.

    python -m benchmarks.engine PATH/llama-server

Both get the same threads and the same seeded prompts, in turn, and report their own times.
"""

import argparse
import os
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2

from deskhand.llm.embedded.choice import default_model
from deskhand.llm.embedded.server import THREADS_VARIABLE, LlamaServer

Complete = Callable[[dict[str, Any]], dict[str, Any]]

WINDOW, ROUNDS, TOKENS_READ, TOKENS_WRITTEN = 8192, 5, 256, 48
SPEEDS = {"reading": "prompt_per_second", "writing": "predicted_per_second"}


@contextmanager
def other_build(program: Path, weights: Path, threads: str) -> Iterator[Complete]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = ["-m", weights, "-c", WINDOW, "-t", threads, "--parallel", 1, "--port", port]
    command = [program, *map(str, flags), "--log-disable"]
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
    with client, subprocess.Popen(command) as server:
        try:
            while not _is_ready(client):
                if server.poll() is not None:
                    raise SystemExit(f"{program} ended with status {server.returncode}.")
                time.sleep(0.2)
            yield lambda body: client.post("/completion", json=body).raise_for_status().json()
        finally:
            server.terminate()


def _is_ready(client: httpx2.Client) -> bool:
    with suppress(httpx2.TransportError):
        return client.get("/health").is_success
    return False


def request(seed: int) -> dict[str, Any]:
    prompt = random.Random(seed).choices(range(1_000, 30_000), k=TOKENS_READ)
    return {"prompt": prompt, "n_predict": TOKENS_WRITTEN, "ignore_eos": True, "temperature": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program, weights = parser.parse_args().program, default_model(WINDOW).path
    threads = os.environ.setdefault(THREADS_VARIABLE, str(os.cpu_count()))
    with tempfile.TemporaryDirectory() as folder, other_build(program, weights, threads) as theirs:
        ours = LlamaServer(weights, WINDOW, Path(folder))
        # The first round only brings the weights into memory.
        rounds = [
            (ours.post("/completion", request(n))["timings"], theirs(request(n))["timings"])
            for n in range(ROUNDS + 1)
        ][1:]
        ours.close()
    for what, key in SPEEDS.items():
        embedded, other = (statistics.median(each[n][key] for each in rounds) for n in (0, 1))
        print(f"{what}: {embedded / other:.2f} ({embedded:.1f} and {other:.1f} tokens a second)")


if __name__ == "__main__":
    main()
