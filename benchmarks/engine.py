"""The embedded engine's tokens a second, against another build of llama.cpp on the same weights.

    python -m benchmarks.engine PATH/llama-server

Both get the same settings and the same seeded prompts, in turn, and report their own times.
"""

import argparse
import random
import statistics
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from deskhand.llm.embedded.choice import default_model
from deskhand.llm.embedded.server import LlamaServer

WINDOW, ROUNDS, TOKENS_READ, TOKENS_WRITTEN = 8192, 5, 256, 48
SPEEDS = {"reading": "prompt_per_second", "writing": "predicted_per_second"}


def request(seed: int) -> dict[str, Any]:
    prompt = random.Random(seed).choices(range(1_000, 30_000), k=TOKENS_READ)
    return {"prompt": prompt, "n_predict": TOKENS_WRITTEN, "ignore_eos": True, "temperature": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    program, weights = parser.parse_args().program, default_model(WINDOW).path
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(LlamaServer(weights, WINDOW, Path(folder))) as ours,
        closing(LlamaServer(weights, WINDOW, Path(folder), program)) as theirs,
    ):
        # The first round only brings the weights into memory.
        rounds = [
            [each.post("/completion", request(n))["timings"] for each in (ours, theirs)]
            for n in range(ROUNDS + 1)
        ][1:]
    for what, key in SPEEDS.items():
        embedded, other = (statistics.median(each[n][key] for each in rounds) for n in (0, 1))
        print(f"{what}: {embedded / other:.2f} ({embedded:.1f} and {other:.1f} tokens a second)")


if __name__ == "__main__":
    main()
