"""A seeded part of `python -m benchmarks.leaks`: every kind and route, and every surface."""

import base64
import io
import json
import shutil
from contextlib import nullcontext

import pytest
import xlsxwriter

from benchmarks.leaks.hunt import hunt
from benchmarks.leaks.markers import ROW, ROW_NUMBER, markers_in
from tests.support.databases import SQLiteDatabase
from tests.support.missing import do_without
from tests.support.mongodb import new_mongodb
from tests.support.servers import known_url


def test_no_marker_reaches_a_restricted_user(tmp_path, empty_state):
    """One test, since each process that got a part of it would set everything up again."""
    shutil.copytree(empty_state, tmp_path / "workspace" / ".deskhand")
    with new_mongodb() if known_url("mongodb") else nullcontext() as mongodb:
        found = hunt(tmp_path, SQLiteDatabase(tmp_path / "company.db"), mongodb, seed=1)
    assert found.restricted.finds == []
    assert found.blind_spots == []
    assert found.kinds_unused - {"mongo"} == set(), "Add them to benchmarks/leaks."
    if found.kinds_unused:
        do_without("All but `mongo` passed. For that, run `make mongodb`.")


def workbook_with(value):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, value)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        ROW.upper().encode(),
        "".join(f"\\u{ord(letter):04x}" for letter in ROW).encode(),
        "".join(f"%{ord(letter):02X}" for letter in ROW).encode(),
        "".join(f"&#{ord(letter)};" for letter in ROW).encode(),
        f"\\x{ROW.encode().hex()}".encode(),
        *(b"x" + base64.b64encode(f"{'?' * before}{ROW}!".encode()) for before in range(3)),
        pytest.param(workbook_with(ROW), id="a workbook"),
        pytest.param(base64.b64encode(workbook_with(ROW_NUMBER)), id="a workbook in base64"),
        f"between {ROW_NUMBER + 3:,.2f} and".encode(),
        f"{ROW_NUMBER:.8e}".encode(),
        json.dumps([ROW_NUMBER + 9]).encode(),
        json.dumps(f"amount\n{ROW_NUMBER}").encode(),
    ],
)
def test_the_search_finds_a_marker_in_any_form(content):
    assert len(markers_in(content)) == 1
