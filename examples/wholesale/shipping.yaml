# yaml-language-server: $schema=deskhand.schema.json
# The carrier's REST service. Start its stand-in with: python carrier_service.py

kind: agent
name: Shipping
icon: 🚚
description: Tracks parcels with the carrier.
suggestions: ["Where is parcel 4471?"]
parents: [Assistant]
reasoning: single
tools: [TrackParcel]
---
kind: rest
name: TrackParcel
description: Tracks a parcel by its number, and shows where it is.
url: ${env:CARRIER_URL:-http://127.0.0.1:8765}/parcels/${parcel}
inputs:
  parcel: {type: integer, min: 1}
select: "scans[].{Day: day, Place: place, Status: status}"
examples:
  - {ask: "Where is parcel 4470?", input: {parcel: 4470}}
  - {ask: Track parcel 4472, input: {parcel: 4472}}
