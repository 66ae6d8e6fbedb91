import pytest

from tests.data.small_company import PRODUCTS, company, seen_by
from tests.support.workspaces import failure_of, rows_of

DEFINITIONS = """
kind: retrieve
name: Customers
table: customer
inputs:
  country: {required: false}
  not_country: {required: false}
  countries: {type: "string[]", required: false}
  ids: {type: "integer[]", required: false}
  not_ids: {type: "integer[]", required: false}
  least: {type: decimal, required: false}
  email: {required: false}
where:
  - country = :country
  - country <> :not_country
  - country IN :countries
  - id IN (:ids)
  - id NOT IN :not_ids
  - credit >= :least
  - email = :email
show: [id, {name: Firm name}, {field: email, label: Mail}]
order: id
examples:
  - {ask: Customers in Peru, input: {country: Peru}}
  - {ask: Who is a@example.com?, input: {email: a@example.com}}
---
kind: retrieve
name: Largest
table: invoice
inputs: {parts: {type: integer, default: 1}}
where: [parts = :parts OR parts = 4, "total > 0 -- never a credit note"]
show: [id, {total: Amount}]
order: [Amount DESC, id]
limit: 3
---
kind: retrieve
name: Me
table: staff
inputs: {me: {type: integer, from: user.id}}
where: id = :me
---
kind: retrieve
name: Reports
table: staff
inputs: {boss: {type: integer, default_from: user.id}}
where: boss_id = :boss
show: name
---
kind: retrieve
name: Others
table: staff
where: id NOT IN (SELECT id FROM staff WHERE id = :user_id)
show: id
order: id
---
kind: retrieve
name: InvoicesIn
table: invoice
before: Customers
inputs:
  country: {}
  customers: {type: "integer[]", from: before.id}
where: customer_id IN :customers
show: id
order: id
---
{kind: retrieve, name: BestPaid, table: staff, show: name, order: salary DESC, limit: 1}
---
{kind: retrieve, name: WellPaid, table: staff, where: salary > 750}
---
{kind: retrieve, name: Salaries, table: staff, show: salary}
---
{kind: retrieve, name: Payroll, table: payroll}
---
{kind: retrieve, name: Unfinished, table: item, where: "price >"}
---
kind: retrieve
name: Items
table: item
inputs: {name: {required: false}, price: {type: integer, required: false}}
where: [name = :name, price = :price]
show: id
order: id
---
kind: retrieve
name: Often
table: item
inputs: {ids: {type: "integer[]"}}
where: id IN :ids OR -id IN :ids OR price IN :ids OR -price IN :ids
---
{kind: user, name: unassigned, roles: rep}
"""
AWKWARD = ["100%", "%s", "?", ":price", "${price}", "it's", '"a"', "back\\", "' OR '1'='1", ""]


@pytest.fixture(scope="module", params=PRODUCTS)
def site(request):
    with company(request, request.param, DEFINITIONS) as made:
        named = [*AWKWARD, "São Tomé", "U.S.A.", "Twin", "TWIN"]
        rows = [
            f"({100 + n}, '{text.replace(chr(39), 2 * chr(39))}', 0)"
            for n, text in enumerate(named)
        ]
        rows += [f"({n}, 'Part {n}', 1)" for n in range(1000, 1500)]
        made.db.run(f"INSERT INTO item VALUES {', '.join(rows)}")
        yield made


def ids(site, action, given=None, user="rita"):
    return [row["id"] for row in rows_of(site.call(action, given, user))]


def test_a_line_is_dropped_only_when_its_input_is_left_out(site):
    everyone = [3, 6, 9, 12, 15, 18]
    for given, expected in [
        ({}, everyone),
        ({"country": None, "ids": None}, everyone),
        ({"country": "Norway"}, [3, 15, 18]),
        ({"country": "Norway", "ids": [3, 5, 6]}, [3]),
        ({"country": ""}, []),
        ({"least": 0}, [row["id"] for row in seen_by("rita")["customer"] if row["credit"]]),
        ({"least": "50.5"}, []),
        ({"countries": ["Peru", "Chile"]}, [6, 12]),
        ({"countries": []}, []),
        ({"ids": []}, []),
        ({"ids": list(range(3000))}, everyone),
        ({"not_ids": [3, 18]}, [6, 9, 12, 15]),
        ({"not_ids": []}, everyone),
    ]:
        assert ids(site, "Customers", given) == expected, str(given)[:80]


def test_a_statement_binds_a_stated_most_of_values(site):
    message = failure_of(site.call("Often", {"ids": [1] * 8001}))[1]
    assert "may bind 32,000 values" in message


def test_text_is_matched_against_all_stored_values(site):
    for name, expected in [
        ("PART 1499", [1499]),
        (" sao  tome", [110]),
        ("usa", [111]),
        ("Twin", [112]),
        ("twin", [112, 113]),
        ("Part", []),
    ]:
        assert ids(site, "Items", {"name": name}) == expected, name
    assert ids(site, "Customers", {"countries": ["peru", "Chile", "Atlantis"]}) == [6, 12]
    assert ids(site, "Customers", {"not_country": "NORWAY"}) == [6, 12]
    assert ids(site, "Customers", {"not_country": "Atlantis"}) == [3, 6, 12, 15, 18]


def test_matching_sees_only_the_callers_cells(site):
    given = {"email": "secret6@example.com"}
    assert (ids(site, "Customers", given, "admin"), ids(site, "Customers", given, "both")) == (
        [6],
        [],
    )


def test_text_stays_text(site):
    for position, text in enumerate(AWKWARD):
        assert ids(site, "Items", {"name": text, "price": 0}) == [100 + position], text


def test_fields_come_in_order_under_their_labels_without_the_hidden_ones(site):
    (row,) = rows_of(site.call("Customers", {"ids": [3]}))
    assert list(row.items()) == [("id", 3), ("Firm name", "Firm 3"), ("Mail", "c3@example.com")]
    assert rows_of(site.call("Customers", {"ids": [3]}, "rita")) == [
        {"id": 3, "Firm name": "Firm 3"}
    ]


def test_the_limit_applies_after_the_rule_and_the_order(site):
    matching = [row for row in seen_by("rita")["invoice"] if row["parts"] in (1, 4)]
    first = sorted(matching, key=lambda row: (-row["total"], row["id"]))[:3]
    assert site.call("Largest", user="rita").output == {
        "rows": [{"id": row["id"], "Amount": row["total"]} for row in first],
        "truncated": True,
    }


def test_from_is_filled_by_the_runtime_alone(site):
    assert rows_of(site.call("Me", user="rita")) == [{"id": 1, "name": "Rita", "boss_id": None}]
    assert failure_of(site.call("Me", {"me": 2}, "rita"))[0] == "invalid_input"
    assert failure_of(site.call("Me", user="unassigned"))[0] == "missing_value"
    assert site.offered("rita")["Me"]["input"]["properties"] == {}


def test_default_from_may_be_overridden(site):
    assert rows_of(site.call("Reports", user="rita")) == [{"name": "Omar"}]
    assert rows_of(site.call("Reports", {"boss": 2}, "rita")) == [{"name": "Li"}]
    assert failure_of(site.call("Reports", user="unassigned"))[0] == "invalid_input"


def test_a_line_that_needs_a_missing_attribute_matches_nothing(site):
    assert (ids(site, "Others"), ids(site, "Others", user="unassigned")) == ([2, 3], [])


def test_a_filter_may_come_from_an_earlier_action(site):
    expected = [row["id"] for row in seen_by("rita")["invoice"] if row["customer_id"] == 6]
    assert ids(site, "InvoicesIn", {"country": "Peru"}) == expected != []
    assert ids(site, "InvoicesIn", {"country": "Atlantis"}) == []


def test_an_input_on_a_hidden_field_is_not_offered_and_not_usable(site):
    offered = site.offered("rita")["Customers"]
    assert "email" not in str(offered)
    assert [example["ask"] for example in offered["examples"]] == ["Customers in Peru"]
    assert "email" in site.offered("both")["Customers"]["input"]["properties"]
    assert failure_of(site.call("Customers", {"email": "c3@example.com"}, "rita"))[0] == "forbidden"


def test_an_action_that_needs_hidden_data_is_not_offered_and_names_none_of_it(site):
    for_rita, for_admin = site.offered("rita"), site.offered("admin")
    for action in ("BestPaid", "WellPaid", "Salaries", "Payroll"):
        assert (action in for_admin, action in for_rita) == (True, False)
        assert failure_of(site.call(action, user="rita")) == (
            "forbidden",
            f"{action} uses data that the roles of rita do not cover.",
        )


def test_an_action_with_a_mistake_takes_no_other_with_it(site):
    assert {"Unfinished", "Items"} & site.offered("admin").keys() == {"Items"}
    assert "syntax error" in failure_of(site.call("Unfinished"))[1]
    assert len(site.office.problems()) == 1
