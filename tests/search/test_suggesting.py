import pytest

from tests.support.serving import Served, refusal_of

GREET = """
kind: prompt
name: Greet
inputs:
  guests: {type: "object[]", fields: {who: {type: integer, lookup: Find}}}
  host: {type: integer, lookup: Find, from: user.city}
user: Greet ${guests} for ${host}
---
{kind: user, name: ned}
"""
LOOKUPS = "/api/lookups/action/Greet"


@pytest.fixture
def people(sqlite_directory):
    sqlite_directory.grant("rows: rep = :user_name, hide: alias").office.write(GREET, "greet.yaml")
    return sqlite_directory


def matches(client, text, input="guests.who"):
    return client.get(f"{LOOKUPS}/matches", params={"input": input, "text": text})


def test_typing_finds_only_what_the_user_may_see_and_leaves_no_run(people):
    served = Served(people.define(search="show: [city, alias]").office)
    assert served("rita").get(LOOKUPS).json()["items"] == ["guests.who"]
    found = matches(served("rita"), "Maria").json()["items"]
    assert found[0] == {"key": 4, "label": "Maria Garcia (Lima)"}
    assert {each["key"] for each in found} <= {1, 2, 4}
    for nothing in ("3", "", "9" * 40):
        assert matches(served("rita"), nothing).json()["items"] == []

    assert refusal_of(matches(served("rita"), "Maria", "host")) == (404, "not_found")
    assert refusal_of(matches(served("ned"), "Maria")) == (404, "not_found")
    for wrong in ("a\x00", "a" * 1001):
        assert refusal_of(matches(served("rita"), wrong)) == (422, "invalid_input")
    assert served.desk.runs() == []


def test_a_search_that_needs_approval_suggests_nothing(people):
    served = Served(people.define(search="approval: required").office)
    assert served("rita").get(LOOKUPS).json()["items"] == []
    assert matches(served("rita"), "Maria").json()["items"] == []
