"""The one path that every call of an action takes."""
