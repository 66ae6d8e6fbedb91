"""The `audience` kind: customers, what they did, and the segments and journeys made of them."""
