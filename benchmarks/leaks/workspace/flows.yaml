kind: workflow
name: Review
description: Reviews the customers.
steps:
  - {id: all, call: Customers}
  - {id: said, ask: Clerk, instruction: Sum these up., data: true}
  - {id: first, filter: id = 1, rows: "${all}"}
  - {id: told, notify: "${first.name} was reviewed.", roles: [approver]}
  - {id: again, call: Customers}
---
kind: workflow
name: Misread
steps:
  - {id: all, call: Books.query, with: {sql: SELECT * FROM customers ORDER BY id DESC}}
  - {id: sums, map: {wrong: name * 2}}
---
kind: workflow
name: Copy
inputs: {customer: {type: integer}}
steps:
  - {id: checked, task: "Copy to ${customer}?", roles: [approver]}
  - {id: saved, save: orders, rows: [{customer_id: "${customer}", item: tea, amount: 12}]}
---
{kind: workflow_finder, name: Flows}
---
{kind: event, name: Arrived, inputs: {order: {type: integer}}, key: order}
---
{kind: bpmn, name: Process, file: process.bpmn, tasks: [{id: look, call: Customers}]}
---
kind: case
name: Claim
description: Opens a claim.
before: Customers
inputs:
  customer: {type: integer, lookup: FindCustomer}
  name: {from: before.name}
variables: {about: {}}
editable: about
intents:
  - name: Asks
    description: Somebody asks about the claim.
    repeat: true
    reply: It is about ${name}.
---
kind: cmmn
name: Audit
file: audit.cmmn
before: Customers
inputs:
  customer: {type: integer, lookup: FindCustomer}
  name: {from: before.name}
tasks: [{id: look, call: Customers}]
---
# rita's write sets off a run of otto's, which fails with a hidden name in its message.
{kind: trigger, name: Rush, table: customers, when: "note = 'rush'", run: Misread, as: otto}
---
{kind: trigger, name: Welcome, table: customers, existing: run, run: Clerk, as: rita, description: Greet.}
---
# A hidden name does not fit this input, so the firing is refused.
kind: trigger
name: Misfit
table: customers
when: id = 3
existing: run
run: Arrived
with: {order: "${row.name}"}
as: otto
---
{kind: trigger, name: Hook, webhook: "${env:LEAKS_HOOK_KEY}", run: Customers, as: otto}
---
kind: notifier
name: Chat
webhook: "${env:LEAKS_OUTSIDE}/notifications"
secret: "${env:LEAKS_NOTIFIER_KEY}"
