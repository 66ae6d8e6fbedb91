from datetime import date

import pytest

from deskhand.core.periods import period_in

A_THURSDAY = date(2024, 3, 14)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("sales in 2022", "2022-01-01", "2022-12-31"),
        ("in February 2024", "2024-02-01", "2024-02-29"),
        ("sales in May", "2023-05-01", "2023-05-31"),
        ("on 3rd of March, 2021", "2021-03-03", "2021-03-03"),
        ("on Sept 9 2020?", "2020-09-09", "2020-09-09"),
        ("on 2021-06-30", "2021-06-30", "2021-06-30"),
        ("since June 2023", "2023-06-01", None),
        ("after 2021", "2022-01-01", None),
        ("on or after 2021-05-02", "2021-05-02", None),
        ("before 2021", None, "2020-12-31"),
        ("until March 2021", None, "2021-03-31"),
        ("from 2022 onwards", "2022-01-01", None),
        ("between 2020 and 2021", "2020-01-01", "2021-12-31"),
        ("from January to June 2021", "2021-01-01", "2021-06-30"),
        ("from November to February 2021", "2020-11-01", "2021-02-28"),
        ("in Q3 2022", "2022-07-01", "2022-09-30"),
        ("the second half of 2022", "2022-07-01", "2022-12-31"),
        ("last month", "2024-02-01", "2024-02-29"),
        ("last quarter", "2023-10-01", "2023-12-31"),
        ("this year", "2024-01-01", "2024-12-31"),
        ("last week", "2024-03-04", "2024-03-10"),
        ("in the last 30 days", "2024-02-13", "2024-03-14"),
        ("the next 2 months", "2024-03-14", "2024-05-14"),
        ("older than 2024-01-01", None, "2023-12-31"),
        ("no later than March 2021", None, "2021-03-31"),
        ("by March 2021", None, "2021-03-31"),
        ("not before 2021", "2021-01-01", None),
        ("since the end of 2022", "2023-01-01", None),
        ("before the end of 2022", None, "2022-12-31"),
        ("from March 2021 to now", "2021-03-01", None),
        ("from 1 to 15 March 2021", "2021-03-01", "2021-03-15"),
        ("on 15th March,2021", "2021-03-15", "2021-03-15"),
        ("at 2021-03-05T10:00", "2021-03-05", "2021-03-05"),
        ("year to date", "2024-01-01", "2024-03-14"),
        ("yesterday", "2024-03-13", "2024-03-13"),
        ("the day before yesterday", "2024-03-12", "2024-03-12"),
        ("the last three weeks", "2024-02-22", "2024-03-14"),
        ("the past fortnight", "2024-02-29", "2024-03-14"),
        ("two months ago", "2024-01-01", "2024-01-31"),
        ("since a week ago", "2024-03-07", None),
        ("the month before last", "2024-01-01", "2024-01-31"),
        ("since Monday", "2024-03-11", None),
        ("last Thursday", "2024-03-07", "2024-03-07"),
        ("for feb and march 2020", "2020-02-01", "2020-03-31"),
        ("in June last year", "2023-06-01", "2023-06-30"),
        ("the first week of May 2021", "2021-05-01", "2021-05-07"),
        ("the first quarter", "2024-01-01", "2024-03-31"),
        ("our 2022 figures", "2022-01-01", "2022-12-31"),
        ("2022 rentals for Oslo", "2022-01-01", "2022-12-31"),
        ("rentals 2022", "2022-01-01", "2022-12-31"),
        ("rentals in Oslo, 2022 only", "2022-01-01", "2022-12-31"),
        ("from today until next year", "2024-03-14", "2025-12-31"),
        ("from last month to June 2025", "2024-02-01", "2025-06-30"),
        ("between 3 and 9 May 2021", "2021-05-03", "2021-05-09"),
        ("on 25/12/2021", "2021-12-25", "2021-12-25"),
    ],
)
def test_words_give_their_days(text, first, last):
    period = period_in(text, A_THURSDAY)
    assert (period.first and str(period.first), period.last and str(period.last)) == (first, last)


@pytest.mark.parametrize(
    "text",
    [
        "order 2021",
        "a payment of 2000",
        "repairs for May Chen",
        "a total of $2020",
        "an amount of 2020.50",
        "May I see them?",
        "in 2020 and 2022",
        "on 01/02/2024",
        "the 2000 bolts",
        "2020 bolts have come",
        "Ada owes 2020",
        "a total of more than 2000",
        "on Friday",
        "more than 30 days ago",
        "half a year ago",
        "twenty five days ago",
        "before 738958 days ago",
        "Q3 and Q1 2021",
        "th\u0131s morning",
        "on 31 February 2024",
        "the last 99999999999 years",
    ],
)
def test_what_is_not_plainly_one_period_is_none(text):
    assert period_in(text, A_THURSDAY) is None
