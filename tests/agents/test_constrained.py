"""What the runtime does in a small model's place. The scripts make a small model's mistakes."""

import json

import pytest

from deskhand.testing import ScriptedModel, fail, say
from tests.support.garage import ids_in, set_up_garage
from tests.support.workspaces import failure_of

ONLY_SQL = """
{kind: explore, name: All, source: db}
---
{kind: agent, name: Assistant, tools: [All]}
"""


def pick(action, **given):
    return say(json.dumps({"action": action, "input": given}))


def talk(garage, messages, *turns, user="mia"):
    with ScriptedModel(*turns, decoding="constrained") as model:
        desk, conversation = garage.open(model), None
        for message in [messages] if isinstance(messages, str) else messages:
            result = desk.ask(message, user=user, conversation=conversation)
            conversation = result.conversation
    return result, model


def offered(request):
    return [each["properties"]["action"]["const"] for each in request.reply_schema["anyOf"]]


def test_a_result_is_the_answer_after_one_call_with_a_prefix_that_never_changes(garage):
    saab, volvo = pick("ListRepairs", make="Saab"), pick("ListRepairs", make="Volvo")
    result, model = talk(garage, ["Show Saab repairs", "Show Volvo repairs"], saab, volvo)
    assert ids_in(result) == [11, 13]
    assert result.output["text"] == "2 rows from ListRepairs, with make Volvo."
    first, second = model.requests
    assert first.fixed == len(first.messages) - 1
    assert first.messages[: first.fixed] == second.messages[: second.fixed]
    assert "Which repairs cost 500 or more?" in [each.text for each in first.messages]


@pytest.mark.parametrize(
    ("message", "written", "used"),
    [
        (
            "Show the Volvo repairs",
            {"make": "Volvo", "since": "2019-01-01", "min_price": 500},
            {"make": "Volvo"},
        ),
        ("Show the repairs", {"make": "Skoda"}, {}),
        ("Show the repairs", {"make": "repairs"}, {}),
        ("Show Volvo repairs", {"make": "Volvo, since"}, {"make": "Volvo"}),
        ("Repairs that cost 1,200 or more", {"min_price": 1200}, {"min_price": 1200}),
        (
            "Repairs in February 2024",
            {"since": "2024-01-01", "until": "2024-02-28"},
            {"since": "2024-02-01", "until": "2024-02-29"},
        ),
        ("Repairs before 2024", {"since": "2024-01-01"}, {"until": "2023-12-31"}),
    ],
)
def test_only_stated_values_are_used(garage, message, written, used):
    result, _ = talk(garage, message, pick("ListRepairs", **written))
    assert result.output["calls"] == [{"action": "ListRepairs", "input": used, "status": "done"}]


@pytest.mark.parametrize(
    ("message", "near_miss"),
    [
        ("Show the repairs of owner 2", pick("ListRepairs")),
        ("Show the repairs for Bo Lind", pick("ListRepairs")),
        ("Show the repairs from Oslo", pick("ListRepairs", make="Oslo")),
        ("Show repairs under 400", pick("ListRepairs", min_price=400)),
        ("Show the average price of repairs", pick("ListRepairs")),
        ("Show repairs not on a Saab", pick("ListRepairs", make="Saab")),
        ("Which town has the newest repair?", pick("none")),
    ],
)
def test_a_call_that_would_answer_another_question_gives_way_to_sql(garage, message, near_miss):
    result, _ = talk(garage, message, near_miss, say("SELECT max(id) AS id FROM repairs;"))
    assert [each["action"] for each in result.output["calls"]] == ["Books.query"]
    assert ids_in(result) == [13]


def test_a_required_value_is_asked_for_and_the_answer_completes_the_request(garage, sqlite_db):
    invented = pick("SetTown", owner=2, town="Molde")
    result, _ = talk(garage, "Owner 2 has moved", invented)
    assert (result.waiting["type"], result.receipts) == ("question", [])
    assert "town (The new town)" in result.waiting["text"]
    completed = pick("SetTown", owner=2, town="Alta").expecting("moved, with town It is Alta")
    result, _ = talk(garage, ["Owner 2 has moved", "It is Alta"], invented, completed)
    assert [each["status"] for each in result.output["calls"]] == ["done"]
    assert sqlite_db.rows("SELECT town FROM owners WHERE id = 2") == [("Alta",)]


def test_a_question_cannot_write(garage):
    town = say("SELECT id, town FROM owners WHERE id = 2")
    result, model = talk(garage, "Has owner 2 moved to Alta?", pick("Books.query"), town)
    assert "SetTown" not in offered(model.requests[0])
    assert result.receipts == []


@pytest.mark.parametrize(
    ("message", "turns"),
    [
        ("Change the name of owner 2 to Alta", [pick("SetTown", owner=2, town="Alta")]),
        ("Go and delete Oslo 2", [pick("SetTown", owner=2, town="Oslo")]),
        ("Delete Oslo 2", []),
    ],
)
def test_a_write_that_was_not_asked_for_is_declined(garage, message, turns):
    result, _ = talk(garage, message, *turns)
    assert result.output["text"].startswith("No action of mine")
    assert result.output["calls"] == []


def test_a_plain_function_answers_a_question(office):
    office.write("def add(a: int, b: int) -> int:\n    return a + b", "sums.py").write("""
        {kind: python, name: Add, function: "sums:add"}
        ---
        {kind: agent, name: Assistant, tools: [Add]}
    """)
    result, _ = talk(office, "What is 2 plus 40?", pick("Add", a=2, b=40), user="admin")
    assert result.output["tables"][0]["rows"] == [{"value": 42}]


def test_a_refusal_is_not_tried_again_with_other_values(garage):
    result, _ = talk(garage, "Owner 3 moved to Alta", pick("SetTown", owner=3, town="Alta"))
    assert "nothing was written" in result.output["text"]
    assert [each["status"] for each in result.output["calls"]] == ["failed"]


def test_one_thing_and_then_another(garage):
    message = "Owner 2 moved to Alta, then show the Saab repairs"
    turns = pick("SetTown", owner=2, town="Alta"), pick("ListRepairs", make="Saab")
    result, _ = talk(garage, message, *turns)
    assert [table["action"] for table in result.output["tables"]] == ["SetTown", "ListRepairs"]
    assert len(result.receipts) == 1


def test_a_follow_up_keeps_the_earlier_filters_and_a_new_question_does_not(garage):
    volvo, nothing = pick("ListRepairs", make="Volvo"), pick("ListRepairs")
    result, _ = talk(garage, ["Volvo repairs", "Only those in 2024"], volvo, nothing)
    assert ids_in(result) == [13]
    result, _ = talk(garage, ["Volvo repairs", "Show repairs in 2024"], volvo, volvo)
    assert ids_in(result) == [12, 13]


def test_sql_is_written_with_joins_values_and_dates_worked_out(office, db):
    hint = (
        "Hint: FROM repairs JOIN owners ON repairs.owner_id = owners.id WHERE owners.name = "
        "'Ada Quill' AND repairs.done_on >= '2024-01-01' AND repairs.done_on < '2025-01-01'"
    )
    without_its_join = "SELECT repairs.id FROM repairs WHERE owners.name = 'Ada Quill'"
    turns = pick("Books.query"), say(f"```sql\n{without_its_join}\n```").expecting(hint)
    result, model = talk(set_up_garage(office, db), "repairs for ada quill in 2024?", *turns)
    assert sorted(ids_in(result)) == [11, 12]
    assert "phone" not in model.requests[-1].model_dump_json()


def test_every_worked_query_runs(office, db):
    turns = pick("Books.query"), say("SELECT 1")
    _, model = talk(set_up_garage(office, db), "Which town is largest?", *turns)
    queries = [each.text for each in model.requests[-1].messages if each.role == "assistant"]
    desk = office.open()
    assert len(queries) >= 8
    assert [desk.call("Books.query", {"sql": q}, user="mia").error for q in queries] == [
        None
    ] * len(queries)


def test_hints_tell_nothing_of_hidden_rows(garage):
    turns = pick("Books.query"), say("SELECT 1")
    _, model = talk(garage, "Which owners live in tromsø or oslo?", *turns)
    assert model.requests[-1].messages[-1].text.endswith("WHERE owners.town = 'Oslo'")


def test_a_made_up_key_for_my_rows_is_dropped(garage):
    turns = pick("Books.query"), say("SELECT id FROM owners WHERE owners.id = 1")
    assert ids_in(talk(garage, "Which towns are my owners in?", *turns)[0]) == [1, 2]


def test_a_made_up_key_does_not_show_somebody_elses_rows(garage):
    turns = pick("Books.query"), say("SELECT id FROM repairs WHERE owner_id = 2")
    answer = talk(garage, "Which towns had repairs for Holm?", *turns)[0].output
    assert (answer["declined"], answer["tables"], answer["calls"]) == (True, [], [])


def test_a_directed_step_runs_no_query_with_a_made_up_key(garage):
    directed = "{kind: agent, name: Assistant, reasoning: directed, tools: [Books.query]}"
    garage.write(directed, "own.yaml")
    made_up = say("SELECT id FROM repairs WHERE owner_id = 2")
    answer = talk(garage, "Which towns had repairs for Holm?", made_up)[0].output
    assert (answer["declined"], answer["calls"]) == (True, [])


def test_a_made_up_end_of_a_period_is_dropped(garage):
    closed = "SELECT id FROM repairs WHERE done_on >= '2023-01-01' AND done_on < '2024-01-01'"
    result, _ = talk(
        garage, "Which towns had repairs since 2023?", pick("Books.query"), say(closed)
    )
    assert ids_in(result) == [11, 12, 13]


def test_another_databases_date_functions_are_translated(office, db):
    tests = "YEAR(done_on) = 2024 AND EXTRACT(MONTH FROM done_on) = 3"
    sql = f"SELECT id FROM repairs WHERE {tests} AND strftime('%d', done_on) = '31'"
    result, _ = talk(set_up_garage(office, db), "Which town?", pick("Books.query"), say(sql))
    assert ids_in(result) == [13]


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        ("How many teams does Rovers have?", "clubs.name = 'Rovers'"),
        ("Which clubs run the team Rovers?", "teams.name = 'Rovers'"),
    ],
)
def test_a_name_stored_in_two_tables_is_placed_by_its_wording(office, sqlite_db, question, hint):
    sqlite_db.run("""
        CREATE TABLE clubs (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT, club_id INT REFERENCES clubs);
        INSERT INTO clubs VALUES (1, 'Rovers');
        INSERT INTO teams VALUES (1, 'Rovers', 1);
    """)
    office.connect(sqlite_db, "clubs", "teams").write(ONLY_SQL)
    _, model = talk(office, question, pick("All.query"), say("SELECT 1"), user="admin")
    assert model.requests[-1].messages[-1].text.endswith(hint)


def test_bad_sql_is_written_again_from_its_error(garage):
    again = say("SELECT id FROM owners").expecting("SELECT twon FROM", "Did you mean 'town'?")
    turns = pick("Books.query"), say("SELECT twon FROM owners"), again
    assert ids_in(talk(garage, "Which towns are there?", *turns)[0]) == [1, 2]


def test_the_same_error_twice_is_the_answer(garage):
    phones = say("SELECT phone FROM owners")
    result, _ = talk(garage, "Show the phones of owners", pick("Books.query"), phones, phones)
    assert result.output["text"].startswith("There is no column 'phone' in owners.")
    assert result.output["tables"] == []


def test_the_user_is_told_of_a_name_that_the_answer_ignores(garage):
    turns = pick("Books.query"), say("SELECT id FROM owners")
    result, _ = talk(garage, "Which owners are Swedish?", *turns)
    assert result.output["text"].endswith("This takes no account of: Swedish.")


def test_sql_that_runs_on_is_written_once_more(garage):
    turns = pick("Books.query"), fail("Cut off.", "reply_cut_off"), say("SELECT id FROM owners")
    assert ids_in(talk(garage, "Which towns are there?", *turns)[0]) == [1, 2]


def test_a_reply_that_ignores_the_grammar_says_what_to_do(garage):
    result, _ = talk(garage, "Show the Saab repairs", say("Sure! Here they are."))
    assert "decoding: native" in failure_of(result)[1]


def test_the_assistant_needs_no_model_where_the_words_name_one_agent(garage):
    garage.write(
        "{kind: agent, name: Canteen, description: Lunch and coffee., parents: [Assistant]}",
        "canteen.yaml",
    )
    result, _ = talk(garage, "Show the Saab repairs", pick("ListRepairs", make="Saab"))
    assert ids_in(result) == [12]
    result, model = talk(garage, "I am hungry", pick("Canteen"), say("Soup at noon."))
    assert offered(model.requests[0]) == ["Canteen", "Workshop", "none"]
    assert result.output["text"] == "Soup at noon."


@pytest.mark.parametrize("message", ["Show repairs not on a Saab", "Show Saab repairs under 100"])
def test_without_sql_a_read_that_points_the_other_way_is_declined(garage, message):
    result, _ = talk(garage, message, pick("ListRepairs", make="Saab", min_price=100), user="vic")
    assert result.output["calls"] == []


def test_a_follow_up_on_a_query_stays_a_query(garage):
    first = pick("ListRepairs"), say("SELECT 1")
    second = say("SELECT 13 AS id").expecting("owners.name = 'Bo Lind' AND repairs.done_on >=")
    result, _ = talk(garage, ["Show repairs for bo lind", "only those in 2024"], *first, second)
    assert ids_in(result) == [13]


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        ("Which flights have origin Oslo?", "ON flights.origin_id = ports.id WHERE"),
        ("Which flights have destination Oslo?", "ON flights.destination_id = ports.id WHERE"),
        ("Which ports are there other than Oslo?", "WHERE ports.name <> 'Oslo'"),
        ("Which flights have seats?", "ON seats.day = flights.day AND seats.code = flights.code"),
    ],
)
def test_hints_follow_the_keys_and_the_wording(office, sqlite_db, question, hint):
    sqlite_db.run("""
        CREATE TABLE ports (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE flights (
            day INT, code INT, origin_id INT REFERENCES ports, destination_id INT REFERENCES ports,
            PRIMARY KEY (day, code));
        CREATE TABLE seats (day INT, code INT, FOREIGN KEY (day, code) REFERENCES flights);
        INSERT INTO ports VALUES (1, 'Oslo');
    """)
    office.connect(sqlite_db, "ports", "flights", "seats").write(ONLY_SQL)
    _, model = talk(office, question, pick("All.query"), say("SELECT 1"), user="admin")
    assert hint in model.requests[-1].messages[-1].text


def test_an_only_read_takes_a_question_that_gives_its_input_by_name_and_number(office):
    office.write("""
{kind: json, name: Look, select: $ticket_id, inputs: {ticket_id: {type: integer}}}
---
{kind: agent, name: Assistant, tools: [Look]}
""")
    wanted = {
        "Has ticket 12 been closed?": [{"ticket_id": 12}],
        "Is ticket 12 older than ticket 13?": [],
        "Is room 12 free?": [],
        "Why wasn't ticket 12 closed?": [],
        "Close ticket 12": [],
    }
    desk = office.open(ScriptedModel(*[pick("none")] * len(wanted), decoding="constrained"))
    for message, inputs in wanted.items():
        assert [each["input"] for each in desk.ask(message).output["calls"]] == inputs, message
