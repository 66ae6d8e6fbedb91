"""Picks a result out of JSON, with JMESPath."""
