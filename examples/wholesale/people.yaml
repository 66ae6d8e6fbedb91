# yaml-language-server: $schema=deskhand.schema.json
# Who may do what. Try one question with `--as maya`, then with `--as tom`.
# The rules hold for every action, and for any SQL that a model writes.

kind: role
name: sales
description: Sees their own customers and what hangs on them, and no cost prices.
actions:
  [Sales, ListCustomers, ListOrders, ShowOrder, SalesByMonth, MyTargets, PlaceOrder, SalesData,
   Finance, ListInvoices, ListPayments, ListHolds, FinanceData, AccountReview, AccountSteps,
   Inventory, ListItems, CheckStock, LowStock, InventoryData, Policies, Handbook,
   LatePayment, ContactType, Return, Marketing, Clientele, ReadOrder]
tables:
  customers:
    allow: [read]
    rows: rep = :user_name
  orders:
    allow: [read, create, update]
    rows: &own_customers customer_id IN (SELECT id FROM customers WHERE rep = :user_name)
    via: [PlaceOrder] # No other action may write here, so its rules cannot be skipped.
  order_lines:
    allow: [read, create]
    rows: >-
      order_id IN (SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id
                   WHERE c.rep = :user_name)
    via: [PlaceOrder]
  invoices: {allow: [read], rows: *own_customers}
  payments: {allow: [read], rows: *own_customers}
  holds: {allow: [read], rows: *own_customers}
  receivables: {allow: [read], rows: *own_customers}
  # `TableEditor` lets them also edit it by hand, in the console.
  contacts: {allow: [read, update], writable: [contact_type], via: [ContactType, TableEditor]}
  targets: {allow: [read], rows: rep = :user_name}
  items: {allow: [read], hide: [cost]} # A hidden field cannot be shown, filtered or sorted by.
  stock: {allow: [read, update], writable: [reserved], via: [PlaceOrder]}
---
kind: role
name: finance
description: Sees every account, records payments and releases holds.
actions:
  [Finance, ListInvoices, ListPayments, ListHolds, RecordPayment, ReleaseHold, FinanceData,
   ReadInvoice, InvoiceReader, ListBilledGoods, Return,
   AccountReview, AccountSteps, LatePayment, OddPayment, SummariseContract,
   Sales, ListCustomers, ListOrders, ShowOrder, SalesByMonth, SalesData, Policies, Handbook]
tables:
  customers: {allow: [read]}
  orders: {allow: [read]}
  order_lines: {allow: [read]}
  items: {allow: [read]}
  invoices: {allow: [read, update], writable: [owed], via: [RecordPayment]}
  payments: {allow: [read, create], via: [RecordPayment]}
  holds: {allow: [read, update], writable: [release_date, released_by]}
  receivables: {allow: [read, update], writable: [late_risk], via: [LatePayment]}
  suppliers: {allow: [read]}
  supplier_payments: {allow: [read, update], writable: [is_odd, odd_reason]}
  contracts: {allow: [read, update], writable: [summary]}
  billed_goods: {allow: [read, create, update], via: [ReadInvoice]}
---
kind: role
name: warehouse
description: Looks after the stock, and sees no customers or invoices.
actions:
  [Inventory, ListItems, CheckStock, LowStock, ListSuppliers, ListQuotes, ReceiveStock,
   InventoryData, Policies, Handbook, Restock, Shortfall, Buyer, DraftPurchaseOrder,
   Shipping, TrackParcel]
tables:
  items: {allow: [read]}
  suppliers: {allow: [read]}
  price_list: {allow: [read]}
  stock: {allow: [read, update], writable: [on_hand], via: [ReceiveStock]}
  purchase_orders: {allow: [read, create], via: [DraftPurchaseOrder]}
---
kind: role
name: manager
description: Reads everything, and approves large orders.
actions: ["*"]
tables:
  customers: {allow: [read]}
  targets: {allow: [read]}
  orders: {allow: [read]}
  order_lines: {allow: [read]}
  invoices: {allow: [read]}
  payments: {allow: [read]}
  holds: {allow: [read]}
  suppliers: {allow: [read]}
  price_list: {allow: [read]}
  items: {allow: [read]}
  stock: {allow: [read]}
  contacts: {allow: [read]}
  contracts: {allow: [read]}
  receivables: {allow: [read]}
  supplier_payments: {allow: [read]}
  billed_goods: {allow: [read]}
  purchase_orders: {allow: [read]}
---
kind: user
name: maya
roles: [sales]
---
kind: user
name: tom
roles: [sales]
---
kind: user
name: fiona
roles: [finance]
---
kind: user
name: walt
roles: [warehouse]
---
kind: user
name: morgan
roles: [manager, finance] # Roles add up.
