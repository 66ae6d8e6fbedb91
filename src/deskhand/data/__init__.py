"""Business data: sources, tables, roles, users, and the gate in front of them."""
