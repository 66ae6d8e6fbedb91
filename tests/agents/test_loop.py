import pytest

from deskhand.testing import ScriptedModel, call, fail, say
from tests.support.garage import ids_in
from tests.support.workspaces import failure_of

PARTS = """
kind: agent
name: Parts
description: Knows about spare parts.
parents: [Assistant]
tools: [CountOwners]
"""


def ask(garage, *turns, user="mia", message="A question"):
    with ScriptedModel(*turns) as model:
        return garage.open(model).ask(message, user=user), model


def test_rows_reach_the_user_from_the_database_and_not_from_the_model(garage):
    result, _ = ask(garage, call("ListRepairs", {"make": "volvo"}), say("Repair 99, for 1 kr."))
    assert result.output == {
        "text": "Repair 99, for 1 kr.",
        "scenario": None,
        "tables": [
            {
                "action": "ListRepairs",
                "input": {"make": "volvo"},
                "rows": [
                    {"id": 11, "make": "Volvo", "price": 120},
                    {"id": 13, "make": "Volvo", "price": 300},
                ],
                "truncated": False,
            }
        ],
        "calls": [{"action": "ListRepairs", "input": {"make": "volvo"}, "status": "done"}],
        "citations": [],
        "receipts": [],
        "outputs": {},
        "artifacts": [],
        "out_of_scope": False,
        "declined": False,
    }
    assert result.usage["model_calls"] == 2


def test_a_claim_to_have_saved_gives_no_receipt(garage, sqlite_db):
    result, _ = ask(garage, say("Done! I saved the new town."))
    assert (result.receipts, result.output["receipts"], result.output["calls"]) == ([], [], [])
    assert sqlite_db.rows("SELECT town FROM owners WHERE id = 1") == [("Bergen",)]


def test_a_committed_write_gives_a_receipt_and_is_not_repeated(garage, sqlite_db):
    move = call("SetTown", {"owner": 1, "town": "Alta"})
    result, _ = ask(garage, move, move, say("Moved.").expecting("done already"))
    assert [(r["table"], r["keys"]) for r in result.output["receipts"]] == [("owners", [{"id": 1}])]
    assert sqlite_db.rows("SELECT count(*) FROM deskhand_ledger") == [(1,)]


def test_the_user_hears_of_a_write_even_where_the_model_then_fails(garage):
    result, _ = ask(garage, call("SetTown", {"owner": 1, "town": "Alta"}), fail("Slow down."))
    assert failure_of(result) == ("model_unavailable", "Slow down.")
    assert [receipt["operation"] for receipt in result.receipts] == ["update"]


@pytest.mark.parametrize("arguments", ["", " ", "null", '""', "{}"])
def test_empty_arguments_are_an_empty_input(garage, arguments):
    result, _ = ask(garage, call("CountOwners", arguments), say("Two."))
    assert result.output["tables"][0]["rows"] == [{"owners": 2}]


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (call("ListRepairs", '{"make": '), "not valid JSON"),
        (call("ListRepairs", "[1]"), "must be a JSON object"),
        (call("ListRepairs", {"mak": "Saab"}), "Did you mean 'make'?"),
        (call("ListRepairs", {"since": "spring"}), "'since' must be a date"),
        (call("ListRepair", offered=False), "Did you mean 'ListRepairs'?"),
        (call("Books.query", {"sql": "SELECT phone FROM owners"}), "no column 'phone'"),
        (call("SetTown", {"owner": 3, "town": "Alta"}), "nothing was written"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(garage, mistake, told):
    second_try = call("ListRepairs", {"make": "Saab"}).expecting(told)
    result, _ = ask(garage, mistake, second_try, say("One."))
    assert ids_in(result) == [12]
    assert [each["status"] for each in result.output["calls"]] == ["failed", "done"]


def test_failed_tries_are_bounded(garage):
    result, _ = ask(garage, *[call("ListRepairs", {"since": "spring"})] * 4)
    code, message = failure_of(result)
    assert code == "too_many_failures"
    assert "'since' must be a date" in message


def test_the_step_limit_stops_a_model_that_goes_on(garage, sqlite_db):
    reads = [call("ListRepairs", {"min_price": price}) for price in range(6)]
    result, _ = ask(garage, *reads, call("SetTown", {"owner": 1, "town": "A"}))
    assert failure_of(result)[0] == "step_limit"
    assert sqlite_db.rows("SELECT town FROM owners WHERE id = 1") == [("Bergen",)]


def test_several_calls_in_one_reply_each_get_their_result(garage):
    both = call("CountOwners") + call("ListRepairs", {"make": "Saab"})
    result, model = ask(garage, both, say("There."))
    assert [table["action"] for table in result.output["tables"]] == ["CountOwners", "ListRepairs"]
    asked, *results = model.requests[-1].messages[-3:]
    assert [each.answers for each in results] == list(asked.calls)


def test_an_agent_is_offered_and_allowed_only_what_its_user_may_call(garage, sqlite_db):
    forbidden = call("SetTown", {"owner": 1, "town": "Alta"}, offered=False)
    result, model = ask(garage, forbidden, say("I cannot."), user="vic")
    assert [tool.name for tool in model.requests[0].tools] == ["ListRepairs"]
    assert result.output["calls"][0]["status"] == "failed"
    assert sqlite_db.rows("SELECT town FROM owners WHERE id = 1") == [("Bergen",)]


def test_the_schema_that_a_model_reads_has_no_hidden_field(garage):
    result, model = ask(garage, call("Books.list_columns"), say("Those.").expecting("mechanic"))
    assert "town" in model.requests[0].model_dump_json()
    assert "phone" not in model.requests[-1].model_dump_json()
    assert result.output["tables"] == []


def test_the_model_gets_an_excerpt_of_a_large_result_and_is_told_so(garage, sqlite_db):
    sqlite_db.run("""
        WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
        INSERT INTO repairs SELECT i, 1, 'Fiat', '2020-01-01', 1 FROM n;
        UPDATE repairs SET make = printf('%.5000000c', 'x') WHERE id = 11;
    """)
    result, model = ask(garage, call("ListRepairs"), say("Many.").expecting("truncated"))
    (table,) = result.output["tables"]
    assert (len(table["rows"]), table["truncated"]) == (10_000, True)
    assert len(model.requests[-1].messages[-1].text) < 5000


def test_a_database_that_is_gone_ends_the_run_with_its_own_message(garage, sqlite_db):
    sqlite_db.file.unlink()
    result, _ = ask(garage)
    assert failure_of(result)[0] == "source_unavailable"


def test_the_assistant_passes_the_users_own_words_to_the_child_it_picks(garage):
    garage.write(PARTS, "parts.yaml")
    lead = call("Parts", {"message": "Something else"})
    count = call("CountOwners").expecting("My own words")
    result, model = ask(garage, lead, count, say("Two."), message="My own words")
    assert [tool.name for tool in model.requests[0].tools] == ["Workshop", "Parts"]
    assert result.output["text"] == "Two."
    assert [each["action"] for each in result.output["calls"]] == ["CountOwners"]


def test_the_assistant_says_when_it_leads_nowhere(garage):
    result, _ = ask(garage, user="nobody")
    assert failure_of(result)[0] == "forbidden"


def test_persona_and_temperature_reach_the_model(garage):
    garage.write("{kind: agent, name: Poet, persona: Speak in verse., temperature: 0.7}", "p.yaml")
    with ScriptedModel(say("Roses.").expecting("Speak in verse.")) as model:
        events = []
        result = garage.open(model).ask("Hello", agent="Poet", on_event=events.append)
    assert (result.output["text"], model.requests[0].temperature) == ("Roses.", 0.7)
    assert [event.data["text"] for event in events if event.type == "text"] == ["Roses."]


def test_check_names_the_mistakes_in_agents(garage):
    garage.write(
        """
        kind: agent
        name: First
        model: standrad
        tools: [ListRepair, Workshop, Books.qurey]
        parents: [Second, SetTown]
        ---
        {kind: agent, name: Second, parents: [First], model: fast@beta}
        """,
        "more.yaml",
    )
    assert garage.problems() == [
        "more.yaml:3: There is no model or alias 'standrad'. Did you mean 'standard'?",
        "more.yaml:4: There is no action 'ListRepair'. Did you mean 'ListRepairs'?",
        "more.yaml:4: Workshop is an agent. Name its caller in its `parents`, or make a tool of it "
        "with `kind: agent_tool`.",
        "more.yaml:4: There is no action 'Books.qurey'. Did you mean 'Books.query'?",
        "more.yaml:5: SetTown is not of the kind `agent`, so it cannot be a parent.",
        "more.yaml:5: The agents that First calls lead back to it: First > Second > First.",
        "more.yaml:7: The agents that Second calls lead back to it: Second > First > Second.",
        "more.yaml:7: There is no channel 'beta'. Choose from: stable, preview.",
    ]


def test_a_write_is_not_repeated_in_another_spelling_or_by_a_sibling(garage, sqlite_db):
    garage.write(PARTS.replace("CountOwners", "SetTown"), "parts.yaml")
    move = call("SetTown", {"owner": 1, "town": "Alta"})
    again = call("SetTown", {"town": "ALTA", "owner": "1"})
    told = say("Done.").expecting("done already")
    result, _ = ask(garage, call("Workshop") + call("Parts"), move, again, told, move, told)
    assert [each["status"] for each in result.output["calls"]] == ["done", "failed", "failed"]
    assert sqlite_db.rows("SELECT count(*) FROM deskhand_ledger") == [(1,)]
