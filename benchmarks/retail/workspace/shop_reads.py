"""The tools that change nothing."""

import ast
import json
import operator
from typing import Annotated

from deskhand import Handle, Refused, Transaction

OrderId = Annotated[str, "It begins with #, as in #W1234567."]
UserId = Annotated[str, "The user id, such as ann_lee_1234."]

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def first(books: Handle | Transaction, what: str, sql: str, **values: object) -> dict:
    if not (rows := books.query(sql, values)):
        raise Refused(f"There is no such {what}.")
    return rows[0]


def shown(books: Handle | Transaction, what: str, key: str) -> dict:
    sql = f"SELECT record FROM {what}s_shown WHERE id = :id"
    return json.loads(first(books, what, sql, id=key)["record"])


def find_user_id_by_email(desk: Handle, email: str) -> dict:
    """Gives the id of the user who has this email address."""
    sql = "SELECT user_id FROM users WHERE lower(email) = lower(:email)"
    return first(desk, "user", sql, email=email)


def find_user_id_by_name_zip(desk: Handle, first_name: str, last_name: str, zip: str) -> dict:
    """Gives the id of the user with this name and zip code. Use it where the user has no email
    address to give, or theirs finds nobody."""
    sql = """SELECT user_id FROM users WHERE json_extract(address, '$.zip') = :zip
        AND lower(first_name) = lower(:given) AND lower(last_name) = lower(:family)"""
    return first(desk, "user", sql, given=first_name, family=last_name, zip=zip)


def get_user_details(desk: Handle, customer_id: UserId) -> dict:
    """Gives a user's profile, payment methods and order ids."""
    return shown(desk, "user", customer_id)


def get_order_details(desk: Handle, order_id: OrderId) -> dict:
    """Gives an order's status, address, items, shipments and payments."""
    return shown(desk, "order", order_id)


def get_product_details(desk: Handle, product_id: Annotated[str, "Not an item's id."]) -> dict:
    """Gives all the items of a product, each with its options, price and availability."""
    return shown(desk, "product", product_id)


def get_item_details(desk: Handle, item_id: Annotated[str, "Not a product's id."]) -> dict:
    """Gives one item's options, price and availability."""
    return shown(desk, "variant", item_id)


def list_all_product_types(desk: Handle) -> dict:
    """Gives the name and the id of every product."""
    rows = desk.query("SELECT name, product_id FROM products ORDER BY name", {})
    return {row["name"]: row["product_id"] for row in rows}


def calculate(expression: Annotated[str, "Numbers, + - * / and brackets."]) -> float:
    """Works out a sum, to two decimal places."""
    try:
        return round(_value_of(ast.parse(expression.strip(), mode="eval").body), 2)
    except (SyntaxError, ArithmeticError, TypeError) as error:
        raise Refused(f"That cannot be worked out: {error}.") from None


def _value_of(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value_of(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value_of(left), _value_of(right))
    raise SyntaxError("it may hold only numbers, operators and brackets")


def transfer_to_human_agents(summary: Annotated[str, "What the user needs."]) -> str:
    """Hands the user over to a person. Only for a user who asks for one, or for a request that
    the policy and the other tools cannot settle."""
    return "The user has been handed over."
