{kind: source, name: db, url: "sqlite:///company.db"}
---
{kind: table, name: customer, source: db}
---
{kind: table, name: invoice, source: db}
---
{kind: embedding, name: Names, table: customer, fields: [name]}
---
{kind: search, name: Find, embedding: Names}
---
{kind: predictor, name: Late, table: invoice, target: outcome}
---
kind: write
name: Bill
table: invoice
operation: create
inputs: {amount: {type: integer}}
values: {amount: "${amount}"}
---
kind: write
name: Rename
table: customer
operation: update
inputs: {customer: {type: integer, lookup: Find}, name: {}}
where: id = :customer
values: {name: "${name}"}
approval: required
---
kind: workflow
name: BillAndRename
steps:
  - {id: billed, call: Bill, with: {amount: 1001}}
  - {id: renamed, call: Rename, with: {customer: Juniper Cafe, name: Juniper Kitchen}}
