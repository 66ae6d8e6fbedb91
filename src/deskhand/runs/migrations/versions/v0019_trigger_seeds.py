"""What keeps two states from giving one tick the same run id."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("deskhand_triggers", sa.Column("seed", sa.Text))
    seeding = sa.text("UPDATE deskhand_triggers SET seed = :seed")
    op.execute(seeding.bindparams(seed=uuid.uuid4().hex))
