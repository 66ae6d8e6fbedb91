"""Inputs on which a parser can crash, misread, or take far more than linear time."""

import zipfile
from datetime import date
from decimal import Decimal

import docx
import pytest
import xlsxwriter

from deskhand import DeskhandError
from deskhand.agents.request import Request
from deskhand.connectors.http.filling import filled_url
from deskhand.connectors.selection.expression import names_in
from deskhand.core.conversion import convert_all
from deskhand.core.durations import in_words, seconds_in
from deskhand.core.figures import figures_in
from deskhand.core.fiscal import FiscalYear
from deskhand.core.scope import Scope
from deskhand.core.types import Input
from deskhand.data.column_patterns import parse_patterns
from deskhand.files.documents import blocks
from deskhand.files.documents.reader import read_document
from deskhand.files.tables import xlsx_cells
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table
from deskhand.flows.cmmn.duties import timer_for
from deskhand.flows.diagrams.expressions import as_sql
from deskhand.prompts.placeholders import meaning_of, part_of

TODAY = date(2031, 5, 31)
ZEROS = "0" * 5_000


def refusal(read, *given, **more):
    with pytest.raises(DeskhandError) as raised:
        read(*given, **more)
    return raised.value.message


def test_a_length_of_time_keeps_its_digits_and_its_end():
    assert in_words(1_234_567) == "1234567 seconds"
    with pytest.raises(ValueError, match="takes a length of time"):
        seconds_in(f"1h{' ' * 200}or so")


def test_a_part_of_a_figure_is_not_taken_for_the_whole():
    assert figures_in("1500units, 12.75litres and 330ml") == {Decimal(330)}


def test_digits_that_python_will_not_read_are_no_count():
    assert Request(f"the last {ZEROS}1 days", TODAY).period_figures == set()
    assert "is no cycle" in refusal(timer_for(f"R{ZEROS}1/P1D").check)


def test_a_time_at_the_end_of_the_calendar(office):
    office.write("{kind: workflow, name: W, inputs: {at: {}}, steps: {id: a, wait_until: '${at}'}}")
    error = office.open().call("W", {"at": "9999-12-31T23:00-01:00"}).error
    assert (error["code"], "must lie between" in error["message"]) == ("invalid_input", True)


def test_a_dotless_i_is_no_i():
    spelt_out = FiscalYear(starts=4).spelt_out("the f\u0131rst quarter of FY26", TODAY)
    assert spelt_out == "the f\u0131rst quarter of FY26"


def test_a_quote_that_is_never_closed_holds_no_name():
    assert names_in("$a || '" + "\\" * 200 + " $b") == ["a"]


def test_many_separators_and_choices():
    assert parse_patterns("," * 1_000_000 + "item").picks("item", "id")
    assert "1,000,000 characters" in refusal(parse_patterns, "{a,b}" * 20_000)
    assert filled_url(
        "https://a.example/?" + "&" * 20_000 + "b=${b&?}", Scope({"b&?": 1})
    ).endswith("/?b=1")


def test_a_placeholder_of_any_length():
    assert "names no input" in refusal(meaning_of, f"a{' ' * 500_000}b", {}, has_table=True)
    assert part_of({"a": 1}, ("a",) * 5_000) is None


def test_only_the_first_unknown_inputs_are_named():
    given = dict.fromkeys(map(str, range(200_000)))
    assert refusal(convert_all, {"name": Input()}, given).count("There is no input") == 10


def test_a_long_row_of_tests_is_not_nested():
    assert as_sql(" || ".join(["a"] * 300)) == f"({' OR '.join([':a'] * 300)})"


def test_an_anchor_may_be_used_again(office, recwarn):
    assert office.write("{kind: text, name: &a A, text: &a B, description: *a}").problems() == []
    assert [each for each in recwarn if "anchor" in str(each.message)] == []


def test_markdown_with_a_long_reference_and_a_tag_that_never_ends(tmp_path):
    path = tmp_path / "a.md"
    path.write_text(f"{'[a] ' * 2_000}\n\n[a]: /{'x' * 20_000}\n\n<div>\n<{'b' * 200_000}")
    assert read_document(path).text.split()[:2_000] == ["a"] * 2_000


def test_merged_cells_and_labels_count_before_they_are_written_out(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_CHARACTERS", 1_000)
    (tmp_path / "a.md").write_text(f"| {'x' * 200} |\n|---|\n" + "| 1 |\n" * 6)
    table = (document := docx.Document()).add_table(2, 6)
    table.cell(0, 0).merge(table.cell(0, 5)).text = "x" * 200
    document.save(tmp_path / "a.docx")
    for name in ("a.md", "a.docx"):
        assert "more than 1,000 characters" in refusal(read_document, tmp_path / name)


def test_a_text_of_a_workbook_counts_for_each_cell(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["name", *["x" * 1_000] * 10])
    monkeypatch.setattr(xlsx_cells, "MAX_UNPACKED_BYTES", 10_004)
    assert read_table(path).row_count == 10
    monkeypatch.setattr(xlsx_cells, "MAX_UNPACKED_BYTES", 10_003)
    assert "over 10,003 bytes" in refusal(read_table, path)


def test_a_container_whose_packing_has_no_bound_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w", zipfile.ZIP_BZIP2) as container:
        container.writestr("word/document.xml", " ")
    assert "packed in a way that cannot be read" in refusal(read_document, path)


def test_columns_without_a_header_count_too(tmp_path):
    (path := tmp_path / "a.csv").write_text("1," * 1_600 + "1")
    assert "more than 1,600 columns" in refusal(read_table, path, ReadOptions(header_row=0))
