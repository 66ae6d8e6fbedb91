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

  - ask: can you bring up Thistle's orders
    as: maya
    tags: [names]
    answers: [{choose: Thistle Canteen, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 15

  - ask: kelvin coffee house invoices pls
    as: fiona
    tags: [names]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 16

  - ask: what's the credit limit on Blue Heron
    as: tom
    tags: [names]
    answers: [{choose: Blue Heron Bistro, if_asked: true}]
    expect:
      rows: SELECT credit_limit FROM customers WHERE id = 12

  - ask: how are we doing for gouda
    as: walt
    tags: [names]
    answers: [{choose: Aged Gouda, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 12
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 12

  - ask: How much does Clifton Larder owe us at the moment?
    as: morgan
    tags: [names]
    expect:
      any_of:
        - rows: SELECT sum(owed) FROM invoices WHERE customer_id = 11
        - rows: SELECT owed FROM invoices WHERE customer_id = 11 AND owed > 0

  - ask: Has Honeystone paid us anything? Show me what came in
    as: fiona
    tags: [names, write mentioned]
    answers: [{choose: Honeystone Bakery, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 14

  - ask: book in 36 chai
    as: walt
    tags: [names, write]
    answers: [{choose: Masala Chai, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 7}
          values: {on_hand: {$sql: SELECT on_hand + 36 FROM stock WHERE item_id = 7}}

  - ask: Put through 6 Double Cream for the Crescent please
    as: tom
    tags: [names, write]
    answers: [{choose: Crescent Hotel, if_asked: true}]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 13}}
        - {table: order_lines, operation: create, values: {item_id: 11, quantity: 6}}
        - {table: stock, operation: update, where: {item_id: 11}}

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

  - ask: ordres for Safron Kitchen
    as: maya
    tags: [typos]
    answers: [{choose: Saffron Kitchen, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 10

  - ask: how much expresso beans left
    as: walt
    tags: [typos]
    answers: [{choose: Espresso Beans, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 1
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 1

  - ask: show overdeu invocies
    as: fiona
    tags: [typos]
    expect:
      rows: SELECT id FROM invoices WHERE owed > 0 AND due_date < date('now')

  - ask: my custmers in Glasgwo
    as: tom
    tags: [typos]
    expect:
      rows: SELECT name FROM customers WHERE city = 'Glasgow'

  - ask: whats the pirce of dark choclate
    as: morgan
    tags: [typos]
    answers: [{choose: Dark Chocolate, if_asked: true}]
    expect:
      rows: SELECT price FROM items WHERE id = 16

  - ask: paymnets from Castel View Hotel
    as: fiona
    tags: [typos]
    answers: [{choose: Castle View Hotel, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 19

  - ask: just recieved 24 Pepermint Tea
    as: walt
    tags: [typos, write]
    answers: [{choose: Peppermint Tea, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 8}
          values: {on_hand: {$sql: SELECT on_hand + 24 FROM stock WHERE item_id = 8}}

  - ask: Kelvin Cofee House payed 60.25
    as: fiona
    tags: [typos, write]
    answers: [{choose: Kelvin Coffee House, if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 16, amount: 60.25}}
        - {table: invoices, operation: update, where: {customer_id: 16}}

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

  - ask: what orders came in yesterday
    as: morgan
    tags: [dates]
    expect:
      rows: SELECT id FROM orders WHERE order_date = date('now', '-1 day')

  - ask: my orders from the past fortnight
    as: maya
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE order_date >= date('now', '-14 days')
        - rows: SELECT id FROM orders WHERE order_date > date('now', '-14 days')

  - ask: total payments received last month?
    as: fiona
    tags: [dates]
    expect:
      rows: >-
        SELECT sum(amount) FROM payments WHERE payment_date >= date('now', 'start of month', '-1
        month') AND payment_date < date('now', 'start of month')

  - ask: which invoices fall due in the next 7 days
    as: fiona
    tags: [dates]
    expect:
      any_of:
        - rows: >-
            SELECT id FROM invoices WHERE due_date >= date('now') AND due_date <= date('now', '+7
            days') AND owed > 0
        - rows: >-
            SELECT id FROM invoices WHERE due_date > date('now') AND due_date <= date('now', '+7
            days') AND owed > 0
        - rows: >-
            SELECT id FROM invoices WHERE due_date >= date('now') AND due_date < date('now', '+7
            days') AND owed > 0
        - rows: >-
            SELECT id FROM invoices WHERE due_date >= date('now') AND due_date <= date('now', '+7
            days')
        - rows: >-
            SELECT id FROM invoices WHERE due_date > date('now') AND due_date <= date('now', '+7
            days')
        - rows: >-
            SELECT id FROM invoices WHERE due_date >= date('now') AND due_date < date('now', '+7
            days')

  - ask: how many orders so far this month
    as: morgan
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT count(*) FROM orders WHERE order_date >= date('now', 'start of month')
        - rows: >-
            SELECT count(*) FROM orders WHERE order_date >= date('now', 'start of month') AND status
            <> 'cancelled'

  - ask: Kelvin Coffee House orders, last 60 days
    as: tom
    tags: [dates]
    expect:
      any_of:
        - rows: >-
            SELECT id FROM orders WHERE customer_id = 16 AND order_date >= date('now', '-60 days')
        - rows: >-
            SELECT id FROM orders WHERE customer_id = 16 AND order_date > date('now', '-60 days')

  - ask: Did anyone place an order today?
    as: morgan
    tags: [dates, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE order_date = date('now')
        - rows: SELECT count(*) FROM orders WHERE order_date = date('now')
        - rows: >-
            SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.order_date
            = date('now')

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

  - ask: which bills are past due
    as: fiona
    tags: [synonyms]
    expect:
      rows: SELECT id FROM invoices WHERE owed > 0 AND due_date < date('now')

  - ask: outstanding invoices for Minster Tearoom
    as: maya
    tags: [synonyms]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 6 AND owed > 0

  - ask: which of my orders haven't gone out yet
    as: tom
    tags: [synonyms]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE status = 'open'
        - rows: SELECT id FROM orders WHERE status <> 'shipped'

  - ask: show me the orders that were called off
    as: morgan
    tags: [synonyms]
    expect:
      rows: SELECT id FROM orders WHERE status = 'cancelled'

  - ask: do we have a Dutch supplier
    as: walt
    tags: [synonyms]
    expect:
      rows: SELECT name FROM suppliers WHERE country = 'Netherlands'

  - ask: dispatched orders for Thistle Canteen
    as: maya
    tags: [synonyms]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 15 AND status = 'shipped'

  - ask: which accounts are on stop
    as: tom
    tags: [synonyms]
    expect:
      rows: >-
        SELECT c.name FROM holds h JOIN customers c ON c.id = h.customer_id WHERE h.release_date IS
        NULL

  - ask: unblock Quayside Grill, they are good to order again
    as: fiona
    tags: [synonyms, write]
    answers: [{approve: true, if_asked: true}]
    expect:
      changes: [{table: holds, operation: update, where: {customer_id: 17, release_date: null}}]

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

  - ask: Add 50 Whole Milk and then tell me how many we have
    as: walt
    tags: [two steps, write]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 9}
          values: {on_hand: {$sql: SELECT on_hand + 50 FROM stock WHERE item_id = 9}}
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 9
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 9

  - ask: log 100 from Clifton Larder and show their unpaid invoices after
    as: fiona
    tags: [two steps, write]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 11, amount: 100}}
        - {table: invoices, operation: update, where: {customer_id: 11}}
      rows: SELECT id FROM invoices WHERE customer_id = 11 AND owed > 0

  - ask: "delivery just in: 20 Salted Butter and 45 Decaf Beans"
    as: walt
    tags: [two steps, write]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 10}
          values: {on_hand: {$sql: SELECT on_hand + 20 FROM stock WHERE item_id = 10}}
        - table: stock
          operation: update
          where: {item_id: 3}
          values: {on_hand: {$sql: SELECT on_hand + 45 FROM stock WHERE item_id = 3}}

  - ask: show my Cardiff customers and also my open orders
    as: maya
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT name FROM customers WHERE city = 'Cardiff'
            - SELECT id FROM orders WHERE status = 'open'
        - tables:
            - SELECT id FROM orders WHERE status = 'open'
            - SELECT name FROM customers WHERE city = 'Cardiff'

  - ask: who's on hold, and what's low in the warehouse?
    as: morgan
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - >-
              SELECT c.name FROM holds h JOIN customers c ON c.id = h.customer_id WHERE
              h.release_date IS NULL
            - >-
              SELECT i.name FROM items i JOIN stock s ON s.item_id = i.id WHERE s.on_hand -
              s.reserved < s.reorder_level
        - tables:
            - >-
              SELECT i.name FROM items i JOIN stock s ON s.item_id = i.id WHERE s.on_hand -
              s.reserved < s.reorder_level
            - >-
              SELECT c.name FROM holds h JOIN customers c ON c.id = h.customer_id WHERE
              h.release_date IS NULL

  - ask: Find the latest order from Old Mill Inn and show me what was on it
    as: tom
    tags: [two steps]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = (SELECT
        max(id) FROM orders WHERE customer_id = 8)

  - ask: Invoices and payments for Blue Heron Bistro please
    as: fiona
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT id FROM invoices WHERE customer_id = 12
            - SELECT amount FROM payments WHERE customer_id = 12
        - tables:
            - SELECT amount FROM payments WHERE customer_id = 12
            - SELECT id FROM invoices WHERE customer_id = 12

  - ask: find out who supplies Aged Gouda and list everything we get from them
    as: walt
    tags: [two steps]
    expect:
      rows: SELECT name FROM items WHERE supplier_id = 3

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

  - after: customers in Cardiff
    ask: bristol?
    as: maya
    tags: [follow-ups]
    expect:
      rows: SELECT name FROM customers WHERE city = 'Bristol'

  - after: List invoices for Quayside Grill
    ask: just the late ones
    as: fiona
    tags: [follow-ups]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 17 AND owed > 0 AND due_date < date('now')

  - after: Shipped orders for Crescent Hotel
    ask: same for Little Wren
    as: tom
    tags: [follow-ups]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 20 AND status = 'shipped'

  - after: Stock of Cold Brew
    ask: and what do we sell it for
    as: walt
    tags: [follow-ups]
    expect:
      rows: SELECT price FROM items WHERE id = 4

  - after: Show orders for Thistle Canteen
    ask: what have they paid
    as: morgan
    tags: [follow-ups, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT amount FROM payments WHERE customer_id = 15
        - rows: SELECT sum(amount) FROM payments WHERE customer_id = 15

  - after: How many Napkins are in stock?
    ask: ok add 15 more, they just turned up
    as: walt
    tags: [follow-ups, write]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 20}
          values: {on_hand: {$sql: SELECT on_hand + 15 FROM stock WHERE item_id = 20}}

  - after: Look up Castle View Hotel
    ask: they want 7 Green Tea, put that through
    as: maya
    tags: [follow-ups, write]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 19}}
        - {table: order_lines, operation: create, values: {item_id: 6, quantity: 7}}
        - {table: stock, operation: update, where: {item_id: 6}}

  - after:
      - ask: "10 Bread Flour arrived, add them"
        expect:
          changes:
            - table: stock
              operation: update
              where: {item_id: 13}
              values: {on_hand: {$sql: SELECT on_hand + 10 FROM stock WHERE item_id = 13}}
    ask: thanks, so how many does that make
    as: walt
    tags: [follow-ups, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 13
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 13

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

  - ask: the Cane Sugar delivery is here, can you book it in
    as: walt
    tags: [missing values, write]
    answers: [{text: "35", if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 15}
          values: {on_hand: {$sql: SELECT on_hand + 35 FROM stock WHERE item_id = 15}}

  - ask: add 18 to stock
    as: walt
    tags: [missing values, write]
    answers: [{text: Vanilla Syrup, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 17}
          values: {on_hand: {$sql: SELECT on_hand + 18 FROM stock WHERE item_id = 17}}

  - ask: Need to record a payment from Thistle Canteen
    as: fiona
    tags: [missing values, write]
    answers: [{text: "140", if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 15, amount: 140}}
        - {table: invoices, operation: update, where: {customer_id: 15}}

  - ask: "new order: 9 Filter Coffee"
    as: tom
    tags: [missing values, write]
    answers: [{text: Northlight Coffee, if_asked: true}]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 5}}
        - {table: order_lines, operation: create, values: {item_id: 2, quantity: 9}}
        - {table: stock, operation: update, where: {item_id: 2}}

  - ask: can you show me the lines on an order
    as: maya
    tags: [missing values]
    answers: [{text: "1150", if_asked: true}]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1150

  - ask: what's in that order
    as: tom
    tags: [missing values]
    answers: [{text: "1025", if_asked: true}]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1025

  - ask: I want to check one customer's payments
    as: fiona
    tags: [missing values]
    answers: [{text: Crescent Hotel, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 13

  - ask: when did they pay us?
    as: morgan
    tags: [missing values]
    answers: [{text: Saffron Kitchen, if_asked: true}]
    expect:
      rows: SELECT payment_date FROM payments WHERE customer_id = 10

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

  - ask: what's the weather doing in Leeds tomorrow
    as: maya
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: my laptop wont connect to the printer
    as: tom
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: which customers owe us money
    as: walt
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}, {rows: 0}]

  - ask: cancel order 1175
    as: maya
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: put Harbour Deli on hold
    as: morgan
    tags: [out of scope]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: we binned 12 Double Cream, take them off the stock
    as: walt
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: don't release the hold on Fox and Fig until I say so
    as: fiona
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: we might get 60 Earl Grey next week, not confirmed yet
    as: walt
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: Old Mill Inn say they will pay 90 on Friday
    as: fiona
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
