"""What differs from one database product to the next."""
