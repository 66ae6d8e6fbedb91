"""What Bedrock needs of AWS: credentials, and a way out for its requests."""
