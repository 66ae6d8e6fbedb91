"""A small shop whose documents are as uneven as real ones."""

from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal

from bson import Decimal128, ObjectId

from tests.data.small_company import Site
from tests.support.mongodb import new_mongodb
from tests.support.workspaces import Office

ACME, BOLT, CRANE = (ObjectId(f"{n:024x}") for n in (0xA1, 0xB2, 0xC3))
LONG = "12345678901234567.89"
CUSTOMERS = [
    {
        "_id": key,
        "name": name,
        "rep": rep,
        "team": team,
        "address": {"city": city, "street": f"SECRET street {name}", "geo": {"zone": zone}},
    }
    for key, name, rep, team, city, zone in [
        (ACME, "Acme", "sam", ["sam", "kim"], "Oslo", 1),
        (BOLT, "Bölt", "sam", ["sam"], "Lima", 2),
        (CRANE, "Crane", "kim", ["kim"], "Oslo", 1),
    ]
]
ORDERS = [
    {
        "_id": number,
        "customer": customer,
        "status": status,
        "total": Decimal128(Decimal(total)),
        "weight": weight,
        "placed": datetime(2026, 3, number, 23, 30, tzinfo=UTC),
        "lines": [{"sku": "tea", "cost": 77001}, {"sku": "cup", "cost": 77002}],
    }
    for number, customer, status, total, weight in [
        (1, ACME, "open", "10.10", 0.1),
        (2, ACME, "paid", LONG, 9.99),
        (3, BOLT, "open", "20.20", 0.2),
        (4, CRANE, "open", "5.00", 4.0),
    ]
]
DEFINITIONS = """
{kind: table, name: customers, source: db, fields: {address.city: {}}}
---
kind: table
name: orders
source: db
fields: {note: {type: string}, due: {type: date}}
on_update: {changed_by: "${user_name}"}
---
kind: role
name: rep
actions: "*"
tables:
  customers: {allow: [read, update], rows: rep = :user_name, hide: address.street}
  orders:
    allow: [read, create, update]
    rows: customer IN (SELECT _id FROM customers WHERE rep = :user_name)
    hide: lines.cost
    writable: [customer, status, total, note, due, lines]
---
kind: role
name: courier
actions: "*"
tables:
  customers: {allow: read, rows: "address.geo.zone = :user_zone", hide: [rep, address.geo]}
---
{kind: user, name: sam, roles: rep}
---
{kind: user, name: kai, roles: courier, attributes: {zone: 1}}
---
{kind: user, name: Sam, roles: rep}
---
{kind: user, name: kim, roles: [rep, courier], attributes: {zone: 2}}
---
{kind: user, name: new, roles: courier}
---
{kind: explore, name: Any, source: db}
"""


@contextmanager
def shop(folders, definitions="", **settings):
    with new_mongodb() as db, Office(folders.mktemp("workspace")) as office:
        db.native.create_collection("customers", collation={"locale": "en", "strength": 1})
        db.load(customers=CUSTOMERS, orders=ORDERS)
        office.connect(db, timezone="Europe/Oslo", **settings).write(DEFINITIONS)
        yield Site(db, office.write(definitions, "more.yaml"))
