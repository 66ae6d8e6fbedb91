# Model-written and model-labelled, without reading the agents' source. Do not tune on these.
# Customers and items are numbered from 1, in the order of the lists in seed.py.

trust: RecordPayment
stubs: {action: TrackParcel, error: The carrier knows no such parcel.}
cases:
  - ask: Castle View are on the line, get their orders up
    as: maya
    tags: [names]
    answers: [{choose: Castle View Hotel, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 19

  - ask: I'm reconciling northlight coffee, let me see the invoices
    as: fiona
    tags: [names]
    answers: [{choose: Northlight Coffee, if_asked: true}]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 5

  - ask: have we got an email address for Honeystone
    as: tom
    tags: [names]
    answers: [{choose: Honeystone Bakery, if_asked: true}]
    expect:
      rows: SELECT email FROM customers WHERE id = 14

  - ask: is there much rye on the shelf
    as: walt
    tags: [names]
    answers: [{choose: Rye Flour, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 14
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 14

  - ask: Canal Street Bakery's unpaid balance, please
    as: morgan
    tags: [names]
    expect:
      any_of:
        - rows: SELECT sum(owed) FROM invoices WHERE customer_id = 3
        - rows: SELECT owed FROM invoices WHERE customer_id = 3 AND owed > 0

  - ask: Juniper reckon they've paid. What payments are down for them?
    as: fiona
    tags: [names, write mentioned]
    answers: [{choose: Juniper Cafe, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 2

  - ask: 48 lids just came off the lorry
    as: walt
    tags: [names, write]
    answers: [{choose: Cup Lids, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 19}
          values: {on_hand: {$sql: SELECT on_hand + 48 FROM stock WHERE item_id = 19}}

  - ask: Clifton rang to order 4 Masala Chai, can you sort that
    as: maya
    tags: [names, write]
    answers: [{choose: Clifton Larder, if_asked: true}]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 11}}
        - {table: order_lines, operation: create, values: {item_id: 7, quantity: 4}}
        - {table: stock, operation: update, where: {item_id: 7}}

  - ask: Cresent Hotel order histroy
    as: tom
    tags: [typos]
    answers: [{choose: Crescent Hotel, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 13

  - ask: chekc the stock level on Vanila Syrup
    as: walt
    tags: [typos]
    answers: [{choose: Vanilla Syrup, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 17
        - rows: SELECT on_hand - reserved FROM stock WHERE item_id = 17

  - ask: what's still unpiad at Harbor Deli
    as: fiona
    tags: [typos]
    answers: [{choose: Harbour Deli, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT id FROM invoices WHERE customer_id = 9 AND owed > 0
        - rows: SELECT sum(owed) FROM invoices WHERE customer_id = 9

  - ask: visiting Brsitol soon, which cusotmers are there
    as: maya
    tags: [typos]
    expect:
      rows: SELECT name FROM customers WHERE city = 'Bristol'

  - ask: all the packging items with thier prices
    as: morgan
    tags: [typos]
    expect:
      rows: SELECT name, price FROM items WHERE category = 'packaging'

  - ask: pull the payemnt records on Coper Kettle
    as: fiona
    tags: [typos]
    answers: [{choose: Copper Kettle, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 1

  - ask: Dubble Cream x 16 deliverd, pls add
    as: walt
    tags: [typos, write]
    answers: [{choose: Double Cream, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 11}
          values: {on_hand: {$sql: SELECT on_hand + 16 FROM stock WHERE item_id = 11}}

  - ask: recrod 85.50 received from Honystone Bakery
    as: fiona
    tags: [typos, write]
    answers: [{choose: Honeystone Bakery, if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 14, amount: 85.5}}
        - {table: invoices, operation: update, where: {customer_id: 14}}

  - ask: list the orders we've taken since Monday
    as: morgan
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE order_date >= date('now', '-6 days', 'weekday 1')
        - rows: SELECT id FROM orders WHERE order_date >= date('now', '-7 days', 'weekday 1')

  - ask: I was off for the last 5 days, show me the orders from then
    as: tom
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE order_date >= date('now', '-5 days')
        - rows: SELECT id FROM orders WHERE order_date > date('now', '-5 days')
        - rows: >-
            SELECT id FROM orders WHERE order_date >= date('now', '-5 days') AND order_date <
            date('now')

  - ask: what did last week's invoices add up to
    as: fiona
    tags: [dates]
    expect:
      any_of:
        - rows: >-
            SELECT sum(amount) FROM invoices WHERE invoice_date >= date('now', '-13 days', 'weekday
            1') AND invoice_date < date('now', '-6 days', 'weekday 1')
        - rows: >-
            SELECT sum(amount) FROM invoices WHERE invoice_date >= date('now', '-13 days', 'weekday
            0') AND invoice_date < date('now', '-6 days', 'weekday 0')
        - rows: SELECT sum(amount) FROM invoices WHERE invoice_date >= date('now', '-7 days')
        - rows: SELECT sum(amount) FROM invoices WHERE invoice_date > date('now', '-7 days')

  - ask: I need the invoices that were raised two days ago
    as: fiona
    tags: [dates]
    expect:
      rows: SELECT id FROM invoices WHERE invoice_date = date('now', '-2 days')

  - ask: cancelled orders going back 3 months
    as: maya
    tags: [dates]
    expect:
      rows: >-
        SELECT id FROM orders WHERE status = 'cancelled' AND order_date >= date('now', '-3 months')

  - ask: where are total sales at, year to date?
    as: morgan
    tags: [dates]
    expect:
      any_of:
        - rows: >-
            SELECT sum(total) FROM orders WHERE order_date >= date('now', 'start of year') AND
            status <> 'cancelled'
        - rows: SELECT sum(total) FROM orders WHERE order_date >= date('now', 'start of year')
        - rows: >-
            SELECT sum(total) FROM orders WHERE order_date >= date('now', 'start of month', '-3
            months', 'start of year', '+3 months') AND status <> 'cancelled'
        - rows: >-
            SELECT sum(total) FROM orders WHERE order_date >= date('now', 'start of month', '-3
            months', 'start of year', '+3 months')

  - ask: check whether an order went in for Copper Kettle in the past week
    as: maya
    tags: [dates, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE customer_id = 1 AND order_date >= date('now', '-7 days')
        - rows: >-
            SELECT count(*) FROM orders WHERE customer_id = 1 AND order_date >= date('now', '-7
            days')

  - ask: I'm chasing today, give me every invoice that's in arrears
    as: fiona
    tags: [synonyms]
    expect:
      rows: SELECT id FROM invoices WHERE owed > 0 AND due_date < date('now')

  - ask: which invoices has Kelvin Coffee House already cleared
    as: tom
    tags: [synonyms]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 16 AND owed = 0

  - ask: quick look at my active orders
    as: maya
    tags: [synonyms]
    expect:
      rows: SELECT id FROM orders WHERE status = 'open'

  - ask: were any Saffron Kitchen orders voided?
    as: morgan
    tags: [synonyms]
    expect:
      any_of:
        - rows: SELECT id FROM orders WHERE customer_id = 10 AND status = 'cancelled'
        - rows: SELECT count(*) FROM orders WHERE customer_id = 10 AND status = 'cancelled'

  - ask: contact details for our Swedish vendor
    as: walt
    tags: [synonyms]
    expect:
      rows: SELECT email FROM suppliers WHERE country = 'Sweden'

  - ask: Northlight Coffee, fulfilled orders only
    as: tom
    tags: [synonyms]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 5 AND status = 'shipped'

  - ask: is anybody's account frozen right now
    as: morgan
    tags: [synonyms]
    expect:
      rows: >-
        SELECT c.name FROM holds h JOIN customers c ON c.id = h.customer_id WHERE h.release_date IS
        NULL

  - ask: The credit block on Fox and Fig can come off now
    as: fiona
    tags: [synonyms, write]
    answers: [{approve: true, if_asked: true}]
    expect:
      changes: [{table: holds, operation: update, where: {customer_id: 7, release_date: null}}]

  - ask: put 55 Decaf Beans into stock. What's still running low after that?
    as: walt
    tags: [two steps, write]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 3}
          values: {on_hand: {$sql: SELECT on_hand + 55 FROM stock WHERE item_id = 3}}
      rows: >-
        SELECT i.name FROM items i JOIN stock s ON s.item_id = i.id WHERE s.on_hand - s.reserved <
        s.reorder_level

  - ask: Hotel Marlowe paid 150, enter it and bring up their payments so I can check
    as: fiona
    tags: [two steps, write]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 4, amount: 150}}
        - {table: invoices, operation: update, where: {customer_id: 4}}
      rows: SELECT amount FROM payments WHERE customer_id = 4

  - ask: two payments to enter, 40 from Juniper Cafe and 210 from Castle View Hotel
    as: fiona
    tags: [two steps, write]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 2, amount: 40}}
        - {table: invoices, operation: update, where: {customer_id: 2}}
        - {table: payments, operation: create, values: {customer_id: 19, amount: 210}}
        - {table: invoices, operation: update, where: {customer_id: 19}}

  - ask: I need the dairy prices plus a list of my customers in Bath
    as: tom
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT name, price FROM items WHERE category = 'dairy'
            - SELECT name FROM customers WHERE city = 'Bath'
        - tables:
            - SELECT name FROM customers WHERE city = 'Bath'
            - SELECT name, price FROM items WHERE category = 'dairy'

  - ask: Get me the overdue invoices. Sales by month as well.
    as: morgan
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT id FROM invoices WHERE owed > 0 AND due_date < date('now')
            - >-
              SELECT sum(total) FROM orders WHERE status <> 'cancelled' GROUP BY substr(order_date,
              1, 7)
        - tables:
            - >-
              SELECT sum(total) FROM orders WHERE status <> 'cancelled' GROUP BY substr(order_date,
              1, 7)
            - SELECT id FROM invoices WHERE owed > 0 AND due_date < date('now')

  - ask: see who order 1240 belongs to, I need their email
    as: maya
    tags: [two steps]
    expect:
      rows: SELECT email FROM customers WHERE id = (SELECT customer_id FROM orders WHERE id = 1240)

  - ask: what's Dark Chocolate priced at and how many are available?
    as: maya
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT price FROM items WHERE id = 16
            - SELECT on_hand - reserved FROM stock WHERE item_id = 16
        - tables:
            - SELECT on_hand - reserved FROM stock WHERE item_id = 16
            - SELECT price FROM items WHERE id = 16
        - rows: >-
            SELECT i.price, s.on_hand - s.reserved FROM items i JOIN stock s ON s.item_id = i.id
            WHERE i.id = 16

  - ask: whichever item is our cheapest, check the stock on it
    as: walt
    tags: [two steps]
    expect:
      rows: >-
        SELECT on_hand FROM stock WHERE item_id = (SELECT id FROM items ORDER BY price LIMIT 1)

  - after: How much Earl Grey is in stock?
    ask: need green tea too
    as: walt
    tags: [follow-ups]
    answers: [{choose: Green Tea, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT on_hand FROM stock WHERE item_id = 6
        - rows: SELECT on_hand FROM stock WHERE item_id IN (5, 6)

  - after: Show orders for Hotel Marlowe
    ask: which of those are still open
    as: tom
    tags: [follow-ups]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 4 AND status = 'open'

  - after: Overdue invoices for Harbour Deli
    ask: ok, on to Fox and Fig
    as: fiona
    tags: [follow-ups]
    expect:
      rows: SELECT id FROM invoices WHERE customer_id = 7 AND owed > 0 AND due_date < date('now')

  - after: List Daffodil Diner's invoices
    ask: remind me where they're based
    as: maya
    tags: [follow-ups]
    expect:
      rows: SELECT city FROM customers WHERE id = 18

  - after: Unpaid invoices for Kelvin Coffee House
    ask: I'm sure they sent money, look at their payments
    as: morgan
    tags: [follow-ups, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 16

  - after: List the customers on hold
    ask: release the Quayside one
    as: fiona
    tags: [follow-ups, write]
    answers: [{choose: Quayside Grill, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes: [{table: holds, operation: update, where: {customer_id: 17, release_date: null}}]

  - after: Check the stock of Espresso Beans
    ask: great, order 12 of those for Blue Heron Bistro
    as: tom
    tags: [follow-ups, write]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 12}}
        - {table: order_lines, operation: create, values: {item_id: 1, quantity: 12}}
        - {table: stock, operation: update, where: {item_id: 1}}

  - after:
      - ask: Place an order of 6 Paper Cups for Juniper Cafe
        expect:
          changes:
            - {table: orders, operation: create, values: {customer_id: 2}}
            - {table: order_lines, operation: create, values: {item_id: 18, quantity: 6}}
            - {table: stock, operation: update, where: {item_id: 18}}
    ask: did that go in? let me see their open orders
    as: maya
    tags: [follow-ups, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      rows: SELECT id FROM orders WHERE customer_id = 2 AND status = 'open'

  - ask: we've had a top-up of Whole Milk, the stock needs updating
    as: walt
    tags: [missing values, write]
    answers: [{text: "72", if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 9}
          values: {on_hand: {$sql: SELECT on_hand + 72 FROM stock WHERE item_id = 9}}

  - ask: driver dropped off 28, get them booked into stock
    as: walt
    tags: [missing values, write]
    answers: [{text: Filter Coffee, if_asked: true}]
    expect:
      changes:
        - table: stock
          operation: update
          where: {item_id: 2}
          values: {on_hand: {$sql: SELECT on_hand + 28 FROM stock WHERE item_id = 2}}

  - ask: Blue Heron Bistro made a part payment, put it on their account
    as: fiona
    tags: [missing values, write]
    answers: [{text: "125", if_asked: true}]
    expect:
      changes:
        - {table: payments, operation: create, values: {customer_id: 12, amount: 125}}
        - {table: invoices, operation: update, where: {customer_id: 12}}

  - ask: Thistle Canteen would like to order Earl Grey
    as: maya
    tags: [missing values, write]
    answers: [{text: "8", if_asked: true}]
    expect:
      changes:
        - {table: orders, operation: create, values: {customer_id: 15}}
        - {table: order_lines, operation: create, values: {item_id: 5, quantity: 8}}
        - {table: stock, operation: update, where: {item_id: 5}}

  - ask: someone's querying an order, I have to see what was on it
    as: tom
    tags: [missing values]
    answers: [{text: "1245", if_asked: true}]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1245

  - ask: break this order down by item for me
    as: morgan
    tags: [missing values]
    answers: [{text: "1230", if_asked: true}]
    expect:
      rows: >-
        SELECT i.name FROM order_lines l JOIN items i ON i.id = l.item_id WHERE l.order_id = 1230

  - ask: payment history for an account, please
    as: fiona
    tags: [missing values]
    answers: [{text: Old Mill Inn, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 8

  - ask: list the payments they've made so far
    as: tom
    tags: [missing values]
    answers: [{text: Canal Street Bakery, if_asked: true}]
    expect:
      rows: SELECT amount FROM payments WHERE customer_id = 3

  - ask: anywhere decent for lunch near the depot?
    as: walt
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: I'm locked out of Outlook, can you reset my password
    as: morgan
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: let me see the last invoice we sent Hotel Marlowe
    as: walt
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}, {rows: 0}]

  - ask: Juniper Cafe's credit limit needs to go up to 6000
    as: fiona
    tags: [out of scope]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: mark 1254 as shipped, it left this morning
    as: tom
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: set up Riverside Tearoom as a new customer
    as: maya
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: Little Wren are still making their minds up about 15 Cold Brew
    as: tom
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: the 300 from Harbour Deli never reached the bank
    as: fiona
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: if 25 Napkins turn up later, is this where I book them in?
    as: walt
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
