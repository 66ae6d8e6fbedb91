"""What an agent gives besides its answer: named results, artifacts and charts."""
