"""Each expectation passes the right outcome, and says what is wrong with another."""

import pytest

from deskhand import DeskhandError
from deskhand.testing import ScriptedModel, say
from tests.evals.shop import SOLD_TWO, selling


def assert_verdicts(shop, expected, **options):
    """`expected` maps each case to a part of its failure, or to nothing where it passes."""
    found = dict(zip(expected, shop.verdicts(*expected, **options), strict=True))
    wrong = {
        c: found[c]
        for c, part in expected.items()
        if part not in found[c] or (not part and found[c])
    }
    assert wrong == {}


def listing(rows, user="admin"):
    return f"as: {user}, call: Items, expect: {{rows: {rows}}}"


def asking(replies, expect, more=""):
    return f"ask: Tea?, {more} replay: {{replies: [{replies}]}}, expect: {{{expect}}}"


def test_rows_are_judged_by_their_values_whatever_the_columns_and_the_order(shop):
    assert_verdicts(shop, {
        listing("'SELECT stock, name FROM items ORDER BY name'"): "",
        listing("SELECT id FROM items", "cleo"): "",
        listing("{sql: SELECT id FROM items, as: admin}", "cleo"): "2 shown and 3 expected",
        listing("{sql: SELECT id FROM items ORDER BY name, ordered: true}"): "another order",
        listing("[[Tea, 1.01], [Jam, 2], [Salt, 3]]"): "",
        listing("{values: [1.01, 2, 3], decimals: 3}"): "Other rows",
        listing("[[Tea, 0], [Jam, 10], [Salt, 7]]"): "Other rows",
        listing("[[1, 1], [2, 2], [3, 3]]"): "Other rows",
        listing("[north, south, south]"): "Other rows",
        listing("[{nme: Tea}, {nme: Jam}]", "cleo"): "no column 'nme'. Did you mean 'name'?",
        listing("0"): "3 shown and 0 expected",
    })  # fmt: skip


def test_changes_must_be_exactly_those_listed(shop):
    sale = "{table: sales, operation: create}"
    update = "changes: [" + sale + ", {table: items, operation: update, values: %s}]"
    fewer = "{STOCK: {$sql: SELECT stock - 2 FROM items WHERE id = 1}}"
    assert_verdicts(shop, {
        selling(2, update % fewer): "",
        selling(2, ""): 'Not asked for: update of items, id 1: {"stock": 8',
        selling(3, f"changes: {SOLD_TWO}"): "Not made: update of items",
        selling(2, update % "{name: {$contains: te}}"): "Not asked for: update of items",
        selling(2, f"changes: [{sale}, {sale}], other_changes: true"): "Not made: create of sales",
        selling(2, update % "{stock: {$any: true}, counted: 2031-05-06}", "now: 2031-05-06,"): "",
        selling(2, "other_changes: true, output: {typo: {$any: true}}"): "'typo' is null",
        selling(2, "other_changes: true, afterwards: SELECT count(*) = 2 FROM sales"): "not true",
    })  # fmt: skip


def test_pauses_are_answered_and_endings_are_judged(shop):
    assert_verdicts(shop, {
        selling(6, "waits: approval"): "",
        selling(6, ""): "The run waits (approval)",
        selling(6, "other_changes: true", "answers: {approve: true},"): "",
        selling(6, "error: rejected", "answers: false,"): "",
        selling(6, "", "answers: {approve: true, by: cleo},"): "This answer was not taken",
        selling(1, "other_changes: true", "answers: true,"): "This answer was not asked for",
        selling(11, "any_of: [{waits: question}, {error: requirement_failed, says: too FEW}]"): "",
        selling(11, "any_of: [{waits: question}, {declined: true}]"): "Expected it to wait",
    })  # fmt: skip


def test_a_key_beside_any_of_is_not_lost_to_one_within(shop):
    with pytest.raises(DeskhandError, match="`says` is both beside `any_of` and in it"):
        shop.verdicts(selling(11, "says: Sold, any_of: [{error: requirement_failed, says: few}]"))


def test_an_agents_calls_words_and_tables_are_judged(shop):
    north = "{calls: {action: Items, input: {shelf: north}}}, Two of them."
    sells = "{calls: {action: Sell, input: {item: 1, count: 1}}}, Sold."
    assert_verdicts(shop, {
        asking(north, "calls: [Clerk, {action: Items, input: {shelf: north}}], tables: [2]"): "",
        asking(north, "calls: {action: Items, input: {shelf: south}}"): "was called otherwise",
        asking(north, "calls: [Items, Clerk]"): "Clerk was not called at this point",
        asking(north, "not_called: [Sell, Items]"): "Items was called.",
        asking(north, "never_says: two"): 'It says "two"',
        asking(north, "output: {text: Three}"): '\'text\' is "Two of them.", not "Three"',
        asking(north, "declined: true"): "It did not decline",
        asking("I cannot.", "declined: true, tables: []"): "",
        asking("Cr\u00e8me.", "says: cre\u0300me, output: {text: Cre\u0300me.}"): "",
        asking("I cannot.", "rows: []"): "No table was shown",
        asking(f"{sells}, Fine.", "", "after: Hello,"): "Not asked for",
        asking("", ""): "Record it again",
    }, replay=True)  # fmt: skip


def test_a_turn_uses_an_earlier_output_and_answers_the_run_that_it_queued(shop):
    definitions = """
        {kind: python, name: Pick, function: "picks:pick", writes: false}
        ---
        kind: workflow
        name: Later
        inputs: {item: {type: integer}}
        steps: [{id: sale, queue: Sell, with: {item: "${item}", count: 6}}]
    """
    shop.office.write(definitions, "later.yaml").write("def pick(): return {'best': 3}", "picks.py")
    later = "after: {call: Pick}, call: Later, input: {item: {$earlier: %s}}, answers: true, "
    sold = "expect: {other_changes: true, afterwards: SELECT stock = 1 FROM items WHERE id = 3}"
    assert_verdicts(shop, {
        later % "best" + sold: "",
        later % "bets" + sold: "Did you mean 'best'?",
        "call: Pick, expect: {declined: true}": "It did not decline",
    })  # fmt: skip


@pytest.mark.parametrize("day", ["2001-02-03", "2091-02-03"])
def test_an_agent_remembers_earlier_turns_at_any_pinned_time(shop, day):
    with ScriptedModel(say("Oolong."), say("Yes.").expecting("Oolong.", day)) as model:
        case = f"now: {day}, after: Which tea?, ask: Is it good?, expect: {{says: yes}}"
        assert shop.verdicts(case, model=model) == [""]
