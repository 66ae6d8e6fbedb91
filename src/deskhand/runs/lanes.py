"""A worker's two queues. What a person waits for never stands behind a job."""

JOBS, ATTENDED = "deskhand", "deskhand-attended"
JOBS_A_WORKER, ATTENDED_RUNS_A_WORKER = 8, 256
LANES = {JOBS: JOBS_A_WORKER, ATTENDED: ATTENDED_RUNS_A_WORKER}


def is_in_a_chat(run: str, conversation: str | None) -> bool:
    """A background agent's conversation has the id of its run."""
    return conversation not in (None, run)
