# Model-written and model-labelled. These are for tuning, so they give no figure.

cases:
  - ask: everything we billed Cunningham
    as: rep4
    tags: [names]
    answers: [{choose: Richard Cunningham, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 26

  - ask: which city is Ellie Sullivan in
    as: rep3
    tags: [names]
    answers: [{choose: Ellie Sullivan, if_asked: true}]
    expect:
      rows: SELECT City FROM Customer WHERE CustomerId = 33

  - ask: got any Miles Davis albums?
    as: admin
    tags: [names]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Miles Davis'

  - ask: Austrailia invoices
    as: rep4
    tags: [typos]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Australia'

  - ask: show invoices of Jenifer Petersen
    as: rep3
    tags: [typos]
    answers: [{choose: Jennifer Peterson, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 15

  - ask: how mnay regae tracks do we have
    as: admin
    tags: [typos]
    expect:
      rows: SELECT count(*) FROM Track JOIN Genre g USING (GenreId) WHERE g.Name = 'Reggae'

  - ask: any invoices after Sept 30 2025?
    as: rep3
    tags: [dates]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE InvoiceDate >= '2025-10-01'

  - ask: invoices for nov and dec 2021
    as: admin
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE InvoiceDate >= '2021-11' AND InvoiceDate < '2022-01'

  - ask: charge Mark Taylor 3.96, date it today
    as: rep4
    tags: [dates, write]
    answers: [{choose: Mark Taylor, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values:
            CustomerId: 55
            Total: 3.96
            InvoiceDate: {$sql: "SELECT date('now') || ' 00:00:00'"}

  - ask: invoices to the States in 2024
    as: rep3
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'USA' AND InvoiceDate LIKE '2024%'

  - ask: my Polish customers
    as: rep4
    tags: [synonyms]
    expect:
      any_of:
        - rows: SELECT LastName FROM Customer WHERE Country = 'Poland'
        - rows: SELECT FirstName || ' ' || LastName FROM Customer WHERE Country = 'Poland'

  - ask: invoices billed to Deutschland
    as: admin
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Germany'

  - ask: Argentina invoices and after that the ones for Poland
    as: rep4
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Argentina'
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Poland'
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Poland'
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Argentina'

  - ask: find my customer in Dublin and show what we billed him
    as: rep3
    tags: [two steps]
    answers: [{choose: Hugh O'Reilly, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 46
        - rows: SELECT sum(Total) FROM Invoice WHERE CustomerId = 46

  - after: Germany invoices for 2021
    ask: and the year after?
    as: rep3
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Germany' AND InvoiceDate LIKE '2022%'

  - after: Show invoices for Dan Miller
    ask: what is his phone number
    as: rep4
    tags: [follow-ups]
    answers: [{choose: Dan Miller, if_asked: true}]
    expect:
      rows: SELECT Phone FROM Customer WHERE CustomerId = 20

  - after: List the albums by U2
    ask: same thing for Queen
    as: admin
    tags: [follow-ups]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Queen'

  - ask: one of my customers moved to Leuven, update it
    as: rep4
    tags: [missing values, write]
    answers: [{text: "8", if_asked: true}]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 8}, values: {City: Leuven}}

  - ask: can I see his invoices
    as: rep3
    tags: [missing values]
    answers: [{text: Ladislav Kovács, if_asked: true}, {choose: Ladislav Kovács, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 45

  - ask: who won the football last night
    as: rep3
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: no need to bill John Gordon the 5.94 for today, already sorted
    as: rep4
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
