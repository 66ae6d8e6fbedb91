"""The state as a whole: backup, restore, the move to PostgreSQL, retention and erasure."""
