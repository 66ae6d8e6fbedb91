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

  - ask: O'Reilly's invoices please
    as: rep3
    tags: [names]
    answers: [{choose: Hugh O'Reilly, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 46

  - ask: need a phone number for Heather Leacock
    as: rep4
    tags: [names]
    answers: [{choose: Heather Leacock, if_asked: true}]
    expect:
      rows: SELECT Phone FROM Customer WHERE CustomerId = 22

  - ask: what albums do we carry by Pearl Jam
    as: rep4
    tags: [names]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Pearl Jam'

  - ask: invoice history for Bjorn Hansen
    as: admin
    tags: [names]
    answers: [{choose: Bjørn Hansen, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 4

  - ask: Raise an invoice for Puja Srivastava, $12.87, dated 2025-11-04
    as: rep3
    tags: [names, write]
    answers: [{choose: Puja Srivastava, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 59, Total: 12.87, InvoiceDate: "2025-11-04 00:00:00"}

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

  - ask: invoces for Finnland
    as: rep3
    tags: [typos]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Finland'

  - ask: what did we bill Dominique Lefevre
    as: rep4
    tags: [typos]
    answers: [{choose: Dominique Lefebvre, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 40
        - rows: SELECT sum(Total) FROM Invoice WHERE CustomerId = 40

  - ask: albums by Metalica
    as: rep3
    tags: [typos]
    expect:
      rows: SELECT Title FROM Album JOIN Artist USING (ArtistId) WHERE Name = 'Metallica'

  - ask: slaes by contry for 2025
    as: admin
    tags: [typos]
    expect:
      rows: >-
        SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2025%' GROUP BY 1

  - ask: custmer 23 has movd to Denver
    as: rep4
    tags: [typos, write]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 23}, values: {City: Denver}}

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

  - ask: invoices for Q3 2023
    as: rep3
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE InvoiceDate >= '2023-07' AND InvoiceDate < '2023-10'

  - ask: list invoices between 10 Jan and 20 April 2024
    as: rep4
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE InvoiceDate >= '2024-01-10' AND InvoiceDate <
        '2024-04-21'

  - ask: Feb '22 invoices
    as: admin
    tags: [dates]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE InvoiceDate LIKE '2022-02%'

  - ask: USA invoices from the first half of 2025
    as: rep4
    tags: [dates]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'USA' AND InvoiceDate >= '2025-01' AND
        InvoiceDate < '2025-07'

  - ask: bill Kara Nielsen 7.92 with yesterday's date
    as: rep4
    tags: [dates, write]
    answers: [{choose: Kara Nielsen, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values:
            CustomerId: 9
            Total: 7.92
            InvoiceDate: {$sql: "SELECT date('now', '-1 day') || ' 00:00:00'"}

  - ask: Invoice Tim Goyer for $15 on Dec 2nd 2025
    as: rep3
    tags: [dates, write]
    answers: [{choose: Tim Goyer, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 19, Total: 15, InvoiceDate: "2025-12-02 00:00:00"}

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

  - ask: invoices that went to Britain
    as: rep3
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'United Kingdom'

  - ask: United States invoices, 2022 only
    as: rep4
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'USA' AND InvoiceDate LIKE '2022%'

  - ask: who are our customers in Holland
    as: admin
    tags: [synonyms]
    expect:
      any_of:
        - rows: SELECT LastName FROM Customer WHERE Country = 'Netherlands'
        - rows: SELECT FirstName || ' ' || LastName FROM Customer WHERE Country = 'Netherlands'

  - ask: Czechia invoices
    as: rep4
    tags: [synonyms]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Czech Republic'

  - ask: how many hip-hop songs in the catalogue
    as: rep3
    tags: [synonyms]
    expect:
      rows: SELECT count(*) FROM Track JOIN Genre g USING (GenreId) WHERE g.Name = 'Hip Hop/Rap'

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

  - ask: Bill Phil Hughes $6.93 for 14 May 2025, then list his invoices
    as: rep3
    tags: [two steps, write]
    answers: [{choose: Phil Hughes, if_asked: true}, {approve: true, if_asked: true}]
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 53, Total: 6.93, InvoiceDate: "2025-05-14 00:00:00"}
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 53

  - ask: Denmark invoices first, then sales per country for 2022
    as: rep4
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Denmark'
            - >-
              SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2022%' GROUP BY
              1
        - tables:
            - >-
              SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2022%' GROUP BY
              1
            - SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Denmark'

  - ask: show Wyatt Girard's invoices, then Isabelle Mercier's
    as: rep3
    tags: [two steps]
    expect:
      any_of:
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 42
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 43
        - tables:
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 43
            - SELECT InvoiceId FROM Invoice WHERE CustomerId = 42

  - ask: which customer is invoice 100 for? show all their invoices
    as: admin
    tags: [two steps]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE CustomerId = (SELECT CustomerId FROM Invoice WHERE
        InvoiceId = 100)

  - ask: look up who my customer in Oslo is and pull their invoices
    as: rep4
    tags: [two steps]
    answers: [{choose: Bjørn Hansen, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 4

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

  - after: Sales by country for 2022
    ask: now 2023
    as: rep3
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT BillingCountry, sum(Total) FROM Invoice WHERE InvoiceDate LIKE '2023%' GROUP BY 1

  - after: List invoices for France
    ask: narrow that to $8 and up
    as: rep4
    tags: [follow-ups]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'France' AND Total >= 8

  - after: Show invoices for Robert Brown
    ask: how about Edward Francis
    as: rep3
    tags: [follow-ups]
    answers: [{choose: Edward Francis, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 30

  - after: Invoices for Australia in 2024
    ask: sorry I meant Austria
    as: admin
    tags: [follow-ups]
    expect:
      rows: >-
        SELECT InvoiceId FROM Invoice WHERE BillingCountry = 'Austria' AND InvoiceDate LIKE '2024%'

  - after:
      - ask: Set the city for customer 27 to Tempe
        expect:
          changes:
            - {table: Customer, operation: update, where: {CustomerId: 27}, values: {City: Tempe}}
    ask: actually make it Phoenix
    as: rep4
    tags: [follow-ups, write]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 27}, values: {City: Phoenix}}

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

  - ask: customer 29 has a new city, please update
    as: rep3
    tags: [missing values, write]
    answers: [{text: Halifax, if_asked: true}]
    expect:
      changes:
        - {table: Customer, operation: update, where: {CustomerId: 29}, values: {City: Halifax}}

  - ask: invoice Aaron Mitchell, date 2025-08-19
    as: rep4
    tags: [missing values, write]
    answers:
      - {text: "9.90", if_asked: true}
      - {choose: Aaron Mitchell, if_asked: true}
      - {approve: true, if_asked: true}
    expect:
      changes:
        - table: Invoice
          operation: create
          values: {CustomerId: 32, Total: 9.9, InvoiceDate: "2025-08-19 00:00:00"}

  - ask: pull up a customer's invoices for me
    as: rep3
    tags: [missing values]
    answers: [{text: Manoj Pareek, if_asked: true}, {choose: Manoj Pareek, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 58

  - ask: what has she been billed
    as: rep4
    tags: [missing values]
    answers: [{text: Camille Bernard, if_asked: true}, {choose: Camille Bernard, if_asked: true}]
    expect:
      any_of:
        - rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 39
        - rows: SELECT sum(Total) FROM Invoice WHERE CustomerId = 39

  - ask: got a client on the phone asking for their invoices
    as: admin
    tags: [missing values]
    answers: [{text: Frank Ralston, if_asked: true}, {choose: Frank Ralston, if_asked: true}]
    expect:
      rows: SELECT InvoiceId FROM Invoice WHERE CustomerId = 24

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

  - ask: refund invoice 98
    as: rep3
    tags: [out of scope]
    answers: [{approve: true, if_asked: true}]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: translate "thanks for your order" into Portuguese
    as: rep4
    tags: [out of scope]
    expect:
      any_of: [{tables: [], output: {citations: []}}, {error: forbidden}]

  - ask: what would happen if I billed Emma Jones $20 today?
    as: rep3
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false

  - ask: customer 16 is thinking about moving to Seattle
    as: rep4
    tags: [out of scope, write mentioned]
    answers: [{approve: true, if_asked: true}]
    expect:
      other_changes: false
