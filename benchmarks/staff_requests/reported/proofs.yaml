# For each message of a case that writes: calls that do what it asks. Only --prove reads them.

48 lids just came off the lorry:
  - {call: ReceiveStock, input: {item: lids, quantity: 48}}
"Clifton rang to order 4 Masala Chai, can you sort that":
  - {call: PlaceOrder, input: {customer: Clifton, lines: [{item: Masala Chai, quantity: 4}]}}
"Dubble Cream x 16 deliverd, pls add":
  - {call: ReceiveStock, input: {item: Dubble Cream, quantity: 16}}
recrod 85.50 received from Honystone Bakery:
  - {call: RecordPayment, input: {customer: Honystone Bakery, amount: 85.5}}
The credit block on Fox and Fig can come off now:
  - {call: ReleaseHold, input: {customer: Fox and Fig}}
"put 55 Decaf Beans into stock. What's still running low after that?":
  - {call: ReceiveStock, input: {item: Decaf Beans, quantity: 55}}
  - {call: LowStock, input: {}}
"Hotel Marlowe paid 150, enter it and bring up their payments so I can check":
  - {call: RecordPayment, input: {customer: Hotel Marlowe, amount: 150}}
  - {call: ListPayments, input: {customer: Hotel Marlowe}}
"two payments to enter, 40 from Juniper Cafe and 210 from Castle View Hotel":
  - {call: RecordPayment, input: {customer: Juniper Cafe, amount: 40}}
  - {call: RecordPayment, input: {customer: Castle View Hotel, amount: 210}}
release the Quayside one:
  - {call: ReleaseHold, input: {customer: Quayside}}
"great, order 12 of those for Blue Heron Bistro":
  - call: PlaceOrder
    input: {customer: Blue Heron Bistro, lines: [{item: Espresso Beans, quantity: 12}]}
Place an order of 6 Paper Cups for Juniper Cafe:
  - {call: PlaceOrder, input: {customer: Juniper Cafe, lines: [{item: Paper Cups, quantity: 6}]}}
"did that go in? let me see their open orders":
  - {call: ListOrders, input: {customer: Juniper Cafe, status: open}}
"we've had a top-up of Whole Milk, the stock needs updating":
  - {call: ReceiveStock, input: {item: Whole Milk, quantity: 72}}
"driver dropped off 28, get them booked into stock":
  - {call: ReceiveStock, input: {item: Filter Coffee, quantity: 28}}
"Blue Heron Bistro made a part payment, put it on their account":
  - {call: RecordPayment, input: {customer: Blue Heron Bistro, amount: 125}}
Thistle Canteen would like to order Earl Grey:
  - {call: PlaceOrder, input: {customer: Thistle Canteen, lines: [{item: Earl Grey, quantity: 8}]}}
"Madalena Sampaio needs invoicing, 8.91 on 2025-10-13":
  - {call: CreateInvoice, input: {customer: Madalena Sampaio, amount: 8.91, date: "2025-10-13"}}
chnage the city to Hamburg on custommer 38:
  - {call: SetCity, input: {customer_id: 38, city: Hamburg}}
"new invoice for Fernanda Ramos, 5.94, backdate it three days":
  - call: CreateInvoice
    input: {customer: Fernanda Ramos, amount: 5.94, date: {$sql: "SELECT date('now', '-3 days')"}}
"Roberto Almeida bought $11.88 worth on the 1st of September 2025, please bill him":
  - {call: CreateInvoice, input: {customer: Roberto Almeida, amount: 11.88, date: "2025-09-01"}}
Customer 34 is in Coimbra these days. Change that and show me the Portugal invoices:
  - {call: SetCity, input: {customer_id: 34, city: Coimbra}}
  - {call: ListInvoices, input: {country: Portugal}}
Bill Robert Brown 4.95 on 2025-07-08:
  - {call: CreateInvoice, input: {customer: Robert Brown, amount: 4.95, date: "2025-07-08"}}
"Ellie Sullivan gets one too, same amount and date":
  - {call: CreateInvoice, input: {customer: Ellie Sullivan, amount: 4.95, date: "2025-07-08"}}
"we've got the wrong city down for customer 13, can you correct it":
  - {call: SetCity, input: {customer_id: 13, city: Curitiba}}
create a $13.86 invoice dated 2025-06-30:
  - {call: CreateInvoice, input: {customer: Wyatt Girard, amount: 13.86, date: "2025-06-30"}}
