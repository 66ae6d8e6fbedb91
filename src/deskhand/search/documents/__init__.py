"""Knowledge bases: fixed texts, and collections of documents."""
