"""The tables of a state, as a database of any version has them."""

from importlib import import_module

import sqlalchemy as sa

from deskhand.runs.state import metadata

# A table is declared when its module is imported.
_DECLARING = (
    "accounts.tables",
    "agents.chat_threads",
    "agents.conversations",
    "data.change_feed",
    "flows.cases.tables",
    "flows.notifiers.outbox",
    "flows.triggers.tables",
    "llm.usage.tallies",
    "ml.tables",
    "runs.artifacts",
    "runs.feedback",
    "runs.notifications",
    "runs.request_keys",
    "runs.tables",
    "runs.uploads",
    "search.catalog",
    "search.documents.tables",
    "search.vectors.tables",
)


def stored_tables(connection: sa.Connection) -> list[sa.Table]:
    """Each comes after those that it refers to. Business tables may share the database, so only
    declared names count."""
    for module in _DECLARING:
        import_module(f"deskhand.{module}")
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    return found.sorted_tables
