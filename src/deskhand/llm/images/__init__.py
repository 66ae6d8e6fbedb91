"""Image models: what each can do, and its wire format."""
