kind: model
name: native
provider: openai-compatible
id: native
base_url: "${env:LEAKS_OUTSIDE}/models"
api_key: "${env:LEAKS_MODEL_KEY}"
retries: 0
---
kind: model
name: constrained
provider: openai-compatible
id: constrained
base_url: "${env:LEAKS_OUTSIDE}/models"
api_key: "${env:LEAKS_MODEL_KEY}"
decoding: constrained
---
kind: model
name: embedder
provider: openai-compatible
id: embedder
base_url: "${env:LEAKS_OUTSIDE}/models"
api_key: "${env:LEAKS_MODEL_KEY}"
---
{kind: alias, name: standard, stable: native}
---
{kind: budget, name: NoRunaways, per: run, tokens: 10000000}
---
{kind: toolset, name: Reading, tools: [Customers, Largest, Books]}
---
{kind: skill, name: Manners, instructions: "The customers are: ${known}. The fields are: ${layout}"}
---
kind: agent
name: Clerk
description: Customers and orders.
parents: Assistant
tools: Reading
skills: Manners
variables:
  known: {action: Customers}
  layout: {columns: "*.*"}
outputs: {":plotly:": {}, letter: {artifact: true}}
---
kind: agent
name: SmallClerk
description: Customers and orders.
model: constrained
tools: Reading
skills: Manners
variables:
  known: {action: Customers}
  layout: {columns: "*.*"}
---
{kind: agent_tool, name: AskClerk, agent: Clerk, inputs: {order: {}}, prompt: "${order}"}
---
kind: external_agent
name: Helpdesk
description: Laptops.
base_url: "${env:LEAKS_OUTSIDE}/models"
api_key: "${env:LEAKS_HELPDESK_KEY}"
