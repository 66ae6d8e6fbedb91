"""From a run to a test case, or to an example of an action."""
