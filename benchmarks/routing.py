"""How often a request reaches the right scenario, or is declined, with no language model.

    python -m benchmarks.routing DATA [test | validation | tune]

DATA holds `data_full.json` and `domains.json` of CLINC150 (Larson et al. 2019), whose requests were
written and labelled by crowd workers. A scenario has a name and examples from the training split,
and no description. `tune` prints the weights of `agents/routing/odds.py`. It and `validation` ask
the requests of `val`, `oos_val` and `oos_train`, and never those of the test split.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from deskhand.agents.routing.classifier import Classifier, Topic, texts_of
from deskhand.agents.routing.evidence import Evidence
from deskhand.agents.routing.odds import WEIGHTS, terms
from deskhand.llm.embedded.embedder import local_embedder

DRAWS = ["first ten", "draw 1", "draw 2", "draw 3"]
SMALL = ["any intents", "one domain", "whole domains", "8 to 30 intents"]
AGENTS_OF_A_KIND = 150
RIVALS = 6
"""Tuning looks at only this many scenarios for a request, to save memory."""


@dataclass(frozen=True)
class Trial:
    scenarios: dict[str, Topic]
    requests: list[tuple[str, str | None]]
    """Each with the right decision."""


class Remembering:
    """MiniLM, asked about each text once."""

    def __init__(self) -> None:
        self._minilm = local_embedder(None, Path())
        self.identity = self._minilm.identity
        self.known: dict[str, np.ndarray] = {}

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in texts if text not in self.known]:
            self.known.update(zip(new, self._minilm.embed(new), strict=True))
        return np.array([self.known[text] for text in texts])


class Clinc:
    def __init__(self, folder: Path, is_test: bool) -> None:
        data = json.loads((folder / "data_full.json").read_text(encoding="utf-8"))
        self._domains = json.loads((folder / "domains.json").read_text(encoding="utf-8"))
        self._examples = by_intent(data["train"])
        self._requests = by_intent(data["test" if is_test else "val"])
        others = data["oos_test"] if is_test else data["oos_val"] + data["oos_train"]
        self._others = [text for text, _ in others]

    def full(self, draw: str) -> Trial:
        chance = random.Random(DRAWS.index(draw))
        scenarios = {
            intent: Topic("", tuple(texts[:10] if draw == DRAWS[0] else chance.sample(texts, 10)))
            for intent, texts in self._examples.items()
        }
        asked = [(text, intent) for intent, texts in self._requests.items() for text in texts]
        return Trial(scenarios, asked + [(text, None) for text in self._others])

    def small(self, kind: str, seed: str) -> Iterator[Trial]:
        chance = random.Random(f"{kind} {seed}")
        for _ in range(AGENTS_OF_A_KIND):
            covered, examples = self._shape(kind, chance)
            scenarios = {
                name: Topic("", tuple(chance.sample(pooled(self._examples, intents), examples)))
                for name, intents in covered.items()
            }
            names = chance.choices(list(covered), k=40)
            asked = [(chance.choice(pooled(self._requests, covered[n])), n) for n in names]
            others = chance.sample(self._others, 10) + chance.sample(self._far_from(covered), 5)
            yield Trial(scenarios, asked + [(text, None) for text in others])

    def _shape(self, kind: str, chance: random.Random) -> tuple[dict[str, list[str]], int]:
        """The intents that each scenario covers, and the number of examples that each has."""
        count, examples, intents = chance.randint(1, 6), chance.randint(0, 5), list(self._examples)
        if kind == "whole domains":
            return dict(chance.sample(list(self._domains.items()), count)), chance.randint(2, 5)
        if kind == "one domain":
            intents = chance.choice(list(self._domains.values()))
        if kind == "8 to 30 intents":
            count, examples = chance.randint(8, 30), chance.randint(0, 10)
        return {intent: [intent] for intent in chance.sample(intents, count)}, examples

    def _far_from(self, covered: dict[str, list[str]]) -> list[str]:
        used = set(pooled(covered, list(covered)))
        far = [
            each for domain in self._domains.values() if used.isdisjoint(domain) for each in domain
        ]
        return pooled(self._requests, far) or self._others


def by_intent(rows: list[list[str]]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for text, intent in rows:
        texts[intent].append(text)
    return texts


def pooled(lists: dict[str, list[str]], keys: list[str]) -> list[str]:
    return [each for key in keys for each in lists[key]]


def show(title: str, trials: list[Trial], embedder: Remembering) -> None:
    rows = []
    for trial in trials:
        texts, wanted = zip(*trial.requests, strict=True)
        verdicts = Classifier(embedder, trial.scenarios).classify(texts)
        for verdict, right in zip(verdicts, wanted, strict=True):
            chosen = verdict.scenario
            rows.append([right is not None, chosen == right, verdict.is_sure, chosen is None])
    inside, right, sure, declined = np.array(rows).T
    shares = (
        right[inside],
        right[~inside],
        sure,
        right[sure],
        right[~sure],
        (sure & declined)[inside],
    )
    print(f"{title:16}", *(f"{each.mean():12.1%}" for each in shares), flush=True)


def choices(trial: Trial, embedder: Remembering) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each request, the terms of the right decision and its rivals, and which rows are used."""
    groups = [texts_of(name, topic) for name, topic in trial.scenarios.items()]
    names, sizes = list(trial.scenarios), [len(group) for group in groups]
    texts, wanted = zip(*trial.requests, strict=True)
    for measures, right in zip(Evidence(embedder, groups).of(texts), wanted, strict=True):
        with_none = np.vstack([terms(measures, sizes), np.zeros(WEIGHTS.size)])
        first = len(names) if right is None else names.index(right)
        nearest = np.argsort(-measures[:, 0] - measures[:, 2])
        rows = list(dict.fromkeys([first, len(names), *nearest]))[: RIVALS + 1]
        padded = np.zeros((RIVALS + 1, WEIGHTS.size), dtype=np.float32)
        padded[: len(rows)] = with_none[rows]
        yield padded, np.arange(RIVALS + 1) < len(rows)


def fitted(table: np.ndarray, used: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """A conditional logit by Newton's method, where the first of each request's rows is right."""
    weights, prior = np.zeros(WEIGHTS.size), 0.3 * np.eye(WEIGHTS.size)
    flat = table.reshape(-1, WEIGHTS.size)
    for _ in range(10):
        chances = np.exp(table @ weights.astype(np.float32)) * used
        chances /= chances.sum(axis=1, keepdims=True)
        mean = np.einsum("ij,ijk->ik", chances, table)
        spread = (flat.T * (chances * worth[:, None]).ravel()) @ flat - (mean.T * worth) @ mean
        weights -= np.linalg.solve(spread + prior, worth @ (mean - table[:, 0]) + prior @ weights)
    return weights.reshape(WEIGHTS.shape)


def tune(clinc: Clinc, embedder: Remembering) -> None:
    trials = [(clinc.full(draw), 2.0) for draw in DRAWS]
    for kind in SMALL:
        worth = 0.5 if kind == "whole domains" else 1.0
        trials += [(trial, worth) for trial in clinc.small(kind, "tune")]
    rows = [(*each, worth) for trial, worth in trials for each in choices(trial, embedder)]
    table, used, worths = map(np.array, zip(*rows, strict=True))
    print(fitted(table, used, worths.astype(np.float32)).round(2).tolist())


def report(clinc: Clinc, embedder: Remembering) -> None:
    columns = "routed", "declined", "sure", "sure, right", "other, right", "surely lost"
    print(f"{'':16}", *(f"{each:>12}" for each in columns))
    for draw in DRAWS:
        show(draw, [clinc.full(draw)], embedder)
    for kind in SMALL:
        show(kind, list(clinc.small(kind, "report")), embedder)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures routing without a language model.")
    parser.add_argument("data", type=Path, help="holds data_full.json and domains.json")
    parser.add_argument("job", nargs="?", default="test", choices=["test", "validation", "tune"])
    given = parser.parse_args()
    if not all((given.data / name).is_file() for name in ["data_full.json", "domains.json"]):
        parser.error(f"{given.data} needs data_full.json and domains.json.")
    clinc = Clinc(given.data, is_test=given.job == "test")
    (tune if given.job == "tune" else report)(clinc, Remembering())


if __name__ == "__main__":
    main()
