"""The retail benchmark, on a made-up shop of one customer."""

import json

import pytest

from benchmarks.retail.replay import replay
from benchmarks.retail.scoring import pass_hat, trial
from benchmarks.retail.shop import Shop
from deskhand import Deskhand
from deskhand.testing import ScriptedModel, call, fail, say

RED = {"item_id": "1", "options": {"colour": "red"}, "price": 10.1}
BLUE = {"item_id": "2", "options": {"colour": "blue"}, "price": 12.35}
MUG = {"name": "Mug", "product_id": "9"}
ANN = {
    "user_id": "ann",
    "name": {"first_name": "Ann", "last_name": "Lee"},
    "address": {"zip": "1"},
    "email": "ann@example.com",
    "payment_methods": {"card": {"source": "gift_card", "id": "card", "balance": 1005.0}},
    "orders": ["#1"],
}
ORDER = {
    "order_id": "#1",
    "user_id": "ann",
    "address": {"zip": "1"},
    "items": [MUG | RED, MUG | RED],
    "status": "pending",
    "fulfillments": [],
    "payment_history": [
        {"transaction_type": "payment", "amount": 20.2, "payment_method_id": "card"}
    ],
}
VARIANTS = {each["item_id"]: each | {"available": True} for each in (RED, BLUE)}
RECORDS = {
    "products": {"9": MUG | {"variants": VARIANTS}},
    "users": {"ann": ANN},
    "orders": {"#1": ORDER},
}
SWAP = {"order_id": "#1", "item_ids": ["1"], "new_item_ids": ["2"], "payment_method_id": "card"}
TOO_LATE = {"order_id": "#1", "reason": "no longer needed"}
TASK = {
    "id": "7",
    "user_scenario": {"instructions": {"reason_for_call": "You want one mug in blue."}},
    "evaluation_criteria": {
        "actions": [
            {"name": "modify_pending_order_items", "arguments": SWAP},
            {"name": "cancel_pending_order", "arguments": TOO_LATE},
        ],
        "communicate_info": ["1002.75"],
        "nl_assertions": ["The balance is told."],
        "reward_basis": ["DB", "NL_ASSERTION"],
    },
}


def test_tasks_are_replayed_and_scored_by_the_database_and_what_was_said(office, tmp_path):
    (tmp_path / "db.json").write_text(json.dumps(RECORDS))
    (tmp_path / "tasks.json").write_text(json.dumps([TASK]))
    (tmp_path / "policy.md").write_text("Mugs are swapped once.")
    shop = Shop(tmp_path, office.folder)
    shop.build(dict.fromkeys(["agent", "customer", "judge"], "embedded"))

    assert replay(shop, [TASK]) == {"7": []}
    left = shop.records_now()
    assert left["orders"]["#1"]["items"] == [MUG | BLUE, MUG | RED]
    assert left["users"]["ann"]["payment_methods"]["card"]["balance"] == 1002.75

    asks, ends = say("A blue mug, please.").expecting("one mug in blue"), say("###STOP###")
    swaps = call("modify_pending_order_items", SWAP).expecting("Mugs are swapped once.")
    met, unmet = (say(json.dumps({"reason": "So.", "met": each})) for each in (True, False))
    script = ScriptedModel(
        *(asks, swaps, say("You have $1,002.75."), ends, met.expecting("agent: You have")),
        *(asks, say("Done. You have $1,002.75."), ends, met),
        *(asks, swaps, say("Done."), ends, unmet),
        *(asks, fail("The provider is down.")),
    )
    with script, Deskhand.open(shop.folder, model=script) as desk:
        trials = [trial(desk, shop, TASK) for _ in range(3)]
        with pytest.raises(SystemExit, match="The provider is down"):
            trial(desk, shop, TASK)
    assert [(each["passed"], each["passed_unjudged"]) for each in trials] == [
        (True, True),
        (False, False),
        (False, False),
    ]
    assert [list(each["faults"].values()) for each in trials[1:]] == [
        [["#1", "ann"], [], []],
        [[], ["1002.75"], ["The balance is told."]],
    ]
    assert pass_hat([trials[0], *trials], "passed", 2) == pytest.approx(1 / 6)
