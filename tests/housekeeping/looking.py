"""A state database, seen from outside."""

import sqlalchemy as sa

from tests.runs.test_state import connected


def everything_in(url):
    """The rows of every table as text, DBOS's too."""
    found = {}
    with connected(url) as connection:
        tables = sa.inspect(connection)
        for schema in {None, "dbos"} & {None, *tables.get_schema_names()}:
            for name in tables.get_table_names(schema):
                rows = connection.execute(sa.select("*").select_from(sa.table(name, schema=schema)))
                found[name] = sorted(map(repr, map(tuple, rows)))
    return found


def tables_that_hold(text, url):
    return {name for name, rows in everything_in(url).items() if text in "".join(rows)}
