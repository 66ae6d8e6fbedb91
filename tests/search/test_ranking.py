"""Both stages of the ranking, on the real MiniLM."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from deskhand.llm.embedders import Embedders
from deskhand.search.ranking import names

FAIR_SCORE = 0.3

RECORDS = [
    "Robert Lindqvist", "Roberta Lindgren", "Rupert Lindqvist", "Bo Lindqvist",
    "Margaret Okafor", "Martin Okafor", "Peter Okafor", "Bill Tanner", "Wilma Tanner",
    "Gustav Pemberton", "Gina Pemberton", "John Ronald Ashby", "Mary Jones", "Jacob Jones",
    "Søren Kjær", "Jürgen Weiß", "Łukasz Wałęsa", "Hans Müller", "Hans Miller", "Seán O'Brien",
    "Thomas Morgan", "Morgan Thomas", "Kathryn Smyth",
    "Harbor Light Trading Ltd", "Harbor Freight Ltd", "Hilltop Ltd", "Hilltop Dairy Inc.",
    "Greenfield Timber Works GmbH", "Baker & Sons", "Baker Street Deli", "NRC Holdings",
    "Blue Bird Cafe", "Sunnyside Manufacturing Co.", "Sunnyside Marketing Co.",
    "Corner Market Leeds", "Corner Market York", "St. Anne's School",
    "Hex bolt M8 x 40", "Hex bolt M8 x 400", "Hex bolt M6 x 40", "Cable 1.5 m", "Cable 15 m",
    "Couch", "Desk lamp",
    "Иван Петров", "Ольга Смирнова", "Γιώργος Παπαδάκης", "北京华信贸易有限公司", "上海远东物流",
    "やまだ商店", "김민수", "محمد الأحمد", "राहुल शर्मा",
]  # fmt: skip


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    return Embedders().of(SimpleNamespace(folder=tmp_path_factory.mktemp("workspace")))


def searcher(embedder, records):
    stored = names.stored_vectors(embedder, records)

    def search(text):
        similarities = stored @ names.query_vector(embedder, text)
        nearest = np.argsort(-similarities)[: names.CANDIDATES]
        texts = [records[place] for place in nearest]
        scored = zip(texts, names.scores(text, texts, similarities[nearest]), strict=True)
        return dict(sorted(scored, key=lambda pair: -pair[1]))

    return search


@pytest.fixture(scope="module")
def search(embedder):
    return searcher(embedder, RECORDS)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Robret Lindkvist", "Robert Lindqvist"),
        ("harbour lite", "Harbor Light Trading Ltd"),
        ("grenfeild", "Greenfield Timber Works GmbH"),
        ("Catherine Smith", "Kathryn Smyth"),
        ("soren kjaer", "Søren Kjær"),
        ("Juergen Weiss", "Jürgen Weiß"),
        ("lukasz walesa", "Łukasz Wałęsa"),
        ("Hans Mueller", "Hans Müller"),
        ("obrien", "Seán O'Brien"),
        ("P. Okafor", "Peter Okafor"),
        ("J Jones", "Jacob Jones"),
        ("J.R. Ashby", "John Ronald Ashby"),
        ("Okafor, Martin", "Martin Okafor"),
        ("Morgan Thomas", "Morgan Thomas"),
        ("Morgan, Thomas", "Thomas Morgan"),
        ("Margaret", "Margaret Okafor"),
        ("Ashby", "John Ronald Ashby"),
        ("Bob Lindqvist", "Robert Lindqvist"),
        ("Peggy Okafor", "Margaret Okafor"),
        ("Peggy", "Margaret Okafor"),
        ("William Tanner", "Bill Tanner"),
        ("Gussie Pemberton", "Gustav Pemberton"),
        ("GTW", "Greenfield Timber Works GmbH"),
        ("H.L.T.", "Harbor Light Trading Ltd"),
        ("Northern Rail Cargo Holdings", "NRC Holdings"),
        ("Hilltop Limited", "Hilltop Ltd"),
        ("Hilltop Dairy Ltd", "Hilltop Dairy Inc."),
        ("Baker and Sons", "Baker & Sons"),
        ("bluebird", "Blue Bird Cafe"),
        ("Sunny Side Mfg", "Sunnyside Manufacturing Co."),
        ("Saint Annes", "St. Anne's School"),
        ("corner market in york", "Corner Market York"),
        ("hex bolts m8x40", "Hex bolt M8 x 40"),
        ("M8x400", "Hex bolt M8 x 400"),
        ("cable 1,5m", "Cable 1.5 m"),
        ("cable 15m", "Cable 15 m"),
        ("sofa", "Couch"),
        ("Петроф", "Иван Петров"),
        ("Olga Smirnova", "Ольга Смирнова"),
        ("Papadakis", "Γιώργος Παπαδάκης"),
        ("华信贸易", "北京华信贸易有限公司"),
        ("やまだ", "やまだ商店"),
        ("민수", "김민수"),
        ("محمد الاحمد", "محمد الأحمد"),
        ("शर्मा", "राहुल शर्मा"),
    ],
)
def test_the_record_that_was_meant_comes_first(search, typed, meant):
    (first, score), *_ = search(typed).items()
    assert first == meant
    assert score >= FAIR_SCORE


@pytest.mark.parametrize(
    "typed",
    ["Xavier Quintero", "Zenith Aerospace Ltd", "what is the weather", "qzxv", "98765", "深圳鹏程",
     "Дмитрий Козлов", "สมชาย", "", " ?! ", "🙂"],
)  # fmt: skip
def test_unrelated_text_finds_nothing_worth_offering(search, typed):
    found = search(typed)
    assert min(found.values()) >= 0
    assert {text: score for text, score in found.items() if score >= FAIR_SCORE} == {}


def test_scores_fall_as_the_text_moves_away(search):
    typed = ["Margaret Okafor", "Margret Okafor", "Okafor", "Susan Okafor"]
    found = [search(each)["Margaret Okafor"] for each in typed]
    assert found[0] == pytest.approx(1, abs=1e-4)
    assert found == sorted(found, reverse=True)


def test_the_first_stage_reaches_a_record_among_many_like_it(embedder):
    made = random.Random(3)

    def word():
        return "".join(made.choice("bdklmnprst") + made.choice("aeiou") for _ in range(3)).title()

    crowd = [each for _ in range(150) for each in (f"{word()} Okafor", f"{word()} {word()} Works")]
    search = searcher(embedder, [*crowd, "Margaret Okafor", "Greenfield Timber Works"])
    assert next(iter(search("Peggy Okafor"))) == "Margaret Okafor"
    assert next(iter(search("gtw"))) == "Greenfield Timber Works"


def test_stored_vectors_have_length_one_whatever_the_text_and_its_batch(embedder):
    texts = ["Baker & Sons", "", "---", "and", "x", "word " * 5000, "a\0b", "(((", "²½"]
    vectors = names.stored_vectors(embedder, texts)
    assert (vectors.dtype, vectors.shape) == (np.float32, (len(texts), 640))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    for text, vector in zip(texts, vectors, strict=True):
        assert names.stored_vectors(embedder, [text])[0] == pytest.approx(vector, abs=1e-5)
        scores = names.scores(text, texts, vectors @ names.query_vector(embedder, text))
        assert all(0 <= score <= 1 for score in scores)
    assert names.stored_vectors(embedder, []).shape == (0, 640)
    assert names.scores("Baker", [], []) == []


def test_stored_spelling_changes_only_with_the_version(embedder):
    spelling = names.stored_vectors(embedder, ["Müller & Søn Ltd (Иван) 1.5"])[0, 384:]
    fingerprint = float(spelling @ np.arange(len(spelling)))
    assert (names.VERSION, round(fingerprint, 1)) == (3, -15.6)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("  ACME,  Inc. ", "acme inc"),
        ("Søren Weiß-Łęcki", "soren weiss lecki"),
        ("Cafe\u0301 O\u2019Neil™", "Café O'Neil"),
        ("İSTANBUL", "istanbul"),
        ("\uff21\uff22-12", "ab 12"),
        ("1,5 l", "1.5L"),
        ("ΟΔΌΣ", "οδος"),
    ],
)
def test_folding_removes_what_people_do_not_mean(one, other):
    assert names.folded(one) == names.folded(other) != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.5 l", "15 l"), ("1/2 in", "12 in"), ("C++", "C#"), ("S9+", "S9"), ("कमल", "कमाल"),
     ("かき", "かぎ"), ("Acme Ltd", "Acme Inc"), ("Bay 1-12", "Bay 11-2"), ("Size 1 0", "Size 10")],
)  # fmt: skip
def test_folding_keeps_what_makes_another_thing(one, other):
    assert names.folded(one) != names.folded(other)
