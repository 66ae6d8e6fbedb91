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
        [10.9, -10.0, 8.7, 1.6, 1.9, 1.9, -6.0],
        [9.1, -1.7, -0.4, -3.9, 6.2, -6.4, -0.9],
        [9.7, 0.1, 16.1, 2.3, 1.1, -4.6, 1.0],
    ]
)


def terms(measures: Numbers, sizes: Sequence[int]) -> Numbers:
    """For each scenario, what each weight multiplies. `sizes` counts each one's texts."""
    plain = np.column_stack([measures, np.ones(len(sizes))])
    crowding = min(math.log(len(sizes), _MANY_SCENARIOS), 1)
    return np.hstack([plain, plain * crowding, plain / np.array(sizes)[:, None]])


def log_odds(measures: Numbers, sizes: Sequence[int]) -> Numbers:
    return np.asarray(terms(measures, sizes) @ WEIGHTS.ravel())
