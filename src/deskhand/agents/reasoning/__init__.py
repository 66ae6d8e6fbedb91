"""The reasoning modes: strategies that the one loop asks for its next decision."""
