"""One module for each provider. Each imports its own SDK, which takes a second or more."""
