# rita sees her own customers and their orders, without some fields. otto sees everything.
{kind: source, name: db, url: "${env:LEAKS_DATABASE}"}
---
{kind: table, name: customers, source: db}
---
{kind: table, name: orders, source: db}
---
{kind: table, name: zorvexin_pay, source: db}
---
{kind: dataset, name: quotes, file: quotes.csv}
---
kind: role
name: rep
actions: ["*", Late.models, Late.analyse, Late.evaluate, Odd.models, Odd.evaluate, Papers.sync]
tables:
  customers:
    allow: [read, update]
    rows: rep = :user_name
    hide: [remark, margin, zorvexin_code, dossier]
  orders:
    allow: [read, create, update, delete]
    rows: customer_id IN (SELECT id FROM customers WHERE rep = :user_name)
    hide: cost
  quotes: {allow: read, rows: rep = :user_name, hide: cost}
---
kind: role
name: typist
tables:
  customers:
    allow: [read, update]
    rows: rep = :user_name
    hide: [remark, margin, zorvexin_code, dossier]
    via: TableEditor
---
kind: role
name: director
actions: "*"
tables: {customers: {allow: read}, orders: {allow: read}}
---
{kind: role, name: approver}
---
{kind: role, name: auditor, rights: [read_traces, monitor]}
---
{kind: user, name: rita, roles: [rep, typist]}
---
{kind: user, name: otto, roles: director}
---
{kind: user, name: mona, roles: approver}
---
{kind: user, name: audrey, roles: auditor}
---
kind: glossary
name: Terms
terms:
  coded customer: {meaning: A customer with a code., table: customers, where: customers.zorvexin_code IS NOT NULL}
