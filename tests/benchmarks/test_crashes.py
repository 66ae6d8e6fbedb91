"""A short form of the trial in `benchmarks/crashes`."""

import pytest

from benchmarks.crashes import databases
from benchmarks.crashes.trial import Trial
from tests.support.missing import do_without


@pytest.mark.parametrize("product", ["sqlite", "postgres"])
def test_kills_a_freeze_and_a_restart_lose_nothing_and_double_nothing(product, tmp_path):
    if product == "postgres" and not databases.postgres_programs():
        do_without("PostgreSQL is not installed.")
    with getattr(databases, f"on_{product}")() as made:
        audit = Trial(tmp_path, made, seed=1).play(kills=4)
    assert (audit.lost, audit.doubled, audit.not_done) == ([], [], [])
    assert audit.entries == 3 * audit.jobs > 0
