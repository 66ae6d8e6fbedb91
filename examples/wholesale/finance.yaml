# yaml-language-server: $schema=deskhand.schema.json
# Scenarios divide an agent's requests and its tools, and it declines what fits none of them.
# With `plan`, it writes all the steps for a request first, and they are checked before any runs.

kind: agent
name: Finance
icon: 💷
description: Invoices, money owed, payments, credit holds and account reviews.
suggestions:
  - Which invoices are overdue?
  - Show who is on hold, then list the unpaid invoices of each
  - Review the account of Juniper Cafe
parents: [Assistant]
reasoning: plan
skills: [InvoiceLayout]
scenarios:
  - name: Accounts
    description: Look up invoices, payments and debts, or record a payment.
    examples:
      - List the invoices of this customer
      - What do they still owe us?
      - Record a payment
      - How many invoices did we send last month?
      - What was the total of the payments this year?
    tools: [ListInvoices, ListPayments, RecordPayment, FinanceData.query]
  - name: Holds
    description: See who is on hold, or release a hold.
    examples: [Which customers are on hold?, Lift this hold, Why is this customer blocked?]
    tools: [ListHolds, ReleaseHold]
  - name: Review
    description: Review one account.
    examples: [Review this account, Do an account review for this customer]
    tools: [AccountReview]
---
kind: skill
name: InvoiceLayout
instructions: Amounts are in pounds.
columns:
  ListInvoices: [Invoice, Customer, Amount, Owed, Due]
---
kind: sql
name: ListInvoices
description: Lists invoices.
source: company
inputs:
  customer: {type: integer, lookup: FindCustomer, required: false}
  status: {required: false, options: [paid, unpaid, overdue]}
query: |
  SELECT i.id AS Invoice, c.name AS Customer, i.due_date AS Due, i.amount AS Amount, i.owed AS Owed
  FROM invoices i JOIN customers c ON c.id = i.customer_id
  WHERE (:customer IS NULL OR c.id = :customer)
    AND CASE :status
          WHEN 'paid' THEN i.owed = 0
          WHEN 'unpaid' THEN i.owed > 0
          WHEN 'overdue' THEN i.owed > 0 AND i.due_date < :today
          ELSE TRUE
        END
  ORDER BY i.id DESC
examples:
  - {ask: "Which invoices are overdue?", input: {status: overdue}}
  - {ask: Show the invoices of Old Mill Inn, input: {customer: Old Mill Inn}}
  - {ask: Unpaid invoices for Harbour Deli, input: {customer: Harbour Deli, status: unpaid}}
---
kind: retrieve
name: ListPayments
description: Lists the payments of one customer.
table: payments
inputs:
  customer: {type: integer, lookup: FindCustomer}
where: customer_id = :customer
show: [payment_date: Date, invoice_id: Invoice, amount: Amount]
order: payment_date DESC
examples:
  - {ask: Show the payments from Hotel Marlowe, input: {customer: Hotel Marlowe}}
  - {ask: "When did Fox and Fig pay?", input: {customer: Fox and Fig}}
---
kind: sql
name: ListHolds
description: Lists the customers on hold.
source: company
query: |
  SELECT c.name AS Customer, h.reason AS Reason, h.start_date AS Since
  FROM holds h JOIN customers c ON c.id = h.customer_id
  WHERE h.release_date IS NULL
  ORDER BY c.name
examples:
  - {ask: "Who is on hold?", input: {}}
  - {ask: Show the credit holds, input: {}}
---
kind: python
name: RecordPayment
description: Records a new payment.
function: actions:record_payment
inputs:
  customer: {lookup: FindCustomer}
examples:
  - {ask: Harbour Deli paid 120.50, input: {customer: Harbour Deli, amount: 120.50}}
  - {ask: Record a payment of 75 from Fox and Fig, input: {customer: Fox and Fig, amount: 75}}
---
# A write with one change. It must reach exactly one row, or nothing is written.
kind: write
name: ReleaseHold
description: Takes a customer off hold.
approval: required # Shows the change, and waits for the user to confirm it.
inputs:
  customer: {type: integer, lookup: FindCustomer}
table: holds
operation: update
where:
  - customer_id = :customer
  - release_date IS NULL
values: {release_date: "${today}", released_by: "${user_name}"}
examples:
  - {ask: Release the hold on Quayside Grill, input: {customer: Quayside Grill}}
  - {ask: Take Fox and Fig off hold, input: {customer: Fox and Fig}}
---
kind: explore
name: FinanceData
description: Counts, totals and rankings of invoices and payments, in SQL.
source: company
columns: [invoices, payments, "customers.{id,name,city,credit_limit}", "!*.{entered_by,order_id}"]
examples:
  - ask: How much are we owed in total?
    input:
      sql: SELECT round(sum(owed), 2) AS owed FROM invoices
  - ask: Which 3 customers owe the most?
    input:
      sql: >-
        SELECT customers.name, round(sum(invoices.owed), 2) AS owed
        FROM invoices JOIN customers ON customers.id = invoices.customer_id
        GROUP BY customers.name ORDER BY owed DESC LIMIT 3
