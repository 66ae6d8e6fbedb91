"""A restricted user gets what the same query gives on a copy that holds only their data."""

import os
from collections import Counter

import pytest

from deskhand.core.values import plain
from tests.data.contract.products import EVERY
from tests.data.contract.sites import site_fixture
from tests.data.small_company import seen_by

QUERIES = int(os.environ.get("GENERATED_QUERIES", "40"))

site = site_fixture(EVERY)


def _answers(product, db, queries):
    with product.directly(db) as run:
        found = list(map(run, queries))
    return [None if rows is None else Counter(tuple(plain(r)) for r in rows) for rows in found]


@pytest.mark.parametrize("user", ["rita", "both"])
def test_the_gate_gives_what_a_copy_of_the_users_data_gives(site, shelf, user):
    product, seen = site.product, Counter()
    queries = [product.generated(f"{user} {number}", seen_by(user)) for number in range(QUERIES)]
    on_the_copy = _answers(product, shelf.holding_what_is_seen_by(user, product), queries)
    on_all_data = _answers(product, site.db, queries)
    for query, expected, without_rules in zip(queries, on_the_copy, on_all_data, strict=True):
        if expected is None or expected.total() > 2000:
            continue
        result = site.ask(query, user)
        assert result.status == "done", f"{result.error}\n{query}"
        assert Counter(tuple(row.values()) for row in result.output["rows"]) == expected, query
        seen.update(
            compared=1,
            with_rows=bool(expected),
            changed_by_the_rules=without_rules != expected,
            failing_on_hidden_rows=without_rules is None,
        )
    assert seen["compared"] > 0.9 * QUERIES
    assert seen["with_rows"] > 0.55 * QUERIES
    assert seen["changed_by_the_rules"] > 0.4 * QUERIES
    assert seen["failing_on_hidden_rows"] > 0.08 * QUERIES or not product.fails_on_hidden_rows
