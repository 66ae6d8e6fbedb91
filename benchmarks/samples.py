"""Seeded samples of a public set, from a half to tune on or from the half that is reported."""

import argparse
import random
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

SEED = 0


def parser_for(description: str | None, size: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="take the half to tune on")
    parser.add_argument("--size", type=int, default=size, help="the cases in a sample")
    return parser


def sample(cases: Sequence[Any], family: Callable[[Any], Hashable], wanted: Any) -> list[Any]:
    """Cases of one family, such as those on one database, fall in the same half."""
    chance = random.Random(SEED)
    families = list(dict.fromkeys(map(family, cases)))
    to_tune_on = set(chance.sample(families, len(families) // 2))
    half = [case for case in cases if (family(case) in to_tune_on) == wanted.tuning]
    chance.shuffle(half)
    return half[: wanted.size]


def define(folder: Path, *definitions: dict[str, Any]) -> None:
    YAML().dump_all(definitions, folder / "definitions.yaml")
