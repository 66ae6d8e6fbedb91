import pytest

from deskhand.core.spelling import plainly_meant, respelt

KNOWN = {"order", "member", "month", "stock", "checkout", "three"}
PLACES = ["Australia", "Nigeria", "Slovenia", "New York", "USA", "United Kingdom", "Brazil"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ordres of a membr", "orders of a member"),
        ("the check outs of this mnoth", "the checkouts of this month"),
        ("older than Membr, by mouth", "older than Membr, by mouth"),
        ("order a tree", "order a tree"),
        ("stuck at membr@stok.example", "stuck at membr@stok.example"),
    ],
)
def test_slips_are_mended_and_other_words_are_left(typed, meant):
    assert respelt(typed, KNOWN) == meant


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Austrailia", "Australia"),
        ("brazilian", "Brazil"),
        ("UK", "United Kingdom"),
        ("United States", "USA"),
        ("Austria", None),
        ("Niger", None),
        ("Slovakia", None),
        ("York", None),
    ],
)
def test_a_value_is_known_in_another_spelling_and_not_by_a_likeness(said, meant):
    assert plainly_meant(said, PLACES, are_names=False) == meant
