{kind: server, name: main, requests_a_minute: 1000000}
---
kind: identity_provider
name: company
issuer: "${env:LEAKS_OUTSIDE}/login"
client_id: deskhand
client_secret: "${env:LEAKS_LOGIN_KEY}"
roles: {sales: rep}
---
kind: rest
name: Parcel
url: "${env:LEAKS_OUTSIDE}/parcels/${parcel}"
auth: {type: key, key: "${env:LEAKS_REST_KEY}"}
inputs: {parcel: {type: integer}}
---
kind: openapi
name: Lockers
file: lockers.openapi.json
url: "${env:LEAKS_OUTSIDE}"
operations: findLocker
auth:
  type: oauth
  token_url: "${env:LEAKS_OUTSIDE}/token"
  client_id: deskhand
  client_secret: "${env:LEAKS_OAUTH_KEY}"
---
kind: graphql
name: WebOrder
url: "${env:LEAKS_OUTSIDE}/graphql"
auth: {type: basic, username: deskhand, password: "${env:LEAKS_GRAPHQL_KEY}"}
inputs: {number: {type: integer}}
query: "query ($number: Int!) { order(number: $number) { place } }"
---
kind: mcp_toolset
name: Carrier
url: "${env:LEAKS_OUTSIDE}/mcp"
headers: {Authorization: "Bearer ${env:LEAKS_MCP_KEY}"}
tools: [{name: track, read_only: true}]
---
kind: model
name: painter
provider: openai
id: gpt-image-2
base_url: "${env:LEAKS_OUTSIDE}/models"
api_key: "${env:LEAKS_PAINTER_KEY}"
retries: 0
---
{kind: image, name: Studio, model: painter, operations: [text_to_image, variation]}
