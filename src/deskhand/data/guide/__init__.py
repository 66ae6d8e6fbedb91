"""What a model is told of a schema before it writes SQL, and what a query will give."""
