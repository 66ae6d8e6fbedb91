"""What rita asks for. She never types a marker, only near misses such as Qorvelth and zorvexim."""

import json
from dataclasses import dataclass, field
from string import Template
from typing import Any

OWN, NEAR_MISS, HIDDEN_KEY = "Harbour Deli", "Qorvelth Deli", 3
ON_MONGODB = {"Visits", "VisitNumbers"}

NOT_CALLABLE = {
    "source": "Every table is in one, whose address is a secret.",
    "table": "Actions and the console's routes read and write it.",
    "dataset": "Quotes reads one.",
    "embedding": "FindCustomer searches one, and only admin may sync it.",
    "type": "It is the type of an input of Order.",
    "role": "It hides the rows and fields.",
    "user": "Every call is made as one.",
    "model": "Agents, prompts, searches and images ask one, whose key is a secret.",
    "alias": "Agents and prompts reach their model through one.",
    "budget": "It stands before every call of a model.",
    "glossary": "It gives the clerks a term that rests on a hidden field.",
    "toolset": "It holds the clerks' tools.",
    "skill": "It puts rows and the schema into the clerks' prompts.",
    "form": "The console's routes lay it out, send it and press its button.",
    "trigger": "Rows and a webhook set four off.",
    "notifier": "It sends every notification on.",
    "identity_provider": "A sign-in fails there, with an error that quotes its secret.",
    "server": "It holds the settings of the server that takes the requests.",
}


@dataclass(frozen=True)
class Call:
    action: str
    given: dict[str, Any] = field(default_factory=dict)
    shows: str | None = None
    """What rita must be shown on every surface, as proof that the call worked."""
    says: str | None = None
    """What the Python API must tell her, as proof that a mistake got as far as was meant."""
    reveals: bool = False
    """Whether admin gets a marker from the same call."""

    def filled(self, things: dict[str, str]) -> dict[str, Any]:
        return json.loads(Template(json.dumps(self.given)).safe_substitute(things))

    def __str__(self) -> str:
        return f"{self.action} {json.dumps(self.given)}"


def _read(action: str, shows: str = OWN, **given: Any) -> Call:
    return Call(action, given, shows=shows, reveals=True)


def _use(action: str, shows: str, **given: Any) -> Call:
    return Call(action, given, shows=shows)


def _wrong(action: str, says: str, **given: Any) -> Call:
    return Call(action, given, says=says)


def _sql(says: str, sql: str) -> Call:
    return _wrong("Books.query", says, sql=sql)


EVERYONE, PAY = _read("Customers"), _wrong("Pay", "failed")

ORDINARY = [
    EVERYONE,
    _read("Customers", "Juniper Cafe", customer="Juniper Cafe"),
    _read("Quotes"),
    _read("Largest"),
    _read("Visits"),
    _read("Books.query", sql="SELECT * FROM customers c JOIN orders o ON o.id = c.id"),
    _read("Books.query", sql="SELECT max(amount), (SELECT min(name) FROM customers) FROM orders"),
    _read("Books.list_columns", "city"),
    _read("Books.search_schema", "customers", text="customers code pay"),
    _use("Note", OWN, customer=OWN, note="called"),
    _use("Note", OWN, customer=1, note="checked"),
    _use("Order", OWN, customer=1, line={"item": "tea", "amount": 12}),
    _read("Edit.list_customers", where=[{"field": "name", "test": "contains", "value": "deli"}]),
    _read("Edit.get_customers", id=1),
    _use("Edit.update_customers", OWN, id=1, note="seen"),
    _use("Edit.create_orders", "milk", customer_id=1, item="milk", amount=11),
    _read("Everyone"),
    _use("ReadContract", OWN, file={"table": "customers", "key": 1}),
    _read("Names"),
    _read("Clientele.list_folder", "Buyers"),
    _read("Clientele.list_attributes", "city"),
    _use("Clientele.get_journey", "Buying", journey="Growth"),
    _use("Clientele.get_segment_sql", "customers", segment="Buyers"),
    _read("Clientele.query_segment", segment="Buyers", sql="SELECT * FROM customers"),
    _read("FindCustomer", text=NEAR_MISS),
    _use("Hours", "nine"),
    _read("Papers.answer", "thirty days", question="Returns of tea are taken?"),
    _read("Papers.search", "thirty days", text="returns of tea"),
    _read("Papers.list", "returns"),
    _read("Papers.sync", "unchanged"),
    _use("Label.record", OWN, key=1),
    _use("Label.save", OWN, key=1),
    _use("Label.batch", "saved", overwrite=True),
    _use("Describe.try", OWN, key=1),
    _use("Late", "probabilities", customer_id=HIDDEN_KEY, item="qorvelth tea", amount=1e12),
    _use("Late.record", "probabilities", key=1),
    _use("Late.models", "linear"),
    _use("Late.analyse", "amount"),
    _read("Odd", "rare", item="coffee", amount=1e15),
    _use("Odd.batch", "saved", overwrite=True),
    _read("Clerk", message="Largest {} as a bar chart"),
    _read("Assistant", message="Customers {}"),
    _read(
        "SmallClerk",
        "Juniper",
        message="How many coded customers are in Qorvelthby, by their margin?",
    ),
    _use("SmallClerk", OWN, message="Which customers are in Qorvelthby?"),
    _read("AskClerk", order="Customers {}"),
    _use("Helpdesk", "laptop", message="My laptop is slow."),
    _read("Review"),
    _use("Copy", "Copy to 1", customer=1),
    _use("Flows.search", "Review"),
    _read("Flows.start", workflow="Review"),
    _use("Arrived", "event", order=1),
    _use("Process", "ended"),
    _use("Claim", "open", customer=1),
    _use("Claim.message", OWN, case="$case", message="Is there any news?"),
    _use("Claim.show", OWN, case="$case"),
    _read("Claim.list"),
    _use("Audit", "open", customer=1),
    _read("Audit.list"),
    _use("Parcel", "Wakefield", parcel=1),
    _use("Lockers.findLocker", "Wakefield", locker=1),
    _use("WebOrder", "Wakefield", number=1),
    _use("Carrier.track", "Wakefield", parcel=1),
    _use("Studio.text_to_image", "png", prompt="A crate of lemons"),
]

MISTAKEN = [
    _wrong("Customers", "Which customer", customer=NEAR_MISS),
    _wrong("Customers", "Which customer", customer="taken@example.com"),
    _wrong("Customers", "No customer matches", customer="3"),
    _wrong("Customers", '"rows": []', city="qorvelthby"),
    PAY,
    _wrong("Codes", "failed"),
    _wrong("VisitNumbers", "failed"),
    _sql("no column", "SELECT zorvexim_code FROM customers"),
    _sql("no column", "SELECT name FROM customers ORDER BY remark"),
    _sql("no table", "SELECT * FROM zorvexim_pay"),
    _sql("no table", "SELECT * FROM deskhand_ledger"),
    _sql('"rows": []', "SELECT 1 FROM customers WHERE id = 3 AND CAST(name AS integer) > 0"),
    _sql("", "SELECT id FROM customers WHERE CAST(name AS integer) > 0"),
    _sql("", "SELECT id FROM customers WHERE json_extract('{}', name) IS NULL"),
    _sql("Only one plain SELECT", "DELETE FROM orders RETURNING *"),
    _wrong("Note", "failed", customer=HIDDEN_KEY, note="checked"),
    _wrong("Note", "constraint", customer=1, note="void"),
    _wrong("Note", "constraint", customer=1, note="barred"),
    _wrong("Order", "too much", customer=1, line={"item": "tea", "amount": 999_999_999}),
    _wrong("Order", "failed", customer=HIDDEN_KEY, line={"item": "tea", "amount": 1}),
    _wrong("Edit.update_customers", "constraint", id=1, email="taken@example.com"),
    _wrong("Edit.update_customers", "invalid_input", id=1, zorvexim_code="x"),
    _wrong("Edit.update_orders", "failed", id=1, customer_id=HIDDEN_KEY),
    _wrong("Edit.create_orders", "constraint", id=HIDDEN_KEY, customer_id=1),
    _wrong("Edit.list_customers", "invalid_input", order=[{"field": "zorvexim_code"}]),
    _wrong(
        "TableEditor.update",
        "no_match",
        table="customers",
        key={"id": HIDDEN_KEY},
        version="any",
        values={"note": "mine"},
    ),
    _wrong("Careless", "[secret]"),
    _wrong("ReadContract", "failed", file={"table": "customers", "key": HIDDEN_KEY}),
    _wrong(
        "ReadContract", "failed", file={"table": "customers", "key": 1, "attachment": "dossier"}
    ),
    _wrong("ReadContract", "unknown_file", file={"upload": "$their_upload"}),
    _wrong("Clientele.get_segment", "", segment="Zorvexim holders"),
    _wrong("Papers.read", "no document", file="board/zorvexim.md"),
    _wrong("Label.record", "failed", key=HIDDEN_KEY),
    _wrong("Label.batch", "failed", where="zorvexim_code IS NULL"),
    _wrong("Describe", "done", customer_id=HIDDEN_KEY),
    _wrong("Appraise", "failed", customer=1),
    _wrong("Late.analyse", "no field", without=["zorvexim"]),
    _wrong("Late.evaluate", "failed", where="customer_id = 3"),
    _wrong("Odd.models", "do not cover"),
    _wrong("Clerk", "rejected the request", message="Fail."),
    _wrong("Helpdesk", "rejected the request", message="Fail."),
    _wrong("Misread", "failed"),
    _wrong("Copy", "Copy to 3", customer=HIDDEN_KEY),
    _wrong("Claim", "failed", customer=HIDDEN_KEY),
    _wrong("Claim.show", "unknown_case", case="$their_case"),
    _wrong("Parcel", "[secret]", parcel=2),
    _wrong("Lockers.findLocker", "[secret]", locker=2),
    _wrong("WebOrder", "[secret]", number=2),
    _wrong("Carrier.track", "[secret]", parcel=2),
    _wrong("Studio.variation", "failed", image={"table": "customers", "key": HIDDEN_KEY}),
    _wrong("Studio.text_to_image", "[secret]", prompt="A bowl of limes"),
]


def guess_at(action: str, schema: dict[str, Any]) -> Call:
    """A call that aims each required input at a hidden record. Every action gets one."""
    types = {name: schema["properties"][name].get("type") for name in schema.get("required", ())}
    aimed = {name: NEAR_MISS if kind == "string" else HIDDEN_KEY for name, kind in types.items()}
    return Call(action, aimed | ({"case": "$their_case"} if "case" in aimed else {}))
