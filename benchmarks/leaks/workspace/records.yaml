kind: retrieve
name: Customers
description: Lists customers.
table: customers
inputs:
  customer: {type: integer, lookup: FindCustomer, required: false}
  city: {required: false}
where: ["id = :customer", "city = :city"]
order: id
link: "https://crm.example/customers/${row.id}"
examples: [{ask: "Which customers are in York?", input: {city: York}}]
---
{kind: retrieve, name: Quotes, table: quotes}
---
{kind: retrieve, name: Pay, table: zorvexin_pay}
---
kind: sql
name: Largest
source: db
query: >-
  SELECT c.name, max(o.amount) AS amount FROM orders o JOIN customers c ON c.id = o.customer_id
  GROUP BY c.name
---
{kind: sql, name: Codes, source: db, query: "SELECT name, zorvexin_code FROM customers"}
---
{kind: explore, name: Books, description: Counts and rankings of customers and orders., source: db}
---
kind: write
name: Note
table: customers
operation: update
inputs: {customer: {type: integer, lookup: FindCustomer}, note: {}}
where: id = :customer
values: {note: "${note}"}
approval: {when: ":note = 'checked'", by: approver}
---
kind: type
name: Line
fields: {item: {}, amount: {type: decimal}}
---
kind: write
name: Order
inputs: {customer: {type: integer, lookup: FindCustomer}, line: {type: Line}}
require:
  - that: (SELECT margin FROM customers WHERE id = :customer) > :line.amount
    else: That is too much for this customer.
approval: required
table: orders
operation: create
values: {customer_id: "${customer}", item: "${line.item}", amount: "${line.amount}"}
---
{kind: table_toolset, name: Edit, tables: [customers, orders]}
---
{kind: python, name: Everyone, function: "tools:everyone", writes: false}
---
{kind: python, name: Careless, function: "tools:careless", writes: false}
---
kind: python
name: ReadContract
function: "tools:read"
writes: false
inputs: {file: {type: file, table: customers}}
---
{kind: json, name: Names, call: Customers, select: "rows[].[name, remark]"}
---
kind: audience
name: Clientele
table: customers
behaviours: {orders: {customer: customer_id, time: placed}}
folders:
  - name: All
    segments:
      - {name: Buyers, rules: {behaviour: orders}}
      - {name: Zorvexin holders, rules: {attribute: zorvexin_code, is_empty: false}}
    journeys:
      - {name: Growth, stages: [{name: Known}, {name: Buying, rules: {segment: Buyers}}]}
---
kind: form
name: NoteForm
action: Note
buttons:
  suggest: {call: Label.record, with: {key: "${customer}"}, fill: {note: label}}
