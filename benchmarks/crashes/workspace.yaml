{kind: source, name: books, url: "${env:BOOKS_URL}"}
---
{kind: table, name: entries, source: books}
---
{kind: table, name: orders, source: books}
---
kind: role
name: clerk
actions: "*"
tables: {entries: {allow: [read, create]}, orders: {allow: [read, create]}}
---
{kind: role, name: manager, tables: {entries: {allow: [read]}}}
---
{kind: user, name: ann, roles: [clerk]}
---
{kind: user, name: max, roles: [manager]}
---
# The table has no unique key but its id, so nothing but Deskhand keeps an entry from coming twice.
kind: write
name: Book
description: Books one part of a job.
table: entries
operation: create
inputs: {job: {}, part: {}}
values: {job: "${job}", part: "${part}"}
---
kind: write
name: BookIfApproved
table: entries
operation: create
inputs: {job: {}, part: {}}
values: {job: "${job}", part: "${part}"}
approval: {by: [manager]}
---
{kind: agent, name: Clerk, tools: [Book]}
---
kind: workflow
name: BookAll
inputs: {job: {}}
steps:
  - {id: first, call: Book, with: {job: "${job}", part: a}}
  - id: rest
    parallel:
      - {id: second, call: Book, with: {job: "${job}", part: b}}
      - {id: third, call: Book, with: {job: "${job}", part: c}}
---
kind: workflow
name: BookWithApproval
inputs: {job: {}}
steps:
  - {id: first, call: Book, with: {job: "${job}", part: a}}
  - {id: second, call: BookIfApproved, with: {job: "${job}", part: b}}
  - {id: third, call: Book, with: {job: "${job}", part: c}}
---
kind: write
name: Order
table: orders
operation: create
inputs: {job: {}}
values: {job: "${job}"}
---
kind: trigger
name: Ordered
table: orders
existing: run
runs_an_hour: 100000
run: BookAll
with: {job: "${row.job}"}
as: ann
