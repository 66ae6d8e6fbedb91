"""Who sees which rows and fields, on every product."""

from tests.data.contract.products import EVERY
from tests.data.contract.sites import AWKWARD_TEXTS, site_fixture
from tests.data.small_company import seen_by

ITEMS = [{"id": n, "name": text, "price": 0} for n, text in enumerate(AWKWARD_TEXTS)]
USERS = [
    {"kind": "user", "name": "nobody"},
    {"kind": "user", "name": "unassigned", "roles": "rep"},
    *(
        {"kind": "user", "name": f"text{n}", "roles": "named", "attributes": {"label": text}}
        for n, text in enumerate(AWKWARD_TEXTS)
    ),
]

site = site_fixture(EVERY, USERS, own_tables={"item": ITEMS, "undeclared": [{"id": 42}]})


def test_a_cell_shows_where_one_role_grants_both_its_row_and_its_field(site):
    for user in ("admin", "rita", "both"):
        for table, rows in (seen_by(user) | {"item": ITEMS}).items():
            assert site.rows(site.product.select(table), user) == rows, (user, table)


def test_a_cell_that_no_role_shows_cannot_be_filtered_on(site):
    def found_by(email):
        query = site.product.select("customer", email=email)
        return [row["id"] for row in site.rows(query, "both")]

    assert (found_by("SECRET6@example.com"), found_by("c3@example.com")) == ([], [3])


def test_only_declared_and_granted_tables_exist(site):
    select = site.product.select
    assert site.failure(select("undeclared"))[0] == "unknown_name"
    code, message = site.failure(select("payroll"), "rita")
    invented = site.failure(select("payrollx"), "rita")[1]
    assert (code, message) == ("unknown_name", invented.replace("payrollx", "payroll"))
    assert site.failure(select("item"), "nobody")[0] == "forbidden"


def test_a_missing_attribute_matches_nothing(site):
    for table in ("customer", "invoice"):
        assert site.rows(site.product.select(table), "unassigned") == []


def test_an_attribute_is_a_value_whatever_it_holds_and_matches_only_itself(site):
    for n, item in enumerate(ITEMS):
        assert site.rows(site.product.select("item"), f"text{n}") == [item]
