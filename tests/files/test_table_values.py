"""A column's type and convention follow from all of its values."""

import csv
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from deskhand.core.errors import InputError
from deskhand.files.tables.options import ReadOptions
from deskhand.files.tables.reader import read_table


@pytest.fixture
def table_of(tmp_path):
    def table_of(*columns, set_with="flags", **options):
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=";")
            writer.writerow(["id", "v", "w"][: len(columns) + 1])
            writer.writerows([n, *row] for n, row in enumerate(zip(*columns, strict=True)))
        return read_table(tmp_path / "t.csv", ReadOptions(**options), set_with=set_with)

    return table_of


def values(table):
    return [row["v"] for row in table.rows()]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1,234.5|1,234", "1234.5|1234"),
        ("1.234,5|1.234", "1234.5|1234"),
        ("1,234|0,125", "1.234|0.125"),
        ("1.234|1234.567", "1.234|1234.567"),
        ("1\u202f234,5|1 000", "1234.5|1000"),
        ("1\u2019234.50|12'000", "1234.5|12000"),
        ("12,34,567.5|.5", "1234567.5|0.5"),
        ("$1,200.00|-$3|$-4|($5.50)|$ (6)|7", "1200|-3|-4|-5.5|-6|7"),
        ("12,50 €|3,- €|-1 €", "12.5|3|-1"),
        ("CHF 5|CHF 6.5", "5|6.5"),
        ("(1.5)|2.5-|\u22123.5|+4.5|\uff15", "-1.5|-2.5|-3.5|4.5|5"),
        ("1.55E+03|1.55E+01|1e-05", "1550|15.5|0.00001"),
        ("12.5%|7 %", "0.125|0.07"),
        ("10.00|12.00", "10|12"),
        ("1234567890123456789012345678901.89|1", "1234567890123456789012345678901.89|1"),
    ],
)
def test_decimals(table_of, written, meant):
    found = values(table_of(written.split("|")))
    assert found == [Decimal(each) for each in meant.split("|")]
    assert {type(each) for each in found} == {Decimal}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0|-3|12.0", [0, -3, 12]),
        ("1,234|1,234,567", [1234, 1234567]),
        ("1.234|1.234.567", [1234, 1234567]),
        ("250000000|310000000", [250000000, 310000000]),
        ("1|n/a|NA|#DIV/0!|-|", [1, None, None, None, None, None]),
        ("TRUE|false", [True, False]),
        ("01/02/2024|13/02/2024", [date(2024, 2, 1), date(2024, 2, 13)]),
        ("1/2/2024|2/13/2024", [date(2024, 1, 2), date(2024, 2, 13)]),
        ("01.02.24|31.12.99", [date(2024, 2, 1), date(1999, 12, 31)]),
        ("1. 2. 2024|13. 2. 2024", [date(2024, 2, 1), date(2024, 2, 13)]),
        ("13/01/2024 1:05 p.m.", [datetime(2024, 1, 13, 13, 5)]),
        ("2024-01-02 03:04:05.1234567", [datetime(2024, 1, 2, 3, 4, 5, 123456)]),
        ("03/03/2024|2024/1/2", [date(2024, 3, 3), date(2024, 1, 2)]),
        ("5-Jan-24|Friday, January 5th, 2024|5 Jan 2024", [date(2024, 1, 5)] * 3),
        ("1/13/2024 12:05 AM|2024-01-02", [datetime(2024, 1, 13, 0, 5), datetime(2024, 1, 2)]),
        ("2024-01-02T03:04:05.5+01:00", [datetime(2024, 1, 2, 2, 4, 5, 500000, UTC)]),
    ],
)
def test_other_types(table_of, written, meant):
    found = values(table_of(written.split("|")))
    assert found == meant
    assert list(map(type, found)) == list(map(type, meant))


@pytest.mark.parametrize(
    "written",
    [
        "10115|00501",
        "NA|NO|null",
        "NA",
        "4111111111111111111|12",
        "+442079460000|+15551230001",
        "4155550123|2125550188",
        "912 345 678|655 010 203",
        "+44|+1",
        "192.168.100.200|172.116.254.101",
        "1.2.10|2.1.11",
        "12E3|45E1",
        "CAD100|CAD200",
        "$5|€5",
        "5%|5",
        "10²|5",
        "yes|no",
        "2024-02-30|2024-02-01",
        "10:30|11:45",
    ],
)
def test_codes_and_mixtures_are_kept_as_written(table_of, written):
    assert values(table_of(written.split("|"))) == written.split("|")


def test_the_last_of_many_values_counts(table_of):
    many = [str(n) for n in range(1, 40_000)]
    assert values(table_of([*many, "007"]))[0] == "1"
    assert values(table_of(["1.234", *many, "0,5"]))[0] == 1234


@pytest.mark.parametrize(
    ("written", "option", "meanings"),
    [
        ("1.234", "decimal", {"point": Decimal("1.234"), "comma": 1234}),
        ("1,234", "decimal", {"point": 1234, "comma": Decimal("1.234")}),
        ("01/02/2024", "dates", {"day-first": date(2024, 2, 1), "month-first": date(2024, 1, 2)}),
        ("24-01-15", "dates", {"day-first": date(2015, 1, 24), "year-first": date(2024, 1, 15)}),
    ],
)
def test_an_unclear_column_names_what_settles_it(table_of, written, option, meanings):
    with pytest.raises(InputError) as raised:
        table_of(["", written])
    message = raised.value.message
    assert f"line 3: '{written}' in the column v" in message and "--text v" in message
    for said, meant in meanings.items():
        assert f"--{option} {said} for {meant}" in message
        assert values(table_of([written], **{option: said})) == [meant]
    assert values(table_of([written], text="v")) == [written]
    assert values(table_of([written], set_with="nothing")) == [written]


def test_another_column_settles_an_unclear_one(table_of):
    table = table_of(["1.234"], ["0,5"])
    assert values(table) == [1234]
    assert table.notes == ["v is read as the other columns are written, so '1.234' is 1234."]
    assert values(table_of(["01/02/2024"], ["12/31/2024"])) == [date(2024, 1, 2)]


@pytest.mark.parametrize("written", ["24/01/31", "24.01.31"])
def test_a_short_year_comes_first_where_that_is_said(table_of, written):
    assert values(table_of([written], dates="year-first")) == [date(2024, 1, 31)]


def test_values_that_contradict_each_other_or_a_flag_are_named(table_of):
    with pytest.raises(InputError, match=r"line 3: '01/13/2024' .* '13/01/2024' in line 2"):
        table_of(["13/01/2024", "01/13/2024"])
    with pytest.raises(InputError, match=r"line 3: '2,5' .* '1\.5' in line 2"):
        table_of(["1.5", "2,5"])
    with pytest.raises(InputError, match=r"line 3: .* cannot be read with --dates day-first"):
        table_of(["01/02/2024", "12/31/2024"], dates="day-first")


def test_what_was_changed_or_looks_wrong_is_told(table_of):
    assert table_of(["1", "2", "about 3"]).cautions == ["v is text, because line 4 has 'about 3'."]
    assert "dropped its last digits" in table_of(["12", "4,00638E+12"]).cautions[0]
    table = table_of(["£1", "n/a"])
    assert table.notes == [
        "v is empty where it says 'n/a', or the like.",
        "v is in £, which is not stored.",
    ]
    assert table.cautions == []
