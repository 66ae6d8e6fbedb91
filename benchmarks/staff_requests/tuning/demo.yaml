# Model-written and model-labelled. These are for tuning, so they give no figure.
# Customers and items are numbered from 1, in the order of the lists in seed.py.

trust: RecordPayment
stubs: {action: TrackParcel, error: The carrier knows no such parcel.}
cases:
  - ask: anything on file for canal street? orders i mean
    as: tom
    tags: [names]
    answers: [{choose: Canal Street Bakery, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 3

  - ask: what do we charge for the vanilla
    as: maya
    tags: [names]
    answers: [{choose: Vanilla Syrup, if_asked: true}]
    expect:
      rows: SELECT price FROM items WHERE id = 17

  - ask: I need Daffodil Diner's payment history
    as: fiona
    tags: [names]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 18

  - ask: Minster have sent 200, can you log it
    as: fiona
    tags: [names, write]
    answers: [{choose: Minster Tearoom, if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 6, amount: 200}}
        - {table: invoices, operation: update, where: {customer_id: 6}}

  - ask: invoices for Hotel Marlow
    as: tom
    tags: [typos]
    answers: [{choose: Hotel Marlowe, if_asked: true}]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 4

  - ask: wich supliers are in Sweeden
    as: walt
    tags: [typos]
    expect:
      rows: SELECT name FROM suppliers WHERE country = 'Sweden'

  - ask: list the canceld orders
    as: morgan
    tags: [typos]
    expect:
      rows: SELECT id FROM orders WHERE status = 'cancelled'

  - ask: plese order 4 Bred Flour for Daffodil Diner
    as: maya
    tags: [typos, write]
    answers: [{choose: Bread Flour, if_asked: true}]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 18}}
        - {table: order_lines, operation: create, values: {item_id: 13, quantity: 4}}
        - {table: stock, operation: update, where: {item_id: 13}}

  - ask: orders over the last three weeks
    as: tom
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE order_date >= date('now', '-21 days')
        - rows: SELECT id FROM orders WHERE order_date > date('now', '-21 days')

  - ask: how many invoices went out in the past 30 days
    as: fiona
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT count(*) FROM invoices WHERE invoice_date >= date('now', '-30 days')
        - rows: SELECT count(*) FROM invoices WHERE invoice_date > date('now', '-30 days')

  - ask: last month's orders please
    as: maya
    tags: [dates]
    expect:
      rows: >-
        SELECT id FROM orders WHERE order_date >= date('now', 'start of month', '-1 month') AND
        order_date < date('now', 'start of month')

  - ask: orders dated the day before yesterday
    as: morgan
    tags: [dates]
    expect:
      rows: SELECT id FROM orders WHERE order_date = date('now', '-2 days')

  - ask: settled invoices for Little Wren
    as: fiona
    tags: [synonyms]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 20 AND owed = 0

  - ask: any pending orders?
    as: maya
    tags: [synonyms]
    expect:
      rows: SELECT id FROM orders WHERE status = 'open'

  - ask: list the Indian suppliers
    as: walt
    tags: [synonyms]
    expect:
      rows: SELECT name FROM suppliers WHERE country = 'India'

  - ask: what packing materials do we sell
    as: tom
    tags: [synonyms]
    expect:
      rows: SELECT name FROM items WHERE category = 'packaging'

  - ask: take Fox and Fig off stop and then show who is still on hold
    as: fiona
    tags: [two steps, write]
    answers: [{approve: true, if_asked: true}]
    expect:
      changes: [{table: holds, operation: update, where: {customer_id: 7, release_date: null}}]
      rows: >-
        SELECT c.name FROM holds h JOIN customers c ON c.id = h.customer_id WHERE h.release_date IS
        NULL

  - ask: open orders, and my targets too
    as: tom
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT id FROM orders WHERE status = 'open'
            - SELECT amount FROM targets
        - tables:
            - SELECT amount FROM targets
            - SELECT id FROM orders WHERE status = 'open'

  - ask: list the tea range then the Colombian suppliers
    as: walt
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT name FROM items WHERE category = 'tea'
            - SELECT name FROM suppliers WHERE country = 'Colombia'
        - tables:
            - SELECT name FROM suppliers WHERE country = 'Colombia'
            - SELECT name FROM items WHERE category = 'tea'

  - ask: work out which customer owes the most and list their orders
    as: morgan
    tags: [two steps]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 9

  - ask: Order 3 Filter Coffee for Saffron Kitchen, then show their open orders
    as: maya
    tags: [two steps, write]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 10}}
        - {table: order_lines, operation: create, values: {item_id: 2, quantity: 3}}
        - {table: stock, operation: update, where: {item_id: 2}}
      rows: SELECT id FROM orders WHERE customer_id = 10 AND status = 'open'

  - after: What was on order 1100?
    ask: and 1125?
    as: tom
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1125

  - after: List the coffee items
    ask: baking next
    as: walt
    tags: [follow-ups]
    expect:
      rows: SELECT name FROM items WHERE category = 'baking'

  - after: Orders for Clifton Larder
    ask: do they have anything unpaid
    as: maya
    tags: [follow-ups]
    expect:
      any_of:
        - rows: SELECT id FROM invoices WHERE customer_id = 11 AND owed > 0
        - rows: SELECT sum(owed) FROM invoices WHERE customer_id = 11

  - after: Unpaid invoices of Canal Street Bakery
    ask: they paid 50 this morning, record it
    as: fiona
    tags: [follow-ups, write]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 3, amount: 50}}
        - {table: invoices, operation: update, where: {customer_id: 3}}

  - ask: can you lift a hold for me
    as: fiona
    tags: [missing values, write]
    answers: [{text: Quayside Grill, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes: [{table: holds, operation: update, where: {customer_id: 17, release_date: null}}]

  - ask: some Paper Cups came in
    as: walt
    tags: [missing values, write]
    answers: [{text: "64", if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 18}
          values: {on_hand: {$sql: SELECT on_hand + 64 FROM stock WHERE item_id = 18}}

  - ask: got a cheque for 80 to record
    as: fiona
    tags: [missing values, write]
    answers: [{text: Daffodil Diner, if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 18, amount: 80}}
        - {table: invoices, operation: update, where: {customer_id: 18}}

  - ask: I need the items from one of my orders
    as: maya
    tags: [missing values]
    answers: [{text: "1200", if_asked: true}]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1200

  - ask: show this customer's payments
    as: tom
    tags: [missing values]
    answers: [{text: Little Wren, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 20

  - ask: book the meeting room for 3pm
    as: tom
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: change the price of Napkins to 7
    as: maya
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: what are the sales reps targets this month
    as: walt
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}, {rows: 0}]

  - ask: Juniper Cafe decided against ordering 10 Cold Brew
    as: maya
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: should I take Quayside Grill off hold?
    as: fiona
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
