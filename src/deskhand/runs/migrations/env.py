"""Alembic's entry point."""

from alembic import context

from deskhand.runs.migrations.history import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
with context.begin_transaction():
    context.run_migrations()
