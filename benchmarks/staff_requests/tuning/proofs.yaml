# For each message of a case that writes: calls that do what it asks. Only --prove reads them.

book in 36 chai:
  - {call: ReceiveStock, input: {item: chai, quantity: 36}}
Put through 6 Double Cream for the Crescent please:
  - {call: PlaceOrder, input: {customer: the Crescent, lines: [{item: Double Cream, quantity: 6}]}}
"Raise an invoice for Puja Srivastava, $12.87, dated 2025-11-04":
  - {call: CreateInvoice, input: {customer: Puja Srivastava, amount: 12.87, date: "2025-11-04"}}
"Minster have sent 200, can you log it":
  - {call: RecordPayment, input: {customer: Minster, amount: 200}}
just recieved 24 Pepermint Tea:
  - {call: ReceiveStock, input: {item: Pepermint Tea, quantity: 24}}
Kelvin Cofee House payed 60.25:
  - {call: RecordPayment, input: {customer: Kelvin Cofee House, amount: 60.25}}
custmer 23 has movd to Denver:
  - {call: SetCity, input: {customer_id: 23, city: Denver}}
plese order 4 Bred Flour for Daffodil Diner:
  - {call: PlaceOrder, input: {customer: Daffodil Diner, lines: [{item: Bred Flour, quantity: 4}]}}
bill Kara Nielsen 7.92 with yesterday's date:
  - call: CreateInvoice
    input: {customer: Kara Nielsen, amount: 7.92, date: {$sql: "SELECT date('now', '-1 day')"}}
"Invoice Tim Goyer for $15 on Dec 2nd 2025":
  - {call: CreateInvoice, input: {customer: Tim Goyer, amount: 15, date: "2025-12-02"}}
"charge Mark Taylor 3.96, date it today":
  - call: CreateInvoice
    input: {customer: Mark Taylor, amount: 3.96, date: {$sql: SELECT date('now')}}
"unblock Quayside Grill, they are good to order again":
  - {call: ReleaseHold, input: {customer: Quayside Grill}}
Add 50 Whole Milk and then tell me how many we have:
  - {call: ReceiveStock, input: {item: Whole Milk, quantity: 50}}
  - {call: CheckStock, input: {item: Whole Milk}}
log 100 from Clifton Larder and show their unpaid invoices after:
  - {call: RecordPayment, input: {customer: Clifton Larder, amount: 100}}
  - {call: ListInvoices, input: {customer: Clifton Larder, status: unpaid}}
"delivery just in: 20 Salted Butter and 45 Decaf Beans":
  - {call: ReceiveStock, input: {item: Salted Butter, quantity: 20}}
  - {call: ReceiveStock, input: {item: Decaf Beans, quantity: 45}}
"Bill Phil Hughes $6.93 for 14 May 2025, then list his invoices":
  - {call: CreateInvoice, input: {customer: Phil Hughes, amount: 6.93, date: "2025-05-14"}}
  - {call: CustomerInvoices, input: {customer: 53}}
take Fox and Fig off stop and then show who is still on hold:
  - {call: ReleaseHold, input: {customer: Fox and Fig}}
  - {call: ListHolds, input: {}}
"Order 3 Filter Coffee for Saffron Kitchen, then show their open orders":
  - call: PlaceOrder
    input: {customer: Saffron Kitchen, lines: [{item: Filter Coffee, quantity: 3}]}
  - {call: ListOrders, input: {customer: Saffron Kitchen, status: open}}
"ok add 15 more, they just turned up":
  - {call: ReceiveStock, input: {item: Napkins, quantity: 15}}
"they want 7 Green Tea, put that through":
  - call: PlaceOrder
    input: {customer: Castle View Hotel, lines: [{item: Green Tea, quantity: 7}]}
"10 Bread Flour arrived, add them":
  - {call: ReceiveStock, input: {item: Bread Flour, quantity: 10}}
"thanks, so how many does that make":
  - {call: CheckStock, input: {item: Bread Flour}}
actually make it Phoenix:
  - {call: SetCity, input: {customer_id: 27, city: Phoenix}}
Set the city for customer 27 to Tempe:
  - {call: SetCity, input: {customer_id: 27, city: Tempe}}
"they paid 50 this morning, record it":
  - {call: RecordPayment, input: {customer: Canal Street Bakery, amount: 50}}
"the Cane Sugar delivery is here, can you book it in":
  - {call: ReceiveStock, input: {item: Cane Sugar, quantity: 35}}
add 18 to stock:
  - {call: ReceiveStock, input: {item: Vanilla Syrup, quantity: 18}}
Need to record a payment from Thistle Canteen:
  - {call: RecordPayment, input: {customer: Thistle Canteen, amount: 140}}
"new order: 9 Filter Coffee":
  - call: PlaceOrder
    input: {customer: Northlight Coffee, lines: [{item: Filter Coffee, quantity: 9}]}
"customer 29 has a new city, please update":
  - {call: SetCity, input: {customer_id: 29, city: Halifax}}
"invoice Aaron Mitchell, date 2025-08-19":
  - {call: CreateInvoice, input: {customer: Aaron Mitchell, amount: 9.9, date: "2025-08-19"}}
can you lift a hold for me:
  - {call: ReleaseHold, input: {customer: Quayside Grill}}
some Paper Cups came in:
  - {call: ReceiveStock, input: {item: Paper Cups, quantity: 64}}
got a cheque for 80 to record:
  - {call: RecordPayment, input: {customer: Daffodil Diner, amount: 80}}
"one of my customers moved to Leuven, update it":
  - {call: SetCity, input: {customer_id: 8, city: Leuven}}
