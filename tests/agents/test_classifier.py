"""Picking a scenario from its name, description and examples, on the embedded MiniLM."""

from pathlib import Path

import numpy as np
import pytest

from deskhand.agents.routing.classifier import Classifier, Topic, Verdict
from deskhand.llm.embedded.embedder import local_embedder
from deskhand.llm.vectors import unit_rows

GARAGE = {
    "Book": Topic("Book a car in for a repair.", ("Book this car in", "Schedule a service")),
    "Parts": Topic("", ("How many brake pads are in stock?", "Do we have this part?")),
    "Refunds": Topic("Give a customer their money back.", ()),
}
REQUESTS = {
    "Book Siobhán Kowalczyk's Volvo in for a service on 3 March": "Book",
    "Do we have any Bosch wiper blades in stock?": "Parts",
    "Refund Mr Okonkwo $45.50": "Refunds",
    "Why is the sea salty?": None,
}


class Crowded:
    """Like those models in which even unrelated texts have a high cosine."""

    identity = "crowded"

    def __init__(self, inner):
        self._inner = inner

    def embed(self, texts):
        return unit_rows(np.column_stack([self._inner.embed(texts), np.full(len(texts), 2)]))


@pytest.fixture(scope="module")
def minilm():
    return local_embedder(None, Path())


@pytest.fixture(scope="module")
def classifier(minilm):
    return Classifier(minilm, GARAGE)


@pytest.mark.parametrize(("message", "scenario"), REQUESTS.items())
def test_a_plain_case_is_sure_despite_names_and_numbers(classifier, message, scenario):
    (verdict,) = classifier.classify([message])
    assert (verdict.scenario, verdict.is_sure) == (scenario, True)


def test_a_verdict_depends_on_neither_the_batch_nor_the_fitting(minilm, classifier):
    alone = [classifier.classify([message])[0] for message in REQUESTS]
    assert Classifier(minilm, GARAGE).classify(list(REQUESTS)) == alone


def test_scenarios_that_are_alike_leave_it_unsure(minilm):
    twins = dict.fromkeys(["One", "Two"], GARAGE["Book"])
    (verdict,) = Classifier(minilm, twins).classify(["Book my car in"])
    assert verdict.scenario in twins
    assert not verdict.is_sure


def test_names_alone_are_enough_and_five_candidates_come_best_first(minilm):
    names = ["Tyres", "OilChange", "Insurance", "Payroll", "Parking", "Towing"]
    by_name = Classifier(minilm, dict.fromkeys(names, Topic("", ())))
    (verdict,) = by_name.classify(["The oil needs changing"])
    scores = [score for _, score in verdict.candidates]
    assert verdict.scenario == verdict.candidates[0][0] == "OilChange"
    assert len(scores) == 5
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= sum(scores) <= 1


def test_a_model_with_high_cosines_gives_the_same_decisions(minilm):
    verdicts = Classifier(Crowded(minilm), GARAGE).classify(list(REQUESTS))
    assert [verdict.scenario for verdict in verdicts] == list(REQUESTS.values())


def test_no_words_or_no_scenarios_is_out_of_scope(minilm, classifier):
    declined = Verdict(None, True, ())
    assert classifier.classify([]) == []
    assert classifier.classify(["", " ?! "]) == [declined, declined]
    assert Classifier(minilm, {}).classify(["Book a service"]) == [declined]
