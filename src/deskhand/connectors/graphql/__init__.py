"""The `graphql` kind."""
