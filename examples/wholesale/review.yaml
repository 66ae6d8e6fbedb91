# yaml-language-server: $schema=deskhand.schema.json
# A `directed` agent runs its tools in order. The first shares the customer's key with the others,
# so the name is settled once, and no model passes it on.

kind: agent
name: AccountReview
display_name: Account review
description: Reviews the account of one customer.
parents: [Finance]
reasoning: directed
tools: [AccountSteps]
outputs:
  owed: {type: decimal, from: shared.owed}
---
kind: toolset
name: AccountSteps
tools: [ShowAccount, AccountBalance, AccountInvoices]
---
kind: retrieve
name: ShowAccount
description: Shows one customer's account.
table: customers
inputs:
  customer: {type: integer, lookup: FindCustomer}
where: id = :customer
show: [id: Number, name: Customer, rep: Rep, credit_limit: Credit]
share: {customer: Number}
examples:
  - {ask: Review the account of Harbour Deli, input: {customer: Harbour Deli}}
  - {ask: Give me a full review of Old Mill Inn, input: {customer: Old Mill Inn}}
---
kind: sql
name: AccountBalance
description: Totals what that customer owes.
source: company
inputs:
  customer: {type: integer, from: shared.customer}
query: |
  SELECT round(total(owed), 2) AS Owed,
         round(total(CASE WHEN due_date < :today THEN owed END), 2) AS Overdue
  FROM invoices WHERE customer_id = :customer
share: {owed: Owed}
---
kind: retrieve
name: AccountInvoices
description: Lists that customer's unpaid invoices.
table: invoices
inputs:
  customer: {type: integer, from: shared.customer}
where: [customer_id = :customer, owed > 0]
show: [id: Invoice, due_date: Due, owed: Owed]
order: due_date
