"""What the kinds share that call a web service."""
