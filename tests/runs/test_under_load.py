"""What keeps a busy process, or one with a long history, from holding itself up."""

import asyncio
from contextlib import ExitStack, closing, suppress

import sqlalchemy as sa

from deskhand import app
from deskhand.runs import heartbeat
from deskhand.runs.segments import SegmentRecords
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import workers
from tests.runs.processes import wait_until


def test_a_process_beats_while_its_runs_hold_every_connection(tmp_path, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.01)
    with closing(State(tmp_path)) as state, ExitStack() as stack:
        stack.callback(heartbeat.Heartbeat(state).stop)
        held = [stack.enter_context(state.transaction()) for _ in range(state.engine.pool.size())]
        has_beaten = sa.select(workers.c.seen_at > timestamp())
        wait_until(lambda: held[0].scalar(has_beaten))


def test_the_look_for_orphans_reads_no_finished_segment(tmp_path):
    with closing(State(tmp_path)) as state, state.transaction() as connection:
        (records := SegmentRecords(state)).create_tables()
        for query, index in ((records.owners(), "pending"), (records.given_up(), "failed")):
            spelled = query.compile(connection, compile_kwargs={"literal_binds": True})
            [step] = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {spelled}")
            assert f"idx_workflow_status_{index}" in step.detail


def test_a_users_rights_are_not_read_on_the_loop_that_all_runs_share(notes, monkeypatch):
    principal_named, loops = app.principal_named, []

    def noting_the_loop(*given):
        with suppress(RuntimeError):
            loops.append(asyncio.get_running_loop())
        return principal_named(*given)

    monkeypatch.setattr(app, "principal_named", noting_the_loop)
    assert (notes.open().call("AddTwo", user="ann").status, loops) == ("done", [])
