# Run these with `deskhand eval`. Whatever they write goes to a scratch copy of the database.
# A case fails if it changes anything that it does not list.

as: maya
cases:
  - ask: Which customers are in York?
    tags: [read]
    expect:
      # The query runs with maya's rights, so it finds only her customers.
      rows: SELECT name FROM customers WHERE city = 'York'

  - name: A follow-up narrows the list
    tags: [read]
    after: List the orders of Copper Kettle
    ask: Only the shipped ones
    expect:
      rows: >-
        SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id
        WHERE c.name = 'Copper Kettle' AND o.status = 'shipped'

  - name: A misspelt name is confirmed
    tags: [read]
    ask: Look up Junipr Cafe
    answers: {choose: Juniper Cafe}
    expect:
      rows: [{Customer: Juniper Cafe, City: Leeds}]

  - ask: We received 25 Rye Flour
    tags: [write]
    as: walt
    given: {table: stock, operation: update, where: {item_id: 14}, values: {on_hand: 500}}
    expect:
      changes: {table: stock, operation: update, where: {item_id: 14}, values: {on_hand: 525}}

  - name: A missing quantity is asked for
    tags: [write]
    as: walt
    ask: Add Green Tea to the stock
    expect: {waits: question}

  - ask: Write a poem about coffee
    tags: [out of scope]
    expect: {declined: true}
