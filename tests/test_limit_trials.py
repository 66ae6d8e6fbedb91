"""The cheap bombs of `python -m benchmarks.limits`, here without its caps, and what they found."""

import asyncio
import json
import zipfile
from pathlib import Path

import docx
import polars as pl
import pytest

from benchmarks.limits.bench import Bench
from benchmarks.limits.capped import tried
from benchmarks.limits.every import TRIALS
from benchmarks.limits.trials import stated
from benchmarks.limits.untried import UNTRIED
from deskhand import DeskhandError
from deskhand.connectors.selection import output
from deskhand.files.documents import word
from deskhand.files.documents.reader import read_document
from deskhand.files.tables import parquet
from deskhand.files.tables.reader import read_table
from deskhand.llm.hosted.chat_repair import as_stream
from tests.support.workspaces import rows_of

BOMBS = """
    elements_in_elements a_sentry_that_all_use an_understated_size columns_without_names
    merged_cells steps_in_a_row a_wide_fork empty_pages packed_pages
""".split()


def test_each_stated_limit_is_either_tried_or_listed_as_untried():
    assert sorted([*{each.limit for each in TRIALS}, *UNTRIED]) == sorted(stated())


def test_the_tests_that_stand_in_for_trials_exist():
    for file, name in (each.test.split("::") for each in UNTRIED.values() if each.test):
        assert f"def {name}(" in (Path(__file__).parent / file).read_text("utf-8")


@pytest.mark.parametrize("name", BOMBS)
def test_an_input_far_beyond_a_limit_is_refused_with_that_limit(office, name):
    [trial] = [each for each in TRIALS if each.prepare.__name__ == name]
    with Bench(office.folder) as bench:
        assert tried(trial, bench, is_beyond=True).fault is None


@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_a_stream_is_the_same_in_pieces_of_any_size(size):
    events = [{"choices": [{"delta": {"content": text}}]} for text in ("Tea " * 500, "time")]
    body = "".join(f"data: {json.dumps(each)}\n\n" for each in events).encode()

    async def pieces():
        for at in range(0, len(body), size):
            yield body[at : at + size]

    async def repaired():
        return b"".join([each async for each in as_stream(pieces())])

    assert asyncio.run(repaired()) == body


def test_the_columns_that_a_row_lacks_count_towards_its_size(office, monkeypatch):
    desk = office.write("{kind: json, name: Data, data: [{a: 1}, {bb: tea, c: 2}]}").open()
    whole = [{"a": 1, "bb": None, "c": None}, {"a": None, "bb": "tea", "c": 2}]
    size = sum(len(json.dumps(row)) for row in whole)
    for most, kept in ((size, whole), (size - 1, whole[:1])):
        monkeypatch.setattr(output, "MAX_ROWS_CHARACTERS", most)
        assert rows_of(desk.call("Data")) == kept


def test_a_word_files_xml_is_bounded_under_any_name_and_its_pictures_are_not(tmp_path, monkeypatch):
    monkeypatch.setattr(word, "MAX_XML_BYTES", 1_000_000)
    (document := docx.Document()).add_paragraph("Tea")
    document.save(path := tmp_path / "teas.docx")
    with zipfile.ZipFile(path, "a") as container:
        container.writestr("word/media/a.png", b"\x89PNG" + bytes(1_000_000))
    assert read_document(path).text == "Tea"
    with zipfile.ZipFile(path, "a") as container:
        container.writestr("word/media/b.png", ("<a/>" * 125_000).encode("utf-16"))
    with pytest.raises(DeskhandError, match="bytes of XML, and the limit is 1,000,000"):
        read_document(path)


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ("Sencha", pl.String),
        ("Sencha", pl.Categorical),
        ("Sencha", pl.Enum(["Sencha"])),
        (b"Sencha", pl.Binary),
        (["Sen", "cha"], pl.Array(pl.String, 2)),
        ([{"a": "Sen", "b": ["cha"], "c": 1}], None),
    ],
)
def test_a_text_of_a_parquet_file_counts_for_each_cell(tmp_path, monkeypatch, value, stored):
    column = pl.Series("tea", [value] * 10 + [None], dtype=stored)
    column.to_frame().write_parquet(path := tmp_path / "teas.parquet")
    monkeypatch.setattr(parquet, "MAX_TEXT_BYTES_AT_ONCE", 60)
    assert len(list(read_table(path).rows())) >= 10
    monkeypatch.setattr(parquet, "MAX_TEXT_BYTES_AT_ONCE", 59)
    with pytest.raises(DeskhandError, match="over 59 bytes of text in 50,000 rows"):
        list(read_table(path).rows())
