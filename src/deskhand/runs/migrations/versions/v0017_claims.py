"""Which execution of a run may write its journal."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("deskhand_runs", sa.Column("claim", sa.Text))
