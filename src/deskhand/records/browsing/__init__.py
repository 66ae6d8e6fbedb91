"""What the console's Tables pages read and write."""
