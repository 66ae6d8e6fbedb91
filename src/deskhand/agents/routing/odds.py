"""Weighs the measures of a fit into the log-odds of each scenario against none."""

import math
from collections.abc import Sequence

import numpy as np

from deskhand.agents.routing.similarity import Numbers

_MANY_SCENARIOS = 150

# `python -m benchmarks.routing DATA tune` prints these. The columns are the centre, the mean, the
# curved and the linear regression, the rare words, the salient words, and a constant. The first row
# always counts, the second as scenarios grow many, and the third as a scenario's texts grow few.
WEIGHTS = np.array(
    [
        [8.23, -8.68, 10.01, 2.24, 2.58, 1.74, -6.1],
        [9.16, -1.71, -0.03, -6.01, 5.08, -6.48, 0.12],
        [7.82, 2.85, 10.58, 4.72, -0.05, -2.64, 0.84],
    ]
)


def terms(measures: Numbers, sizes: Sequence[int]) -> Numbers:
    """For each scenario, what each weight multiplies. `sizes` counts each one's texts."""
    plain = np.column_stack([measures, np.ones(len(sizes))])
    return np.hstack([plain, plain * crowding(len(sizes)), plain / np.array(sizes)[:, None]])


def crowding(scenarios: int) -> float:
    """From 0 for one scenario to 1 for very many."""
    return min(math.log(scenarios, _MANY_SCENARIOS), 1)


def log_odds(measures: Numbers, sizes: Sequence[int]) -> Numbers:
    return np.asarray(terms(measures, sizes) @ WEIGHTS.ravel())
