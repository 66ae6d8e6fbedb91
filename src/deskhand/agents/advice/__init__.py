"""What `deskhand check` advises on agents, and on the actions that they use."""
