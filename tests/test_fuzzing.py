"""The short version of `python -m benchmarks.parsers`."""

import pytest

from benchmarks.parsers.club import Club
from benchmarks.parsers.every import FUZZERS
from benchmarks.parsers.fuzzing import Fuzzer
from deskhand.core.values import from_text


@pytest.fixture
def club(office):
    return Club(office)


def test_every_parser_gives_a_value_or_names_the_cause(club):
    """One test, since each process that got a part of it would open the workspace again."""
    tallies = {each.name: each.run(club) for each in FUZZERS}
    assert {name: each.faults for name, each in tallies.items() if each.faults} == {}
    assert all(each.accepted + each.refused for each in tallies.values())


def test_the_fuzzer_tells_a_crash_from_a_refusal():
    def faults_of(read):
        return (
            Fuzzer("JSON", lambda one: one.mutant(read, one.mutate.text("[1]")), 20)
            .run(None)
            .faults
        )

    assert faults_of(lambda text: from_text(text, "It")) == {}
    assert "ValueError" in "".join(faults_of(int))
