"""One module for each version of the state schema."""
