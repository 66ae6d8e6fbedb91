"""The stored records that a detector finds odd today, among those that a caller may see."""

import time
from contextlib import closing
from typing import Any, cast

from deskhand.core.context import Caller
from deskhand.core.values import Json, plain
from deskhand.data.scan import Scan
from deskhand.ml.anomalies.anomaly import Anomaly

MOST_FLAGGED = 1_000
SECONDS_TO_CHECK = 5
_ROWS_AT_ONCE = 2_000


def flagged(anomaly: Anomaly, caller: Caller) -> Json:
    """The oddest first. It reads from the highest key down, until its time is up."""
    scan, until = Scan(caller, anomaly.table), time.monotonic() + SECONDS_TO_CHECK
    key = list(scan.key)
    fields = list(dict.fromkeys([*key, *anomaly.fields_read(caller, scan.view)]))
    found, checked, read_all = list[Json](), 0, True
    with closing(cast(Any, scan.pages(fields, _ROWS_AT_ONCE))) as pages:
        for page in pages:
            if checked and time.monotonic() > until:
                read_all = False
                break
            records = [dict(zip(fields, plain(tuple(row)), strict=True)) for row in page]
            found += _odd_among(records, anomaly, caller)
            checked += len(records)
    found.sort(key=lambda each: -each["score"])
    counts = {"checked": checked, "read_all": read_all, "flagged": len(found)}
    return {"table": anomaly.table, "key": key, **counts, "rows": found[:MOST_FLAGGED]}


def _odd_among(records: list[Json], anomaly: Anomaly, caller: Caller) -> list[Json]:
    verdicts = anomaly.judge(caller, anomaly.scan(caller), records, explain=True)
    return [
        {"record": record, "score": verdict["score"], "reason": verdict["reason"]}
        for record, verdict in zip(records, verdicts, strict=True)
        if verdict["anomaly"]
    ]
