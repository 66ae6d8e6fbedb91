{kind: source, name: books, url: "${env:BOOKS_URL}"}
---
{kind: table, name: orders, source: books}
---
{kind: table, name: notes, source: books}
---
{kind: model, name: scripted, provider: openai-compatible, id: scripted, base_url: "${env:MODEL_URL}"}
---
kind: role
name: clerk
actions: "*"
tables:
  orders: {allow: [read], rows: "clerk = :user_name"}
  notes: {allow: [read, create]}
---
{kind: role, name: manager, tables: {notes: {allow: [read]}}}
---
{kind: user, name: max, roles: [manager]}
---
kind: retrieve
name: Orders
description: Lists your orders.
table: orders
inputs: {status: {}}
where: ["status = :status"]
order: id
---
kind: write
name: Note
description: Keeps a note.
table: notes
operation: create
inputs: {words: {}}
values: {words: "${words}"}
---
{kind: agent, name: Clerk, model: scripted, tools: [Orders, Note]}
---
kind: write
name: AwaitApproval
table: notes
operation: create
inputs: {words: {}}
values: {words: "${words}"}
approval: {by: [manager]}
---
kind: workflow
name: AwaitTask
inputs: {words: {}}
steps:
  - {id: check, task: Check the delivery., roles: [manager]}
  - {id: noted, call: Note, with: {words: "${words}"}}
---
{kind: event, name: Delivered, inputs: {words: {}}, key: words}
---
kind: workflow
name: AwaitEvent
inputs: {words: {}}
steps:
  - {id: delivery, wait_for: Delivered, key: "${words}", timeout: 30 days}
  - {id: noted, call: Note, with: {words: "${words}"}}
---
kind: workflow
name: AwaitTime
inputs: {words: {}, until: {type: datetime}}
steps:
  - {id: rest, wait_until: "${until}"}
  - {id: noted, call: Note, with: {words: "${words}"}}
