# yaml-language-server: $schema=deskhand.schema.json
# An order form with an AI button, at /forms/OrderFromEmail in the console.
# The model only fills in fields. The person checks them, and PlaceOrder keeps all its rules.

kind: form
name: OrderFromEmail
title: Order from an email
description: Paste what a customer wrote, check what was read from it, and place the order.
action: PlaceOrder
submit: Place the order
fields:
  email: {label: What the customer wrote, lines: 4} # The form's own: PlaceOrder never gets it.
  lines: {label: Items}
sections:
  - {title: The email, fields: [email]}
  - {title: The order, fields: [customer, lines]}
buttons:
  read:
    label: Fill in the order
    call: ReadOrder
    send: [email]
    fill: {customer: customer, lines: lines}
---
kind: prompt
name: ReadOrder
description: Reads the customer and the items from an email that asks for goods.
inputs:
  email: {description: What the customer wrote., max: 5000}
outputs:
  customer: {description: The name of the business that orders., required: false}
  lines:
    type: "object[]"
    fields:
      item: {description: The name of the goods.}
      quantity: {type: integer, min: 1}
system: You read orders for a food wholesaler. Say only what the email says.
user: ${email}
worked_examples:
  - input: {email: "Hello, could we have 4 Napkins and 10 Cold Brew? Thanks, Jo at Copper Kettle"}
    output:
      customer: Copper Kettle
      lines: [{item: Napkins, quantity: 4}, {item: Cold Brew, quantity: 10}]
  - input: {email: Harbour Lights here. Please send two Whole Milk on Friday.}
    output: {customer: Harbour Lights, lines: [{item: Whole Milk, quantity: 2}]}
