# yaml-language-server: $schema=deskhand.schema.json
# Placing an order: one transaction over three tables, with rules.

kind: type
name: OrderLine
fields:
  item: {type: integer, lookup: FindItem}
  quantity: {type: integer, min: 1}
---
# `python` takes its inputs from the function's annotations.
kind: python
name: PriceOrder
description: Prices an order without placing it.
function: actions:price_order
writes: false
inputs:
  lines: {type: "OrderLine[]"}
examples:
  - {ask: Quote 3 Napkins, input: {lines: [{item: Napkins, quantity: 3}]}}
  - {ask: "What would 20 Cold Brew cost?", input: {lines: [{item: Cold Brew, quantity: 20}]}}
---
kind: write
name: PlaceOrder
description: Places a new order.
approval: {when: ":total > 1000", by: [manager], self: false, expires: 3 days}
before: PriceOrder # Runs first, as the caller, and needs no grant of its own.
inputs:
  customer: {type: integer, lookup: FindCustomer}
  lines: {type: "OrderLine[]"}
  priced: {type: "object[]", from: before.lines}
  quantities: {type: object, from: before.quantities}
  total: {type: decimal, from: before.total}
# These are checked inside the transaction, so two orders at once cannot both slip through.
require:
  - that: NOT EXISTS (SELECT 1 FROM holds WHERE customer_id = :customer AND release_date IS NULL)
    else: This customer is on hold. Finance can release it.
  - that: >-
      (SELECT credit_limit FROM customers WHERE id = :customer) >= round(:total
        + (SELECT total(owed) FROM invoices WHERE customer_id = :customer)
        + (SELECT total(total) FROM orders WHERE customer_id = :customer AND status = 'open'), 2)
    else: This order would take the customer over their credit limit.
  - that: >-
      NOT EXISTS (SELECT 1 FROM stock
                  WHERE on_hand - reserved < json_extract(:quantities, '$.' || item_id))
    else: There is not enough in stock for this order.
# `values` are templates, and `set` is SQL.
steps:
  - id: order
    table: orders
    operation: create
    values: {customer_id: "${customer}", status: open, total: 0}
  - each: "${priced}"
    table: order_lines
    operation: create
    values:
      order_id: "${order.id}"
      item_id: "${item.item_id}"
      quantity: "${item.quantity}"
      price: "${item.price}"
  - each: "${priced}"
    table: stock
    operation: update
    where: item_id = :item.item_id
    set: {reserved: "reserved + :item.quantity"}
  - table: orders
    operation: update
    where: id = :order.id
    set:
      total: (SELECT sum(quantity * price) FROM order_lines WHERE order_id = :order.id)
examples:
  - ask: Order 5 Earl Grey for Juniper Cafe
    input: {customer: Juniper Cafe, lines: [{item: Earl Grey, quantity: 5}]}
  - ask: Copper Kettle wants 2 Napkins and 8 Whole Milk
    input:
      customer: Copper Kettle
      lines: [{item: Napkins, quantity: 2}, {item: Whole Milk, quantity: 8}]
