"""A copy of a PostgreSQL database, on the same server.

A transaction that is rolled back would hold locks and use up sequences, and a TEMPLATE needs
everyone else to leave the database. So the copy is a dump that is restored.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.data.database import Database
from deskhand.data.scratch.copying import SECONDS_FOR_A_COPY, NoSafeCopy, connected, new_name

# Untrusted by PostgreSQL, but they change nothing outside their database.
_HARMLESS_EXTENSIONS = "vector|postgis.*|pg_stat_statements|pg_buffercache|earthdistance|bloom"
_WAYS_OUT = sa.text(r"""
    SELECT 'the foreign server ' || srvname FROM pg_foreign_server
    UNION ALL
    SELECT 'the extension ' || extname FROM pg_extension
    WHERE extname !~ :harmless AND NOT EXISTS (
        SELECT FROM pg_available_extension_versions WHERE name = extname AND trusted)
    UNION ALL
    SELECT 'the function ' || proname FROM pg_proc p JOIN pg_language l ON l.oid = prolang
    WHERE pronamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
    AND NOT EXISTS (SELECT FROM pg_depend
                    WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype IN ('e', 'i'))
    AND (NOT lanpltrusted OR prosrc ~* '\mcopy\M[^;]*\mto\M|\mlo_export\M|\malter\s+(role|user)\M')
""")
_ABOUT = sa.text("""
    SELECT pg_encoding_to_char(encoding) AS encoding, datcollate, datctype,
           current_setting('search_path') AS search_path,
           CAST(current_setting('server_version_num') AS int) / 10000 AS major,
           current_setting('is_superuser') = 'on' AS is_superuser
    FROM pg_database WHERE datname = current_database()
""")
_CREATE = sa.text("""
    SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING %L LC_COLLATE %L LC_CTYPE %L',
                  CAST(:name AS text), CAST(:encoding AS text), CAST(:datcollate AS text),
                  CAST(:datctype AS text))
""")


@contextmanager
def copy_of_postgres(real: Database, folder: Path) -> Iterator[Json]:
    url, name, dump = real.backend.settings.url, new_name(), folder / new_name()
    copy = url.set(database=name).difference_update_query(["dbname"])
    with real.transaction() as reading:
        harmless = {"harmless": f"^({_HARMLESS_EXTENSIONS})$"}
        if way_out := reading.scalar(_WAYS_OUT, harmless):
            raise NoSafeCopy(f"a copy would have {way_out}, which may reach outside it")
        about = reading.execute(_ABOUT).one()._asdict()
        create = reading.execute(_CREATE, about | {"name": name}).scalar_one()
    with connected(real, url) as server:
        server.exec_driver_sql(create)
    try:
        _prepare(real, copy, about["search_path"])
        options = ["--no-publications", "--no-subscriptions", "--no-tablespaces"]
        _run(
            "pg_dump",
            about["major"],
            url,
            *options,
            "--format=custom",
            "--compress=0",
            f"--file={dump}",
        )
        owners = [] if about["is_superuser"] else ["--no-owner"]
        _run(
            "pg_restore", about["major"], copy, *options, *owners, "--single-transaction", str(dump)
        )
        dump.unlink()
        yield {"url": copy.render_as_string(hide_password=False)}
    finally:
        with connected(real, url) as server:
            server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def _prepare(real: Database, copy: sa.URL, search_path: str) -> None:
    with connected(real, copy) as connection:
        # A pooler may lead every name to one database.
        if connection.scalar(sa.text("SELECT current_database()")) != copy.database:
            raise NoSafeCopy("its url leads to the same database, whichever name it is given")
        connection.exec_driver_sql(f"REVOKE ALL ON DATABASE {copy.database} FROM PUBLIC")
        connection.execute(sa.select(sa.func.set_config("search_path", search_path, False)))
        connection.exec_driver_sql(f"ALTER DATABASE {copy.database} SET search_path FROM CURRENT")


def _run(program: str, major: int, url: sa.URL, *arguments: str) -> None:
    """The password goes in the environment, where other users of the machine cannot read it."""
    password = url.password or url.query.get("password")
    bare = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    settings = url.difference_update_query(["password"]).query
    address = "?".join([bare.render_as_string(), urlencode(settings, doseq=True, quote_via=quote)])
    places = [f"/usr/lib/postgresql/{major}/bin", f"/usr/pgsql-{major}/bin", *os.get_exec_path()]
    advice = f"Put the {program} of PostgreSQL {major} on the PATH"
    if (found := shutil.which(program, path=os.pathsep.join(places))) is None:
        raise NoSafeCopy(f"{program} is not installed. {advice}")
    try:
        ended = subprocess.run(
            [found, "--no-password", f"--dbname={address.removesuffix('?')}", *arguments],
            env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS_FOR_A_COPY,
        )
    except subprocess.TimeoutExpired:
        raise NoSafeCopy(f"{program} took over {SECONDS_FOR_A_COPY:,} seconds") from None
    if ended.returncode:
        cause = ended.stderr.strip().partition("\n")[0]
        is_unsuited = "version" in cause or "configuration parameter" in cause
        raise NoSafeCopy(f"{cause}. {advice}" if is_unsuited else cause)
