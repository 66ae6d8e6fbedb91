# These call an action directly, so they need no model: deskhand eval --only rules

tags: [rules]
cases:
  - name: A customer on hold cannot order
    as: maya
    given: &on_hold # Even if you have released it since.
      table: holds
      operation: update
      where: {customer_id: {$sql: SELECT id FROM customers WHERE name = 'Fox and Fig'}}
      values: {release_date: null, released_by: null}
    call: PlaceOrder
    input: {customer: Fox and Fig, lines: [{item: Napkins, quantity: 2}]}
    expect: {error: requirement_failed, says: on hold}

  - name: Releasing a hold takes a confirmation
    as: fiona
    now: 2031-03-14
    given: *on_hold
    call: ReleaseHold
    input: {customer: Fox and Fig}
    answers: {approve: true}
    expect:
      changes:
        table: holds
        operation: update
        where: {reason: Overdue invoices}
        values: {release_date: 2031-03-14, released_by: fiona}

  - name: A rep sees no other rep's customers
    as: tom
    call: ListCustomers
    expect:
      rows: {sql: SELECT name FROM customers WHERE rep = 'tom', as: admin}
