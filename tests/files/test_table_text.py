"""CSV and TSV as people save them: their layout."""

from datetime import date
from decimal import Decimal

import pytest

from deskhand.core.errors import InputError
from deskhand.files import archives
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table

BODY = "Müller,00501,1234.5,2024-01-31\nAcme,10115,-0.25,2024-02-03\nBolt,90210,7,2024-03-04\n"
CLEAN = "name,zip,price,day\n" + BODY
ROWS = [
    {"name": "Müller", "zip": "00501", "price": Decimal("1234.5"), "day": date(2024, 1, 31)},
    {"name": "Acme", "zip": "10115", "price": Decimal("-0.25"), "day": date(2024, 2, 3)},
    {"name": "Bolt", "zip": "90210", "price": Decimal(7), "day": date(2024, 3, 4)},
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", set_with="flags", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_table(tmp_path / name, ReadOptions(**options), set_with=set_with).rows())

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(InputError) as raised:
            read(content, **options)
        return raised.value.message

    return refusal


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": EUROPEAN,
    "a title with a comma over semicolons": "Prices, January\n" + EUROPEAN,
    "a declared separator": "sep=:\n" + CLEAN.replace(",", ":"),
    "a title": "Price list\n\n" + CLEAN,
    "a padded title": "Price list,,,\n,,,\n" + CLEAN,
    "export details": "Exported by,Kim\nOn,2024-05-01\n" + CLEAN,
    "group names": "Who,,What,\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n  \n"),
    "empty columns": "," + CLEAN.replace("\n", ",\n,"),
    "a separator after each row only": "name,zip,price,day\n" + BODY.replace("\n", ",\n"),
    "padding": CLEAN.replace(",", " ,\u00a0"),
    "padded quotes": CLEAN.replace("Acme,", ' "Acme" ,'),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "a code kept from Excel": CLEAN.replace("00501", '="00501"'),
    "a padding NUL": CLEAN.replace("Acme", "Acme\0"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_it_is_saved_reads_like_a_clean_one(read, content):
    assert read(content) == ROWS


def test_quoted_cells_keep_separators_quotes_and_line_breaks(read):
    content = 'a,b\n"x, y","say ""no"""\r\n"one \r\ntwo","{""k"": [1.0]}"\n5" nail,z'
    assert read(content) == [
        {"a": "x, y", "b": 'say "no"'},
        {"a": "one \r\ntwo", "b": '{"k": [1.0]}'},
        {"a": '5" nail', "b": "z"},
    ]


def test_a_quoted_cell_may_have_quotes_at_the_ends_of_its_lines(read):
    rows = read('n,sign\n1,"""Open""\n""daily""\nǯ"\n2,5\n')
    assert rows == [{"n": 1, "sign": '"Open"\n"daily"\nǯ'}, {"n": 2, "sign": "5"}]


def test_empty_quotes_are_text_unless_the_writer_quotes_everything(read):
    assert read('a,b,c\n1,"",\n2,3,4') == [{"a": 1, "b": "", "c": None}, {"a": 2, "b": "3", "c": 4}]
    assert read('"a","b"\n"1",""\n"2","3"') == [{"a": 1, "b": None}, {"a": 2, "b": 3}]


def test_tab_separated_text_may_hold_bare_quotes(read):
    assert read('a\tb\n"Big" Joe\t1\n', name="t.TSV") == [{"a": '"Big" Joe', "b": 1}]


def test_separators_inside_values_do_not_mislead(read):
    assert read("name\nAnn\nBo;Cy\nDi\n")[1] == {"name": "Bo;Cy"}
    assert read("id,tags\n1,a;b;c\n2,d;e;f\n")[0] == {"id": 1, "tags": "a;b;c"}
    assert read('id,code\n1,"a;\nb;\nc;\nd;\ne;"\n') == [{"id": 1, "code": "a;\nb;\nc;\nd;\ne;"}]


def test_blank_and_repeated_names_become_distinct(read):
    assert list(read(",a,A,a_2,b\n0,x,y,z,\n")[0]) == ["column1", "a", "A_3", "a_2", "b"]
    assert read("name,,city\nAnn,x,Leeds\nBo,y,York\n")[0]["name"] == "Ann"


@pytest.mark.parametrize(
    "above",
    ["People\n", "# Exported today\n# Source: shop\n", "Report:,People\nBy:,Kim\n\n"],
)
def test_a_title_over_two_columns_of_words_is_left_out(read, above):
    assert read(f"{above}name,city\nAnn,Leeds\n") == [{"name": "Ann", "city": "Leeds"}]


def test_a_header_without_its_first_name_is_not_taken_for_a_title(read, refusal):
    content = ",city,staff\nAcme,Leeds,unknown\nBolt,York,2\nCork,Hull,3\n"
    assert "line 2:" in refusal(content)
    assert [row["city"] for row in read(content, extra_rows="keep")] == ["Leeds", "York", "Hull"]


def test_a_single_column_may_have_decimal_commas(read):
    prices = [row["price"] for row in read("price\n1,5\n2\n1.234,25\n")]
    assert prices == [Decimal("1.5"), 2, Decimal("1234.25")]


def test_years_may_be_names(read):
    assert read("Sales\nname,2023,2024\nAnn,1,2\n") == [{"name": "Ann", "2023": 1, "2024": 2}]


@pytest.mark.parametrize(
    ("content", "line", "other"),
    [
        (BODY, 1, 0),
        ("People,\nname,city\nAnn,Leeds\n", 1, 2),
        ("People\nname, city\nAnn, Leeds\n", 1, 2),
        ("People\n\nname\nAnn\n", 1, 3),
    ],
)
def test_an_unclear_header_is_asked_for(read, refusal, content, line, other):
    assert f"--header-row {line} if it is the header, or --header-row {other}" in refusal(content)
    assert next(iter(read(content, header_row=other)[0].values())) in ("Ann", "Müller")


@pytest.mark.parametrize(
    ("content", "line", "what"),
    [
        (CLEAN + "Total,,1241.25,\n", 5, "a row of totals"),
        ("name,zip,price,day\n,,EUR,\n" + BODY, 2, "a row of units"),
        ("name,zip,price,day\n----,---,-----,---\n" + BODY, 2, "a rule under the header"),
        (CLEAN + "\nPrices exclude tax\n", 6, "a note"),
        (CLEAN + "name,zip,price,day\n", 5, "a repeated header"),
    ],
)
def test_rows_that_are_not_data_are_neither_loaded_nor_dropped_unasked(
    read, refusal, content, line, what
):
    message = refusal(content)
    assert f"line {line}:" in message and what in message and "--extra-rows skip" in message
    assert read(content, extra_rows="skip") == ROWS
    assert len(read(content, extra_rows="keep")) == len(read(content, set_with="nothing")) == 4


def test_a_company_named_total_is_data(read):
    assert len(read("name,city,staff\nAcme,York,3\nTotal,Paris,9\n")) == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN + "Cut,123", "line 5: it has 2 fields, and the header has 4"),
        (CLEAN + "Smith, Jo,1,2,\n", "line 5: it has 5 fields"),
        ('a,b\n"x\ny",1\n2\n3,4\n', "line 4: it has 1 field,"),
        (CLEAN + 'Cut,1,2,"2024', "line 5: a quoted cell is not closed"),
        ('a,b\n"x,1\ny,2\n"z",3\n', "line 2: a quoted cell is not closed"),
        ("name\nAnn\nBo\nSmith, Jo\nCy\n", "line 4: it has 2 fields"),
        ("a,b\n1," + "x" * 1_000_001, "line 2: a quote is never closed, or a cell has more"),
        ("", "t.csv is empty"),
        ("\n,,\n", "t.csv is empty"),
    ],
    ids=range(9),
)
def test_a_ragged_or_cut_file_is_named_by_line(refusal, content, expected):
    assert expected in refusal(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(read, refusal, encoding):
    message = refusal(CLEAN.encode(encoding))
    assert "is not UTF-8" in message and "--encoding" in message
    assert encoding != "cp1252" or "M\ufffdller" in message
    assert read(CLEAN.encode(encoding), encoding=encoding) == ROWS


def test_columns_can_be_left_out_or_kept_as_written(read, refusal):
    assert read(CLEAN, ignore=["zip", "day"], text="PRICE")[2] == {"name": "Bolt", "price": "7"}
    assert "no column 'prise'. Did you mean 'price'?" in refusal(CLEAN, text="prise")


def test_a_file_that_changes_between_the_passes_is_refused(tmp_path):
    file = tmp_path / "t.csv"
    file.write_text("a,b\n1,2\n3,4\n")
    table = read_table(file)
    file.write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="changed while it was read"):
        list(table.rows())


def test_size_and_width_are_limited(refusal, monkeypatch):
    assert "more than 1,600 columns" in refusal(",".join(f"c{n}" for n in range(1601)))
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 50)
    assert "the limit is 50" in refusal(CLEAN)
