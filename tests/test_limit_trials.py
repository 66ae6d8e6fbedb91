"""The cheap bombs of `python -m benchmarks.limits`, here without its caps."""

import pytest

from benchmarks.limits.bench import Bench
from benchmarks.limits.capped import tried
from benchmarks.limits.every import TRIALS
from benchmarks.limits.trials import stated

BOMBS = """
    elements_in_elements a_sentry_that_all_use an_understated_size columns_without_names
    merged_cells steps_in_a_row
""".split()


def test_each_trial_is_of_a_stated_limit():
    assert {each.limit for each in TRIALS} <= stated().keys()


@pytest.mark.parametrize("name", BOMBS)
def test_an_input_far_beyond_a_limit_is_refused_with_that_limit(office, name):
    [trial] = [each for each in TRIALS if each.prepare.__name__ == name]
    with Bench(office.folder) as bench:
        assert tried(trial, bench, is_beyond=True).fault is None
