import uuid

import sqlalchemy as sa

from deskhand.runs.migrations.history import VERSIONS
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import pauses, runs, workers
from tests.support.databases import SQLiteDatabase
from tests.support.postgres import require_pgvector


def test_a_state_of_another_release_or_a_damaged_one_is_named_and_kept(doctor, office, monkeypatch):
    state = SQLiteDatabase(office.folder / ".deskhand" / "state.db")
    for version, status, said in [(VERSIONS[0], 0, "back it up"), ("9999", 1, "Upgrade Deskhand")]:
        state.run(f"UPDATE deskhand_version SET version_num = '{version}'")
        assert doctor() == status
        assert said in doctor.about("database")
        assert state.rows("SELECT * FROM deskhand_version") == [(version,)]

    state.file.write_text("Not a database. " * 100)
    assert doctor() == 1
    assert "It is damaged" in doctor.about("database")

    monkeypatch.setenv("DESKHAND_STATE_URL", f"sqlite:///{office.folder}/missing/state.db")
    assert doctor() == 1
    assert "cannot be written to" in doctor.about("database")


def test_runs_that_no_worker_takes_are_counted(doctor, office):
    state, long_ago = State(office.folder), timestamp(-600)
    office.callback(state.close)

    def after_adding(table, **values):
        with state.transaction() as connection:
            connection.execute(table.insert(), values)
        assert doctor() == 0
        return doctor.about("workers")

    run = {"action": "Note", "user_name": "admin", "snapshot": "", "status": "running"}
    assert after_adding(workers, id="dead", seen_at=long_ago).startswith("ok")
    said = after_adding(runs, id="new", started_at=timestamp(), **run)
    assert said.endswith("1. No worker is alive. Start `deskhand worker`.")
    assert after_adding(workers, id="live", seen_at=timestamp(600)).startswith("ok")
    assert "for a worker: 1." in after_adding(runs, id="old", started_at=long_ago, **run)
    after_adding(runs, id="asleep", started_at=long_ago, **run | {"status": "waiting"})
    asked = {"run": "asleep", "asked_at": long_ago}
    assert "for a worker: 1." in after_adding(pauses, path="1", id="1", wake_at=long_ago, **asked)
    assert "for a worker: 2." in after_adding(pauses, path="2", id="2", due_at=long_ago, **asked)


def test_a_postgres_user_is_told_which_rights_it_lacks(doctor, office, postgres_db, monkeypatch):
    require_pgvector(postgres_db)
    office.write("{kind: documents, name: Handbook}")
    user = f"keeper_{uuid.uuid4().hex[:8]}"
    url = sa.make_url(postgres_db.url).set(username=user, password="hunter2")
    monkeypatch.setenv("DESKHAND_STATE_URL", url.render_as_string(hide_password=False))
    postgres_db.run(f"CREATE USER {user} PASSWORD 'hunter2'")
    try:
        assert doctor() == 1
        assert "may not create the state's tables" in doctor.about("database")

        postgres_db.run(f"ALTER DATABASE {postgres_db.name} OWNER TO {user}")
        assert doctor() == 0
        said = doctor.about("pgvector")
        postgres_db.run(said[said.index("CREATE EXTENSION") :])
        assert doctor() == 0
        assert doctor.about("pgvector").startswith("ok")
        assert postgres_db.rows(f"SELECT 1 FROM pg_tables WHERE tableowner = '{user}'") == []
    finally:
        postgres_db.run(f"REASSIGN OWNED BY {user} TO CURRENT_USER; DROP USER {user}")
