{kind: embedding, name: CustomerNames, table: customers, fields: [name, remark], model: embedder}
---
kind: search
name: FindCustomer
embedding: CustomerNames
exact: [email, zorvexin_code]
show: [city, margin]
---
{kind: text, name: Hours, text: The shop opens at nine.}
---
kind: documents
name: Papers
folder: papers
embedding_model: embedder
access: {rep: ["*", "!board"]}
---
kind: prompt
name: Label
table: customers
inputs: {id: {type: integer}, name: {}}
outputs: {label: {}}
save: {label: label}
user: "${name} buys ${orders$item}"
---
kind: prompt
name: Describe
table: orders
inputs: {customer_id: {type: integer}}
user: "An order of ${customer_name}"
---
{kind: prompt, name: Appraise, inputs: {customer: {type: integer, lookup: FindCustomer}}, user: "${customer_remark}"}
---
{kind: predictor, name: Late, table: orders, target: outcome, exclude: note, save: {risk: probability}}
---
{kind: anomaly, name: Odd, table: orders, fields: [item, amount, cost], save: {note: reason}}
