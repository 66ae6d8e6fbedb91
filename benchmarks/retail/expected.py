"""The state that a task's reference actions should leave.

tau2-bench publishes no such states. These are worked out on the records of db.json, with no SQL,
no Deskhand and none of the workspace's code, so that a fault in those cannot hide in both sides.
"""

from collections import Counter
from copy import deepcopy


def after(records: dict, actions: list[dict]) -> tuple[dict, dict[int, bool]]:
    """The records, and for the position of each write whether it goes through.

    Some tasks hold a write that the shop refuses, and which so changes nothing."""
    records, accepted = {part: dict(each) for part, each in records.items()}, {}
    for position, action in enumerate(actions):
        if action["name"] in _ON_AN_ORDER or action["name"] == "modify_user_address":
            accepted[position] = _apply(records, action["name"], dict(action["arguments"]))
    return records, accepted


def differences(expected: dict, found: dict) -> list[str]:
    """The ids of the records that differ."""
    return sorted(
        key
        for part in expected
        for key in expected[part].keys() | found[part].keys()
        if expected[part].get(key) != found[part].get(key)
    )


def _apply(records: dict, name: str, given: dict) -> bool:
    try:
        if name == "modify_user_address":
            user_id = given.pop("user_id")
            records["users"][user_id] = records["users"][user_id] | {"address": given}
            return True
        order = deepcopy(records["orders"][given.pop("order_id")])
        user = deepcopy(records["users"][order["user_id"]])
        _ON_AN_ORDER[name](_Order(order, user["payment_methods"], records["products"]), **given)
    except (KeyError, _Refusal):
        return False
    records["orders"][order["order_id"]], records["users"][user["user_id"]] = order, user
    return True


class _Refusal(Exception):
    pass


def _insist(condition: bool) -> None:
    if not condition:
        raise _Refusal


class _Order:
    def __init__(self, order: dict, wallet: dict, products: dict) -> None:
        self._order, self._wallet, self._products = order, wallet, products
        self._history, self._status = order["payment_history"], order["status"]

    def cancel(self, reason: str) -> None:
        _insist(self._status == "pending" and reason in ("no longer needed", "ordered by mistake"))
        for entry in list(self._history):
            self._charge(entry["payment_method_id"], -entry["amount"])
        self._order.update(status="cancelled", cancel_reason=reason)

    def redirect(self, **address: str) -> None:
        _insist(self._status.startswith("pending"))
        self._order["address"] = address

    def repay(self, payment_method_id: str) -> None:
        _insist(self._status.startswith("pending"))
        _insist([entry["transaction_type"] for entry in self._history] == ["payment"])
        old, amount = self._history[0]["payment_method_id"], self._history[0]["amount"]
        _insist(old != payment_method_id and self._can_pay(payment_method_id, amount))
        self._charge(payment_method_id, amount)
        self._charge(old, -amount)

    def alter(self, item_ids: list, new_item_ids: list, payment_method_id: str) -> None:
        _insist(self._status == "pending" and all(map(str.__ne__, item_ids, new_item_ids)))
        items, difference = self._replaced(item_ids, new_item_ids)
        _insist(self._can_pay(payment_method_id, difference))
        self._charge(payment_method_id, difference)
        self._order.update(status="pending (item modified)", items=items)

    def exchange(self, item_ids: list, new_item_ids: list, payment_method_id: str) -> None:
        _, difference = self._replaced(item_ids, new_item_ids)
        _insist(self._status == "delivered" and self._can_pay(payment_method_id, difference))
        self._order.update(
            status="exchange requested",
            exchange_items=sorted(item_ids),
            exchange_new_items=sorted(new_item_ids),
            exchange_payment_method_id=payment_method_id,
            exchange_price_difference=difference,
        )

    def take_back(self, item_ids: list, payment_method_id: str) -> None:
        _insist(self._status == "delivered" and self._holds(item_ids))
        is_a_gift_card = "balance" in self._wallet[payment_method_id]
        _insist(is_a_gift_card or payment_method_id == self._history[0]["payment_method_id"])
        self._order.update(
            status="return requested",
            return_items=sorted(item_ids),
            return_payment_method_id=payment_method_id,
        )

    def _holds(self, item_ids: list) -> bool:
        return Counter(item_ids) <= Counter(item["item_id"] for item in self._order["items"])

    def _replaced(self, item_ids: list, new_item_ids: list) -> tuple[list[dict], float]:
        """The order's items once these are replaced, and how much more they cost."""
        _insist(self._holds(item_ids) and len(item_ids) == len(new_item_ids))
        wanted, items = dict.fromkeys(item_ids, ()), deepcopy(self._order["items"])
        for old, new in zip(item_ids, new_item_ids, strict=True):
            wanted[old] += (new,)
        for item in (each for each in items if wanted.get(each["item_id"])):
            new, *wanted[item["item_id"]] = wanted[item["item_id"]]
            variant = self._products[item["product_id"]]["variants"][new]
            _insist(variant["available"])
            item.update(item_id=new, price=variant["price"], options=variant["options"])
        return items, round(_total(items) - _total(self._order["items"]), 2)

    def _can_pay(self, method_id: str, amount: float) -> bool:
        return self._wallet[method_id].get("balance", amount) >= amount

    def _charge(self, method_id: str, amount: float) -> None:
        kind, method = "payment" if amount > 0 else "refund", self._wallet[method_id]
        self._history.append(
            {"transaction_type": kind, "amount": abs(amount), "payment_method_id": method_id}
        )
        if "balance" in method:
            method["balance"] = round(method["balance"] - amount, 2)


def _total(items: list[dict]) -> float:
    return sum(item["price"] for item in items)


_ON_AN_ORDER = {
    "cancel_pending_order": _Order.cancel,
    "modify_pending_order_address": _Order.redirect,
    "modify_pending_order_payment": _Order.repay,
    "modify_pending_order_items": _Order.alter,
    "exchange_delivered_order_items": _Order.exchange,
    "return_delivered_order_items": _Order.take_back,
}
