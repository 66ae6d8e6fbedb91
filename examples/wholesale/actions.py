"""The Python actions. A Handle reads and writes as the caller, under the caller's roles."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from deskhand import Handle, Refused, Transaction


@dataclass
class Line:
    item: int
    quantity: Annotated[int, Field(ge=1)]


def price_order(desk: Handle, lines: list[Line]) -> dict:
    if not lines:
        raise Refused("An order needs at least one item.")
    priced, quantities = [], Counter[str]()
    for line in lines:
        found = desk.query("SELECT id, price FROM items WHERE id = :id", {"id": line.item})
        if not found:
            raise Refused(f"There is no item {line.item}.")
        item_id, price = found[0]["id"], money(found[0]["price"])
        priced.append({"item_id": item_id, "quantity": line.quantity, "price": price})
        quantities[str(item_id)] += line.quantity
    total = sum(each["quantity"] * each["price"] for each in priced)
    return {"lines": priced, "quantities": quantities, "total": total}


def record_payment(
    desk: Handle, customer: int, amount: Annotated[Decimal, Field(gt=0, decimal_places=2)]
) -> list[dict]:
    """Settles the oldest invoices first."""

    def settle(books: Transaction) -> list[dict]:
        unpaid = books.query(
            "SELECT id, owed FROM invoices WHERE customer_id = :id AND owed > 0 ORDER BY id",
            {"id": customer},
        )
        left, settled = amount, []
        for invoice in unpaid:
            if not left:
                break
            part = min(left, money(invoice["owed"]))
            owed, left = money(invoice["owed"]) - part, left - part
            payment = {"invoice_id": invoice["id"], "customer_id": customer, "amount": part}
            books.create("payments", payment)
            books.update("invoices", {"id": invoice["id"]}, {"owed": owed})
            settled.append({"Invoice": invoice["id"], "Paid": part, "Still owed": owed})
        if left:
            # An exception undoes the whole transaction.
            raise Refused(f"This customer owes only {amount - left:.2f}. Nothing was recorded.")
        return settled

    return desk.transaction(settle)


def money(stored: float) -> Decimal:
    return Decimal(str(stored))
