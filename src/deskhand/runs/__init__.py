"""Durable runs: the journal, the state database and recovery."""
