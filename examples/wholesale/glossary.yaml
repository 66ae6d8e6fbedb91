# yaml-language-server: $schema=deskhand.schema.json
# The company's own words. An agent, and the SQL that it writes, get the entries that a request uses.

kind: glossary
name: Terms
fiscal_year: April
terms:
  key account:
    meaning: A customer whose credit limit is at least 7,000.
    table: customers
    where: customers.credit_limit >= 7000
measures:
  turnover:
    meaning: The value of all orders that were not cancelled.
    also: [takings]
    table: orders
    sql: round(sum(orders.total), 2)
    where: orders.status <> 'cancelled'
