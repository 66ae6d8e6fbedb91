"""The tools that change the shop. Like tau2-bench's, they leave most of the policy to the agent."""

import json
from collections.abc import Callable
from typing import Annotated, Literal

from shop_reads import OrderId, UserId, first, shown

from deskhand import Handle, Refused, Transaction

ItemIds = Annotated[list[str], "Items of the order. Name one twice for two of it."]
NewItemIds = Annotated[list[str], "For each of item_ids in turn, an item of the same product."]
MethodId = Annotated[str, "One of the user's payment methods, such as gift_card_1234567."]
Street = Annotated[str, "Such as 12 Elm Street."]
SecondLine = Annotated[str, "Such as Suite 4. It may be empty."]
State = Annotated[str, "Such as NY."]
Country = Annotated[str, "Such as USA."]

PENDING, ITEMS_MODIFIED, DELIVERED = "pending", "pending (item modified)", "delivered"
GIFT_CARD = "gift_card"


def cancel_pending_order(
    desk: Handle, order_id: OrderId, reason: Literal["no longer needed", "ordered by mistake"]
) -> dict:
    """Cancels a pending order and refunds it: a gift card at once, anything else in 5 to 7
    business days. First tell the user the details, and get their yes."""

    def change(books: Transaction, order: dict) -> dict:
        for paid in _payments(books, order):
            _book(books, order, "refund", _method(books, order, paid["method"]), paid["cents"])
        return {"status": "cancelled", "cancel_reason": reason}

    return _change_order(desk, order_id, [PENDING], change)


def modify_pending_order_address(
    desk: Handle,
    order_id: OrderId,
    address1: Street,
    address2: SecondLine,
    city: str,
    state: State,
    country: Country,
    zip: str,
) -> dict:
    """Changes where a pending order is sent. First tell the user the details, and get their yes."""
    moved = _address(address1, address2, city, state, country, zip)
    return _change_order(desk, order_id, [PENDING, ITEMS_MODIFIED], lambda _books, _order: moved)


def modify_user_address(
    desk: Handle,
    customer_id: UserId,
    address1: Street,
    address2: SecondLine,
    city: str,
    state: State,
    country: Country,
    zip: str,
) -> dict:
    """Changes a user's default address. First tell the user the details, and get their yes."""

    def change(books: Transaction) -> dict:
        moved = _address(address1, address2, city, state, country, zip)
        books.update("users", {"user_id": customer_id}, moved)
        return shown(books, "user", customer_id)

    return desk.transaction(change)


def modify_pending_order_payment(
    desk: Handle, order_id: OrderId, payment_method_id: MethodId
) -> dict:
    """Pays for a pending order in another way, and refunds the first payment. First tell the
    user the details, and get their yes."""

    def change(books: Transaction, order: dict) -> dict:
        method, (paid, *later) = _method(books, order, payment_method_id), _payments(books, order)
        if later or paid["type"] != "payment":
            raise Refused("Only an order with a single payment can be paid in another way.")
        if paid["method"] == payment_method_id:
            raise Refused("The order was paid in that way.")
        _require_funds(method, paid["cents"])
        _book(books, order, "payment", method, paid["cents"])
        _book(books, order, "refund", _method(books, order, paid["method"]), paid["cents"])
        return {}

    return _change_order(desk, order_id, [PENDING, ITEMS_MODIFIED], change)


def modify_pending_order_items(
    desk: Handle,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: MethodId,
) -> dict:
    """Swaps items of a pending order for others of the same products, and settles the difference.
    It works once for an order. First tell the user the details, and get their yes."""

    def change(books: Transaction, order: dict) -> dict:
        swaps, owed = _swaps(books, order, item_ids, new_item_ids)
        if any(line["item_id"] == new["item_id"] for line, new in swaps):
            raise Refused("An item cannot be swapped for itself.")
        _require_funds(method := _method(books, order, payment_method_id), owed)
        _book(books, order, "payment" if owed > 0 else "refund", method, abs(owed))
        for line, new in swaps:
            books.update("lines", {"id": line["id"]}, new)
        return {"status": ITEMS_MODIFIED}

    return _change_order(desk, order_id, [PENDING], change)


def exchange_delivered_order_items(
    desk: Handle,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: MethodId,
) -> dict:
    """Requests an exchange of delivered items for others of the same products. An order can have
    one exchange or one return. First tell the user the details, and get their yes."""

    def change(books: Transaction, order: dict) -> dict:
        _, owed = _swaps(books, order, item_ids, new_item_ids)
        _require_funds(_method(books, order, payment_method_id), owed)
        return {
            "status": "exchange requested",
            "exchange_items": json.dumps(sorted(item_ids)),
            "exchange_new_items": json.dumps(sorted(new_item_ids)),
            "exchange_method": payment_method_id,
            "exchange_cents": owed,
        }

    return _change_order(desk, order_id, [DELIVERED], change)


def return_delivered_order_items(
    desk: Handle, order_id: OrderId, item_ids: ItemIds, payment_method_id: MethodId
) -> dict:
    """Requests a return of delivered items, for which the user gets directions by email. First
    tell the user the details, and get their yes."""

    def change(books: Transaction, order: dict) -> dict:
        method = _method(books, order, payment_method_id)
        if method["source"] != GIFT_CARD and method["id"] != _payments(books, order)[0]["method"]:
            raise Refused("A refund goes to a gift card, or to the method that paid.")
        _lines(books, order, item_ids)
        return {
            "status": "return requested",
            "return_items": json.dumps(sorted(item_ids)),
            "return_method": payment_method_id,
        }

    return _change_order(desk, order_id, [DELIVERED], change)


def _change_order(
    desk: Handle, order_id: str, statuses: list[str], change: Callable[[Transaction, dict], dict]
) -> dict:
    """`change` gives the order's new fields."""

    def work(books: Transaction) -> dict:
        order = first(books, "order", "SELECT * FROM orders WHERE order_id = :id", id=order_id)
        if order["status"] not in statuses:
            raise Refused(f"That cannot be done to an order whose status is {order['status']}.")
        if fields := change(books, order):
            books.update("orders", {"order_id": order_id}, fields)
        return shown(books, "order", order_id)

    return desk.transaction(work)


def _address(*parts: str) -> dict:
    names = ("address1", "address2", "city", "state", "country", "zip")
    return {"address": json.dumps(dict(zip(names, parts, strict=True)))}


def _payments(books: Transaction, order: dict) -> list[dict]:
    sql = "SELECT * FROM payments WHERE order_id = :id ORDER BY id"
    return books.query(sql, {"id": order["order_id"]})


def _method(books: Transaction, order: dict, method_id: str) -> dict:
    sql = "SELECT * FROM methods WHERE user_id = :owner AND id = :id"
    return first(books, "payment method", sql, owner=order["user_id"], id=method_id)


def _require_funds(method: dict, cents: int) -> None:
    if method["source"] == GIFT_CARD and method["cents"] < cents:
        raise Refused("The gift card's balance does not cover that.")


def _book(books: Transaction, order: dict, kind: str, method: dict, cents: int) -> None:
    entry = {"order_id": order["order_id"], "type": kind, "method": method["id"], "cents": cents}
    books.create("payments", entry)
    if method["source"] == GIFT_CARD:
        balance = method["cents"] + (cents if kind == "refund" else -cents)
        books.update("methods", {key: method[key] for key in ("user_id", "id")}, {"cents": balance})


def _lines(books: Transaction, order: dict, item_ids: list[str]) -> list[dict]:
    """A line of the order for each id, and no line twice."""
    sql = "SELECT * FROM lines WHERE order_id = :id ORDER BY id"
    left, taken = books.query(sql, {"id": order["order_id"]}), []
    for item_id in item_ids:
        if (line := next((each for each in left if each["item_id"] == item_id), None)) is None:
            raise Refused(f"The order does not hold that many of the item {item_id}.")
        left.remove(line)
        taken.append(line)
    return taken


def _swaps(
    books: Transaction, order: dict, item_ids: list[str], new_item_ids: list[str]
) -> tuple[list[tuple[dict, dict]], int]:
    """Each line with the item that takes its place, and what the user then owes."""
    if len(item_ids) != len(new_item_ids):
        raise Refused("Give one new item for each old one.")
    sql = """SELECT item_id, options, cents FROM variants
        WHERE item_id = :item AND product_id = :product AND available = 1"""
    swaps = []
    for line, new in zip(_lines(books, order, item_ids), new_item_ids, strict=True):
        what = f"item of {line['name']} available as {new}"
        swaps.append((line, first(books, what, sql, item=new, product=line["product_id"])))
    return swaps, sum(new["cents"] - line["cents"] for line, new in swaps)
