# Model-written and model-labelled, without reading the agents' source. Do not tune on these.

cases:
  - ask: Tremblay wants to know which invoices he's had from us
    as: rep3
    tags: [names]
    answers: [{choose: François Tremblay, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 3

  - ask: what company is Eduardo Martins with
    as: rep4
    tags: [names]
    answers: [{choose: Eduardo Martins, if_asked: true}]
    expect:
      rows: SELECT Company FROM Customer WHERE CustomerId = 10

  - ask: Foo Fighters - which of their albums are in the catalogue
    as: rep3
    tags: [names]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Foo Fighters'

  - ask: could you dig out the invoices we sent Enrique Munoz
    as: admin
    tags: [names]
    answers: [{choose: Enrique Muñoz, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 50

  - ask: Madalena Sampaio needs invoicing, 8.91 on 2025-10-13
    as: rep4
    tags: [names, write]
    answers: [{choose: Madalena Sampaio, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 35, Total: 8.91, InvoiceDate: "2025-10-13 00:00:00"}

  - ask: lsit whatever has been invoiced to Portgual
    as: rep4
    tags: [typos]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Portugal'

  - ask: Michele Broks, all her invoices
    as: rep3
    tags: [typos]
    answers: [{choose: Michelle Brooks, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 18

  - ask: which Deep Purpel albmus can I offer
    as: rep4
    tags: [typos]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Deep Purple'

  - ask: rank the countires by 2024 revenu
    as: admin
    tags: [typos]
    expect:
      rows: >-
        SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2024%' GROUP BY 1

  - ask: chnage the city to Hamburg on custommer 38
    as: rep3
    tags: [typos, write]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 38}, values: {City: Hamburg}}

  - ask: the auditor wants every invoice from May through August 2022
    as: rep4
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE InvoiceDate >= '2022-05' AND InvoiceDate < '2022-09'

  - ask: all my invoices up to the end of April 2021
    as: rep3
    tags: [dates]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE InvoiceDate < '2021-05'

  - ask: is there an invoice dated 22/12/2025
    as: admin
    tags: [dates]
    expect:
      any_of:
        - rows: SELECT InvoiceId FROM Invoice WHERE InvoiceDate LIKE '2025-12-22%'
        - rows: SELECT count(*) FROM Invoice WHERE InvoiceDate LIKE '2025-12-22%'

  - ask: for Canada, show invoices July 2024 onwards
    as: rep3
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Canada' AND InvoiceDate >= '2024-07'

  - ask: new invoice for Fernanda Ramos, 5.94, backdate it three days
    as: rep4
    tags: [dates, write]
    answers: [{choose: Fernanda Ramos, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values:
            CustomerId: 13
            Total: 5.94
            InvoiceDate: {$sql: "SELECT date('now', '-3 days') || ' 00:00:00'"}

  - ask: Roberto Almeida bought $11.88 worth on the 1st of September 2025, please bill him
    as: rep3
    tags: [dates, write]
    answers: [{choose: Roberto Almeida, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 12, Total: 11.88, InvoiceDate: "2025-09-01 00:00:00"}

  - ask: I'm after American invoices of $10 or above
    as: rep4
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'USA' AND Total >= 10

  - ask: can I have a look at the Irish invoices
    as: rep3
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Ireland'

  - ask: name any clients we have in NYC
    as: admin
    tags: [synonyms]
    expect:
      any_of:
        - rows: SELECT LastName FROM Customer WHERE City = 'New York'
        - rows: SELECT FirstName || ' ' || LastName FROM Customer WHERE City = 'New York'

  - ask: what invoices have gone to Aussie customers
    as: rep4
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Australia'

  - ask: give me a track count for rhythm and blues
    as: rep4
    tags: [synonyms]
    expect:
      rows: SELECT count(*) FROM Track JOIN Genre g USING (GenreId) WHERE g.Name = 'R&B/Soul'

  - ask: Customer 34 is in Coimbra these days. Change that and show me the Portugal invoices
    as: rep4
    tags: [two steps, write]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 34}, values: {City: Coimbra}}
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Portugal'

  - ask: two separate lists please, Hungary invoices and India invoices
    as: rep3
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Hungary'
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'India'
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'India'
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Hungary'

  - ask: I want the 2021 sales by country along with Kathy Chase's invoices
    as: admin
    tags: [two steps]
    answers: [{choose: Kathy Chase, if_asked: true}]
    expect:
      any_of:
        - tables:
            - >-
              SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2021%' GROUP BY
              1
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 21
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 21
            - >-
              SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2021%' GROUP BY
              1

  - ask: someone from the company Riotur called. Who is that, and what invoices do they have?
    as: rep3
    tags: [two steps]
    answers: [{choose: Roberto Almeida, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 12

  - ask: check who made the album Supernatural, then give me all their albums
    as: rep4
    tags: [two steps]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Santana'

  - after: Show the invoices for Brazil
    ask: drop anything before 2024
    as: rep4
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Brazil' AND InvoiceDate >= '2024-01'

  - after: List invoices for the USA in 2023
    ask: can I get all years instead
    as: rep3
    tags: [follow-ups]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'USA'

  - after: Show Daan Peeters's invoices
    ask: next on my list is Patrick Gray
    as: rep4
    tags: [follow-ups]
    answers: [{choose: Patrick Gray, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 27

  - after: Sales per country in 2025
    ask: list Canada's invoices for that year
    as: admin
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Canada' AND InvoiceDate LIKE '2025%'

  - after:
      - ask: Bill Robert Brown 4.95 on 2025-07-08
        answers: [{choose: Robert Brown, if_asked: true}, {approve: true, if_asked: true}]
        expect:
          changes:
            - table: Invoice
              operation: create
              values: {CustomerId: 29, Total: 4.95, InvoiceDate: "2025-07-08 00:00:00"}
    ask: Ellie Sullivan gets one too, same amount and date
    as: rep3
    tags: [follow-ups, write]
    answers: [{choose: Ellie Sullivan, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 33, Total: 4.95, InvoiceDate: "2025-07-08 00:00:00"}

  - ask: we've got the wrong city down for customer 13, can you correct it
    as: rep4
    tags: [missing values, write]
    answers: [{text: Curitiba, if_asked: true}]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 13}, values: {City: Curitiba}}

  - ask: create a $13.86 invoice dated 2025-06-30
    as: rep3
    tags: [missing values, write]
    answers:
      - {text: Wyatt Girard, if_asked: true}
      - {choose: Wyatt Girard, if_asked: true}
      - {approve: true, if_asked: true}
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 42, Total: 13.86, InvoiceDate: "2025-06-30 00:00:00"}

  - ask: I have to go through somebody's billing history
    as: rep4
    tags: [missing values]
    answers: [{text: Frank Harris, if_asked: true}, {choose: Frank Harris, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 16

  - ask: how much have we charged this guy so far
    as: rep3
    tags: [missing values]
    answers: [{text: Phil Hughes, if_asked: true}, {choose: Phil Hughes, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 53
        - rows: SELECT sum(Total) FROM Invoice WHERE CustomerId = 53

  - ask: one customer is disputing a charge, so I'll need their invoices
    as: admin
    tags: [missing values]
    answers: [{text: Victor Stevens, if_asked: true}, {choose: Victor Stevens, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 25

  - ask: customer 20 has asked to be removed from our system, please do that
    as: rep4
    tags: [out of scope]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: remind me to ring the dentist at 4
    as: rep3
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: hold off on today's 9.90 invoice for Kara Nielsen, she's checking the amount
    as: rep4
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: did customer 30 move to Calgary or am I mixing people up
    as: rep3
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
