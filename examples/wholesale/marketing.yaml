# yaml-language-server: $schema=deskhand.schema.json
# Segments of customers. Each is counted when someone asks, among the customers they may see.

kind: agent
name: Marketing
icon: 🎯
description: Segments, journeys and the audience.
suggestions: ["Which segments are there?", "How big is the Big Spenders segment?"]
parents: [Assistant]
# `tools: [Clientele]` would give it all ten actions. Open questions on every customer are Sales's.
tools:
  [Clientele.get_segment, Clientele.get_journey, Clientele.list_folder, Clientele.get_segment_sql,
   Clientele.query_segment]
examples:
  - ask: "What is the size of the Yorkshire segment?"
---
kind: audience
name: Clientele
description: The cafes and hotels that buy from us.
table: customers
attributes: [name, city, rep, credit_limit]
behaviours:
  orders: {customer: customer_id, time: order_date, fields: [id, status, total]}
  invoices: {customer: customer_id, time: invoice_date, fields: [due_date, amount, owed]}
  holds: {customer: customer_id, time: start_date, fields: [release_date]}
folders:
  - name: Loyalty
    description: Who buys, and how often.
    segments:
      - name: Big Spenders
        also: [VIPs]
        description: Spent 3,000 or more in three months.
        rules:
          behaviour: orders
          within: 90 days
          where: {field: status, is_not: cancelled}
          sum: total
          at_least: 3000
      - name: Gone Quiet
        description: Ordered before, but not in two weeks.
        rules:
          - behaviour: orders
          - not: {behaviour: orders, within: 2 weeks}
    journeys:
      - name: Growth
        description: From a first order to a large account.
        stages:
          - name: Occasional
          - name: Regular
            rules: {behaviour: orders, within: 90 days, at_least: 5}
          - name: Key account
            rules: {segment: Big Spenders}
  - name: Campaigns
    description: Who gets which offer.
    segments:
      - name: Yorkshire
        rules: {attribute: city, is: [Leeds, York]}
      - name: Spring Offer
        description: Good accounts that may order.
        rules:
          - or: [{segment: Big Spenders}, {attribute: credit_limit, at_least: 8000}]
          - not: {behaviour: holds, where: {field: release_date, is_empty: true}}
      - name: Winter Offer
        description: Quiet accounts that owe nothing.
        rules:
          - segment: Gone Quiet
          - {behaviour: invoices, sum: owed, is: 0}
