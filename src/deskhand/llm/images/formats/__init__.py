"""One module for each wire format. Each has `ask(dialect, http, request)`."""
