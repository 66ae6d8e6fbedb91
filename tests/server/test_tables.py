import json

import pytest

from tests.support.serving import refusal_of


def of_record(firm, part, key, user="rita", **more):
    asked = {"table": "customer", "key": key if isinstance(key, str) else json.dumps(key)}
    return firm(user).get(f"/api/tables/{part}", params=asked | more)


def test_what_is_not_ones_own_does_not_exist(firm):
    assert [each["name"] for each in firm("reed").get("/api/tables").json()["items"]] == [
        "customer"
    ]
    for table in ("invoice", "nothing"):
        reply = firm("reed").post("/api/tables/rows", json={"table": table})
        assert refusal_of(reply) == (404, "not_found")
    assert "secret" not in firm("rita").get("/api/tables/layout?table=customer").text
    assert of_record(firm, "record", {"id": 1}).json()["name"] == "Frank Harris"
    assert of_record(firm, "record", {"id": 2}).text == of_record(firm, "record", {"id": 99}).text
    not_granted = {"table": "customer", "action": "Books.query", "input": {"sql": "SELECT 1"}}
    assert firm("reed").post("/api/tables/rows", json=not_granted).status_code == 403


def test_each_table_of_an_answer_has_its_own_link_and_only_for_its_user(firm):
    message = 'Customers {"name": "ada"}\nCustomers {"name": "Frank"}'
    result = firm("rita").post("/api/ask", json={"message": message, "agent": "Clerk"}).json()
    assert len(result["output"]["tables"]) == 2
    for table in result["output"]["tables"]:
        call = {"run": result["run"], "action": table["action"], "input": table["input"]}
        links = firm("rita").post("/api/tables/links", json=call).json()
        asked = {"table": links["table"], "action": table["action"], "input": links["input"]}
        assert firm("rita").post("/api/tables/rows", json=asked).json()["rows"] == table["rows"]
        assert firm("sam").post("/api/tables/links", json=call).status_code == 404


@pytest.mark.parametrize(
    "asked",
    [
        {"where": [{"field": "id", "test": "equals", "value": "one"}]},
        {"where": [{"field": "id", "test": "equals"}]},
        {"where": [{"field": "rep", "test": "contains", "value": "\0"}]},
        {"where": [{"field": "id", "test": "is_null"}] * 51},
        {"search": "\ud800"},
        {"action": "Bill"},
        {"action": "Customers", "input": {"since": "soon"}},
        {"action": "Books.query", "input": {"sql": "SELECT * FROM invoice"}},
        {"action": "Books.query", "input": {"sql": "DELETE FROM customer"}},
        {"offset": 2**70},
    ],
)
def test_a_wrong_query_is_turned_away(firm, asked):
    body, as_json = json.dumps({"table": "customer", **asked}), {"Content-Type": "application/json"}
    assert firm("rita").post("/api/tables/rows", content=body, headers=as_json).status_code == 422


def test_a_wrong_key_or_cursor_is_turned_away(firm):
    for key in ("[1]", {}, {"id": None}, {"id": [1]}, {"id": 2**70}, {"id": 1, "secret": "x"}, "{"):
        for part in ("record", "history"):
            assert refusal_of(of_record(firm, part, key)) == (422, "invalid_input")
    assert of_record(firm, "history", {"id": 1}, cursor="9" * 30).status_code == 422
