"""The one history of the state database's schema."""
