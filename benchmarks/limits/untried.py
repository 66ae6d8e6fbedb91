"""The stated limits that no trial crosses: why, and the ordinary test of each that has one."""

from typing import NamedTuple


class Untried(NamedTuple):
    reason: str
    test: str | None = None
    """Under tests/. It may lower the limit, or show only what the limit is a bound on."""


_CLOCK = "a time-out on the clock"
_MONGO = "needs a MongoDB server"
_REAL_MODEL = "needs the embedded chat model"
_SMALL_MODEL = "bounds a hint or a repair for a small model, not an input"
_TRAINING = "needs a training on that many rows"
_DETECTOR = "needs a trained detector"
_SLOW = "takes too long to reach"
_AT_ONCE = "needs that many held open at once"
_PAINTER = "needs an image model behind an MCP client"

UNTRIED = {
    "Seconds between two statements of a write on PostgreSQL": Untried(_CLOCK),
    "Seconds to connect to a database": Untried(_CLOCK),
    "Documents sampled for a collection's fields": Untried(_MONGO),
    "Fields noted in one MongoDB object": Untried(_MONGO),
    "Levels of MongoDB fields noted": Untried(_MONGO),
    "Documents in a graph lookup under rules": Untried(_MONGO),
    "Rows of a table searched for a value that a request names": Untried(_SMALL_MODEL),
    "Values of a field among which a misspelt filter is looked for": Untried(_SMALL_MODEL),
    "Values of a field among which a small model looks for a synonym": Untried(_SMALL_MODEL),
    "Characters of a message that decide its scenario": Untried("needs the embedded encoder"),
    "Tokens in an embedded model's reply": Untried(
        _REAL_MODEL,
        "llm/embedded/test_real_model.py"
        "::test_a_named_file_is_used_and_a_reply_that_is_cut_off_says_so",
    ),
    "Bytes of saved prompt states in the cache": Untried("needs gigabytes on disk"),
    "Rows of usage": Untried(
        _SLOW, "llm/test_usage.py::test_totals_by_user_agent_model_and_period"
    ),
    "Rows that a model learns from": Untried(_TRAINING),
    "Bytes of those rows in memory": Untried(_TRAINING),
    "Rows of those that an evaluation's figures rest on": Untried("needs a trained predictor"),
    "Groups of a detector": Untried(
        _TRAINING,
        "ml/anomalies/test_job.py::test_beyond_the_limit_the_smallest_groups_are_left_to_the_pool",
    ),
    "Values of a category that a detector's model keeps": Untried(_TRAINING),
    "Rows that a detector's evaluation reads": Untried(_DETECTOR),
    "Firings of a trigger in an hour": Untried(
        _SLOW, "flows/triggers/test_rows.py::test_what_cannot_start_is_kept_and_told_of_once"
    ),
    "Deliveries of one webhook that wait to start": Untried(_SLOW),
    "Tokens in the embedded model's asked answer": Untried(_REAL_MODEL),
    "Tokens in the embedded model's records": Untried(_REAL_MODEL),
    "Workflows that a finder's search gives": Untried("needs the embedded encoder"),
    "Events of one case": Untried(_SLOW),
    "Seconds that a call waits in a case's line": Untried(
        _CLOCK, "flows/cases/test_order.py::test_an_event_whose_process_is_killed_keeps_its_place"
    ),
    "Seconds to read or draw a PDF": Untried(_CLOCK),
    "Seconds to connect to a web service": Untried(_CLOCK),
    "Images in one MCP result": Untried(_PAINTER),
    "Bytes in an image sent whole over MCP": Untried(_PAINTER),
    "Runs that a server waits for at once": Untried(_AT_ONCE),
    "Requests in line to be signed in": Untried(
        _AT_ONCE, "server/test_bad_requests.py::test_requests_do_not_pile_up_before_sign_in"
    ),
    "Seconds that a try waits for its builder's approval": Untried(_CLOCK),
    "Models of a detector that the console lists": Untried(_TRAINING),
    "Seconds spent on finding flagged rows": Untried(_CLOCK),
    "Flagged rows that the console lists": Untried(_DETECTOR),
    "Characters in a name from an identity provider": Untried("needs an identity provider"),
    "Seconds for an identity provider's reply": Untried(
        _CLOCK, "server/signin/test_jwts.py::test_an_issuer_that_hangs_costs_only_its_own_people"
    ),
    "Seconds that an MCP session may be idle": Untried(_CLOCK),
    "Seconds for one statement or program that copies a database for an eval": Untried(_CLOCK),
}
