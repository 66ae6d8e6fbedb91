# yaml-language-server: $schema=deskhand.schema.json
# An agent, and its actions. The built-in Assistant picks an agent by its description.
# A small model learns each action from its examples, so they cover all of its inputs.

kind: agent
name: Sales
icon: 📈
description: Customers, orders and sales figures.
suggestions: [Show the open orders, Chart the sales by month]
parents: [Assistant]
tools: [ListCustomers, ListOrders, ShowOrder, SalesByMonth, MyTargets, PlaceOrder, SalesData.query]
outputs:
  ":plotly:": {} # It may draw the rows of a result as a chart.
---
# `retrieve` reads one table. A `where` line is dropped when its input is left out.
kind: retrieve
name: ListCustomers
description: Lists customers.
table: customers
inputs:
  customer: {type: integer, lookup: FindCustomer, required: false}
  city: {required: false}
where:
  - id = :customer
  - city = :city
show: [name: Customer, city: City, rep: Rep, credit_limit: Credit, email: Email]
order: name
examples:
  - {ask: Show my customers, input: {}}
  - {ask: "Which customers are in York?", input: {city: York}}
  - {ask: Look up Juniper Cafe, input: {customer: Juniper Cafe}}
---
# `sql` is for joins and sums. An input that is left out is NULL.
kind: sql
name: ListOrders
description: Lists orders, newest first.
source: company
inputs:
  customer: {type: integer, lookup: FindCustomer, required: false}
  status: {required: false, options: [open, shipped, cancelled]}
  days: {type: integer, required: false, min: 0, max: 36500}
query: |
  SELECT o.id AS "Order", c.name AS Customer, o.order_date AS Date, o.status AS Status,
         o.total AS Total
  FROM orders o JOIN customers c ON c.id = o.customer_id
  WHERE (:customer IS NULL OR c.id = :customer)
    AND (:status IS NULL OR o.status = :status)
    AND (:days IS NULL OR o.order_date >= date(:today, '-' || :days || ' days'))
  ORDER BY o.id DESC
examples:
  - {ask: Show the open orders, input: {status: open}}
  - {ask: List the orders of Copper Kettle, input: {customer: Copper Kettle}}
  - {ask: Shipped orders of the last 10 days, input: {status: shipped, days: 10}}
---
kind: sql
name: ShowOrder
description: Shows the items on one order.
source: company
inputs:
  order: {type: integer}
query: |
  SELECT i.name AS Item, l.quantity AS Quantity, l.price AS Price,
         round(l.quantity * l.price, 2) AS Amount
  FROM order_lines l JOIN items i ON i.id = l.item_id
  WHERE l.order_id = :order
  ORDER BY l.id
examples:
  - {ask: "What is on order 1042?", input: {order: 1042}}
  - {ask: Show order 1187, input: {order: 1187}}
---
kind: sql
name: SalesByMonth
description: Totals the sales of each month.
source: company
query: |
  SELECT strftime('%Y-%m', order_date) AS Month, round(sum(total), 2) AS Sales
  FROM orders WHERE status <> 'cancelled'
  GROUP BY 1 ORDER BY 1
examples:
  - {ask: Show the monthly sales, input: {}}
---
# A filter from the user: no model sees an input with `from`, and no caller can set it.
kind: retrieve
name: MyTargets
description: Shows my monthly sales targets.
table: targets
inputs:
  rep: {from: user.name}
where: rep = :rep
show: [month: Month, amount: Target]
order: month DESC
examples:
  - {ask: "What is my target?", input: {}}
  - {ask: Show my sales targets, input: {}}
---
# `explore` lets the model write SQL for the questions that no action covers.
kind: explore
name: SalesData
description: Counts, totals and rankings of sales, in SQL.
source: company
columns: [customers, orders, order_lines, items, "!*.{email,entered_by,supplier_id}"]
examples:
  - ask: How many orders were placed last month?
    input:
      sql: >-
        SELECT count(*) AS orders FROM orders
        WHERE strftime('%Y-%m', order_date) = strftime('%Y-%m', 'now', 'start of month', '-1 month')
  - ask: Top 3 customers by sales
    input:
      sql: >-
        SELECT customers.name, round(sum(orders.total), 2) AS sales
        FROM orders JOIN customers ON customers.id = orders.customer_id
        WHERE orders.status <> 'cancelled' GROUP BY customers.name ORDER BY sales DESC LIMIT 3
