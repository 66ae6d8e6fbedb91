# yaml-language-server: $schema=deskhand.schema.json
# Add a PDF, Word, Markdown, HTML or text file to handbook/, and the next answer can cite it.

kind: agent
name: Policies
icon: 📘
description: The handbook's policies and rules on returns, delivery, credit terms and expenses.
parents: [Assistant]
tools: [Handbook.answer]
---
kind: documents
name: Handbook
description: Answers questions on the company's policies, from its handbook.
folder: handbook
examples:
  - {ask: "What is our returns policy?", input: {question: "What is our returns policy?"}}
  - {ask: "Can I claim for a taxi?", input: {question: "Can I claim for a taxi?"}}
  - {ask: "How late can one order?", input: {question: "How late can one order?"}}
  - {ask: "Who may approve a discount?", input: {question: "Who may approve a discount?"}}
