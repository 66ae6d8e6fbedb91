"""A workspace in which rita and sam bill their own customers, and mona and max may approve."""

import json

SCHEMA = """
CREATE TABLE customer (
    id {key}, first_name text, last_name text, rep text, credit NUMERIC(10, 2), secret text
);
CREATE TABLE invoice (
    id {key}, customer integer REFERENCES customer, total NUMERIC(10, 2), note text,
    made_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, sent_at TIMESTAMP, secret text DEFAULT 'classified'
);
CREATE TABLE line (id {key}, invoice integer, price NUMERIC(10, 2), note text, at TIMESTAMP);
INSERT INTO customer VALUES
    (1, 'Frank', 'Harris', 'rita', 100, 'classified'),
    (2, 'Luis', 'Rojas', 'sam', 200, 'classified'),
    (3, 'Ada', 'Byron', 'rita', NULL, 'classified')
"""
RIGHTS = """
kind: role
name: rep
actions: "*"
tables:
  customer: {allow: [read, update, delete], rows: "rep = :user_name", hide: secret}
  invoice: {allow: [read, create, update], hide: secret}
  line: {allow: [read, create]}
---
{kind: role, name: manager}
---
{kind: user, name: rita, roles: rep, attributes: {limit: 50}}
---
{kind: user, name: sam, roles: rep}
---
{kind: user, name: mona, roles: manager}
---
{kind: user, name: max, roles: [manager, rep], attributes: {limit: "50"}}
"""
BILL = """
kind: write
name: Bill
table: invoice
operation: create
inputs:
  customer: {type: integer}
  amount: {type: decimal}
  fee: {type: decimal, required: false}
  note: {required: false}
values: {customer: "${customer}", total: "${amount}", note: "${note}"}
"""
TWENTY = {"customer": 1, "amount": 20}


class Billing:
    def __init__(self, office, db):
        self.office, self.db = office, db
        db.run(SCHEMA.format(key=db.serial_key))
        office.connect(db, "customer", "invoice", "line").write(RIGHTS, "rights.yaml")

    def open(self, approval="required", more="", model=None):
        """With the action Bill under this approval. `more` goes on from its last key."""
        self.office.write(f"{BILL}approval: {json.dumps(approval)}\n{more}", "bill.yaml")
        return self.office.open(model)

    def change_rights(self, old, new):
        assert old in RIGHTS
        self.office.write(RIGHTS.replace(old, new), "rights.yaml")

    def totals(self):
        return [float(total) for (total,) in self.db.rows("SELECT total FROM invoice ORDER BY id")]


def asked(result):
    """The text of the approval that a run must be waiting for."""
    assert result.status == "waiting", result.error or result.output
    assert result.waiting["type"] == "approval"
    return result.waiting["text"]
