# yaml-language-server: $schema=deskhand.schema.json

kind: agent
name: Inventory
icon: 📦
description: Items, prices, stock, suppliers and their price list.
suggestions: ["What is running low?"]
parents: [Assistant]
reasoning: single # One action for a message.
tools:
  [ListItems, CheckStock, LowStock, ListSuppliers, ListQuotes, ReceiveStock, InventoryData.query]
---
# Sales reps get the same rows without Cost, which their role hides.
kind: retrieve
name: ListItems
description: Lists items with their prices.
table: items
inputs:
  item: {type: integer, lookup: FindItem, required: false}
  category: {required: false, options: [coffee, tea, dairy, baking, packaging]}
where:
  - id = :item
  - category = :category
show: [name: Item, category: Category, price: Price, cost: Cost]
order: name
examples:
  - {ask: Show the dairy items, input: {category: dairy}}
  - {ask: "What is the price of Rye Flour?", input: {item: Rye Flour}}
---
kind: sql
name: CheckStock
description: Shows how much is in stock.
source: company
inputs:
  item: {type: integer, lookup: FindItem, required: false}
query: |
  SELECT i.name AS Item, s.on_hand AS "On hand", s.reserved AS Reserved,
         s.on_hand - s.reserved AS Available
  FROM stock s JOIN items i ON i.id = s.item_id
  WHERE :item IS NULL OR i.id = :item
  ORDER BY i.name
examples:
  - {ask: "How many Paper Cups do we have?", input: {item: Paper Cups}}
  - {ask: Show the stock, input: {}}
---
kind: sql
name: LowStock
description: Lists the items that are running low.
source: company
query: |
  SELECT i.name AS Item, s.on_hand - s.reserved AS Available, s.reorder_level AS "Reorder level"
  FROM stock s JOIN items i ON i.id = s.item_id
  WHERE s.on_hand - s.reserved < s.reorder_level
  ORDER BY i.name
examples:
  - {ask: "What is running low?", input: {}}
  - {ask: "Which items should we reorder?", input: {}}
---
kind: retrieve
name: ListSuppliers
description: Lists suppliers.
table: suppliers
inputs:
  supplier: {required: false}
  country: {required: false}
where:
  - name = :supplier
  - country = :country
show: [name: Supplier, country: Country, lead_days: Days to deliver, email: Email]
order: name
examples:
  - {ask: "Which suppliers are in Italy?", input: {country: Italy}}
  - {ask: Look up the supplier Polder Dairy, input: {supplier: Polder Dairy}}
---
# A file, queried in place under the roles' rules. Edit it, and the next answer follows.
kind: dataset
name: price_list
description: What our suppliers quote for large orders.
file: price_list.csv
key: Code
---
kind: retrieve
name: ListQuotes
description: Shows the suppliers' price list, with their quotes for large orders.
table: price_list
inputs:
  item: {required: false}
where: Item = :item
order: Code
examples:
  - {ask: Show the price list, input: {}}
  - {ask: "What are we quoted for Cane Sugar?", input: {item: Cane Sugar}}
---
kind: write
name: ReceiveStock
description: Adds a delivery to the stock.
inputs:
  item: {type: integer, lookup: FindItem}
  quantity: {type: integer, min: 1, max: 100000}
table: stock
operation: update
where: item_id = :item
set: {on_hand: "on_hand + :quantity"}
examples:
  - {ask: We received 40 Cup Lids, input: {item: Cup Lids, quantity: 40}}
  - {ask: Add 12 Green Tea to the stock, input: {item: Green Tea, quantity: 12}}
---
kind: explore
name: InventoryData
description: Counts, totals and rankings of items and suppliers, in SQL.
source: company
columns: [items, stock, suppliers, "!*.{email,updated_at,updated_by}"]
examples:
  - ask: Which item is the most expensive?
    input:
      sql: SELECT name, price FROM items ORDER BY price DESC LIMIT 1
  - ask: How many items does each supplier have?
    input:
      sql: >-
        SELECT suppliers.name, count(*) AS items
        FROM items JOIN suppliers ON suppliers.id = items.supplier_id GROUP BY suppliers.name
