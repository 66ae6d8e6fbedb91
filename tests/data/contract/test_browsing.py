"""A record can be found and changed by hand, and of several who save one version, one does."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from deskhand.app import visitor_of
from deskhand.records.browsing.history import history_of
from deskhand.records.browsing.listing import Wanted, page_of
from deskhand.records.browsing.records import Records
from deskhand.runs.paging import Page
from tests.data.contract.products import EVERY
from tests.data.contract.sites import site_fixture

GRANT = {"allow": ["read", "update"], "rows": "id < 6", "hide": "memo", "via": "TableEditor"}
TYPIST = [
    {"kind": "role", "name": "typist", "tables": {"invoice": GRANT}},
    {"kind": "user", "name": "tess", "roles": "typist"},
]

site = site_fixture([each for each in EVERY if each.writes], TYPIST, own_tables={})


def test_a_record_is_found_changed_once_and_remembered(site):
    records = Records(visitor_of(site.desk, "tess"), "invoice")
    backwards = [{"field": "id", "descending": True}]
    page = page_of(records, Wanted(order=backwards, limit=2))
    assert ([row["id"] for row in page["rows"]], page["total"]) == ([5, 4], 5)
    row = page_of(
        records, Wanted(where=[{"field": "id", "test": "equals", "value": "3"}], search="3")
    )
    key = {field: row["rows"][0][field] for field in records.key}
    given = {"table": "invoice", "key": key, "version": records.one(key)["version"]}

    def save(total):
        return site.call("TableEditor.update", given | {"values": {"total": total}}, "tess")

    with ThreadPoolExecutor(4) as threads:
        results = threads.map(save, range(9001, 9005))
    outcomes = Counter(each.error["code"] if each.error else "done" for each in results)
    assert outcomes == {"done": 1, "record_changed": 3}
    [change] = history_of(records, key, Page(5))["items"]
    assert change["fields"][0]["after"] == records.one(key)["values"]["total"]
