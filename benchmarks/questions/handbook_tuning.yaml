# Model-labelled questions on the demo's handbook, on which the prompt and the thresholds were tuned.
# `says` must stand in the answer, and `section` end a citation's. Without them, the handbook does
# not hold the answer.
- {ask: "How long does a customer have to send back unopened tea?", says: 14 days, section: Unopened goods}
- {ask: "Can a cafe pay us by cheque?", says: not accept cheques, section: Payment terms}
- {ask: "On which days do we deliver to York?", says: Monday and Thursday, section: Delivery days}
- {ask: "What is the mileage rate?", says: 45p, section: Travel}
- {ask: "Who has to approve a 10% discount?", says: manager, section: Discounts}
- {ask: "What interest do we charge on overdue invoices?"}
- {ask: "Which day do we deliver to Manchester?"}
- {ask: "How much can I claim for a taxi to the airport?"}
