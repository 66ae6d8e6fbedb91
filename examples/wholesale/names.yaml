# yaml-language-server: $schema=deskhand.schema.json
# People say a name, and actions need a key. An input with `lookup` goes through one of these
# searches: one exact match passes, and otherwise the user chooses among their own records.

kind: embedding
name: CustomerNames
table: customers
fields: [name]
realtime: true
---
kind: search
name: FindCustomer
description: Finds a customer by name, number or email address.
embedding: CustomerNames
exact: [email]
show: [city]
---
kind: embedding
name: ItemNames
table: items
fields: [name]
---
kind: search
name: FindItem
description: Finds an item by name or number.
embedding: ItemNames
