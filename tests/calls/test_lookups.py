import pytest

from tests.support.visits import Visits, offered
from tests.support.workspaces import failure_of, rows_of


@pytest.mark.parametrize(
    "said", ["Robert Jones", "  robert   JONES ", "rob@example.com", "1", 1], ids=repr
)
def test_one_exact_match_or_a_key_goes_straight_through(visits, said):
    result = visits.office.open().call("Show", {"person": said}, user="rita")
    assert rows_of(result) == [{"id": 1, "name": "Robert Jones"}]


def test_a_misspelling_waits_for_a_choice_and_writes_nothing_until_then(office, db):
    visits = Visits(office, db)
    desk = office.open()
    waiting = desk.call("Book", {"person": "Robrt Jnes"}, user="rita")
    first, *_, last = waiting.waiting["options"]
    assert (waiting.status, waiting.waiting["type"], visits.booked()) == ("waiting", "choice", [])
    assert "Robrt Jnes" in waiting.waiting["text"]
    assert (first["key"], last) == (1, {"key": None, "label": "None of these"})
    assert "Robert Jones" in first["label"]

    done = desk.answer(waiting.run, choose=1, user="rita")
    assert (done.run, done.status, done.waiting) == (waiting.run, "done", None)
    assert visits.booked() == [1]


def test_namesakes_are_offered_alone_and_can_be_told_apart(visits):
    result = visits.office.open().call("Book", {"person": "Maria Garcia"})
    assert offered(result) == [3, 4, None]
    assert "Madrid" in result.waiting["options"][0]["label"]
    assert "Lima" in result.waiting["options"][1]["label"]


def test_a_long_list_of_namesakes_says_that_there_are_more(visits):
    for number in range(100, 125):
        visits.db.run(f"INSERT INTO person (id, name) VALUES ({number}, 'Li Wei')")
    result = visits.office.open().call("Book", {"person": "Li Wei"})
    assert len(offered(result)) == 21
    assert "There are more" in result.waiting["text"]


def test_only_the_callers_own_records_count_and_are_offered(visits):
    desk = visits.office.open()
    assert rows_of(desk.call("Show", {"person": "Maria Garcia"}, user="rita"))[0]["id"] == 4
    assert set(offered(desk.call("Show", {"person": "Maria Blake"}, user="rita"))) <= {
        1,
        2,
        4,
        None,
    }


@pytest.mark.parametrize("number", ["99", "3"], ids=["missing", "hidden"])
def test_a_number_that_is_no_key_is_not_guessed_at(visits, number):
    result = visits.office.open().call("Book", {"person": number}, user="rita")
    assert failure_of(result) == ("no_match", f"No person matches '{number}'.")


@pytest.mark.parametrize("answer", [{"choose": "none"}, {"approve": False}])
def test_none_of_these_ends_the_run_as_rejected(visits, answer):
    desk = visits.office.open()
    result = desk.answer(desk.call("Book", {"person": "Maria Garcia"}).run, **answer)
    assert (result.status, result.error["code"], visits.booked()) == ("rejected", "rejected", [])


def test_each_name_in_a_list_is_settled_before_anything_is_written(visits):
    desk = visits.office.open()
    people = ["Maria Garcia", "Robert Jones", "Qentin Blak", 2]
    result = desk.answer(desk.call("BookAll", {"people": people}).run, choose=4)
    assert (offered(result)[0], visits.booked()) == (5, [])
    assert desk.answer(result.run, choose=5).status == "done"
    assert visits.booked() == [4, 1, 5, 2]


def test_a_choice_holds_for_the_rest_of_its_run_and_no_longer(visits):
    desk = visits.office.open()
    waiting = desk.call("BookInTurn", {"names": ["Maria Garcia", "maria  garcia"]})
    assert desk.answer(waiting.run, choose=3).status == "done"
    assert visits.booked() == [3, 3]
    assert desk.call("Book", {"person": "Maria Garcia"}).status == "waiting"


@pytest.mark.parametrize("key", [1, 2], ids=["settled earlier", "chosen"])
@pytest.mark.parametrize(
    "change",
    ["DELETE FROM person", "UPDATE person SET rep = 'sam'", "UPDATE person SET name = 'Al'"],
)
def test_a_record_that_went_or_changed_during_the_pause_is_not_used(visits, change, key):
    desk = visits.office.open()
    waiting = desk.call("BookAll", {"people": ["Robert Jones", "Terhi Hamalanen"]}, user="rita")
    visits.db.run(f"{change} WHERE id = {key}")
    assert failure_of(desk.answer(waiting.run, choose=2, user="rita"))[0] == "no_match"
    assert visits.booked() == []


def test_a_records_details_may_change_during_the_pause(visits):
    desk = visits.office.open()
    waiting = desk.call("Book", {"person": "Maria Garcia"})
    visits.db.run("UPDATE person SET city = 'Quito'")
    assert desk.answer(waiting.run, choose=4).status == "done"


FROM_THE_USER = """
kind: retrieve
name: Own
table: person
before: ById
inputs: {{person: {{type: integer, lookup: Find, {origin}: user.full}}}}
where: id = :person
show: [id]
---
kind: retrieve
name: ById
table: person
inputs: {{person: {{type: integer}}}}
where: id = :person
---
{{kind: role, name: all, actions: "*", tables: {{person: {{allow: read}}}}}}
---
{{kind: user, name: rob, roles: all, attributes: {{full: Robert Jones}}}}
---
{{kind: user, name: bob, roles: all, attributes: {{full: Bob Jones}}}}
"""


@pytest.mark.parametrize(("origin", "in_doubt"), [("from", "failed"), ("default_from", "waiting")])
def test_a_name_from_the_user_is_looked_up_but_only_a_default_may_be_chosen(
    visits, origin, in_doubt
):
    desk = visits.office.write(FROM_THE_USER.format(origin=origin), "own.yaml").open()
    assert rows_of(desk.call("Own", user="rob")) == [{"id": 1}]
    assert desk.call("Own", user="bob").status == in_doubt


def test_a_wrong_call_is_refused_before_anyone_is_asked(visits):
    result = visits.office.open().call("Book", {"person": "Maria Garcia", "persn": 1})
    assert failure_of(result)[0] == "invalid_input"


def test_a_field_of_a_named_type_is_looked_up(visits):
    types = """
        {kind: type, name: Guest, fields: {who: {type: integer, lookup: Find}}}
        ---
        kind: write
        name: Invite
        inputs: {guests: {type: "Guest[]"}}
        each: "${guests}"
        table: visit
        operation: create
        values: {person: "${item.who}"}
    """
    desk = visits.office.write(types, "types.yaml").open()
    waiting = desk.call("Invite", {"guests": [{"who": "Robert Jones"}, {"who": "Maria Garcia"}]})
    assert desk.answer(waiting.run, choose=3).status == "done"
    assert visits.booked() == [1, 3]


def test_a_key_that_is_text_is_taken_as_it_is_and_a_name_gives_it(office, db):
    db.run("""
        CREATE TABLE shop (code text PRIMARY KEY, name text);
        INSERT INTO shop VALUES ('007', 'Alfa Foods'), ('none', 'Beta Foods'), ('B2', '007'),
            ('A B', 'Gamma'), ('A  B', 'Delta'), ('A B ', 'Omega')
    """)
    definitions = """
        {kind: embedding, name: Shops, table: shop, fields: [name]}
        ---
        {kind: search, name: Find, embedding: Shops}
        ---
        kind: retrieve
        name: Show
        table: shop
        inputs: {shop: {lookup: Find}}
        where: ["code = :shop"]
        show: [code]
    """
    desk = office.connect(db, "shop").write(definitions).open()
    for said in ("007", "Alfa Foods"):
        assert rows_of(desk.call("Show", {"shop": said})) == [{"code": "007"}]
    for said, code in (("A  B", "A  B"), ("A B ", "A B "), (" A B", "A B"), ("Omega", "A B ")):
        assert rows_of(desk.call("Show", {"shop": said})) == [{"code": code}]
    waiting = desk.call("Show", {"shop": "Bta Foods"})
    assert rows_of(desk.answer(waiting.run, choose="none")) == [{"code": "none"}]


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ("lookup: Fnd", "Did you mean 'Find'"),
        ("lookup: Show", "search"),
        ("lookup: Find, type: file, table: visit", "of person, not of visit"),
    ],
)
def test_check_names_a_wrong_lookup(visits, declared, said):
    action = f"{{kind: retrieve, name: Bad, table: person, inputs: {{who: {{{declared}}}}}, "
    visits.office.write(action + "where: ['id = :who']}", "bad.yaml")
    [problem] = visits.office.problems()
    assert said in problem
