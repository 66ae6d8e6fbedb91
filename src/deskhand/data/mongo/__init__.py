"""MongoDB behind the gate. Only `address` and `collection` can be imported without its driver."""
