"""The fork server's last import. It does once what each of its processes would do again."""

import gc

import sqlalchemy.dialects.postgresql.psycopg  # noqa: F401

from deskhand.core.kinds import kinds
from tests.support import forked  # noqa: F401

kinds()
# A search for garbage writes to each object that it visits, and so copies the server's memory.
gc.freeze()
gc.set_threshold(20_000)
