"""Turns the SQL that the gate has finished with into a pipeline that means the same."""
