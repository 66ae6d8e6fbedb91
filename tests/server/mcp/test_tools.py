"""What a client is offered, and what its calls give."""

import json
import re

import jsonschema
import pytest
from mcp import StdioServerParameters

from tests.server.mcp.clients import HANDSHAKE, MODERN, Connection, Person, error_of
from tests.support.serving import refusal_of
from tests.support.workspaces import COMMAND

RUN_TOOLS = {"deskhand_waiting", "deskhand_result", "deskhand_answer", "deskhand_cancel"}


def test_the_tools_are_the_users_actions_with_their_schemas_and_hints(reception, era):
    with reception.connect("rita", era) as rita:
        tools = rita.tools()
    offered = {tool.title: tool.input_schema for n, tool in tools.items() if n not in RUN_TOOLS}
    listed = {each["name"]: each["input"] for each in reception.desk.actions(user="rita")}
    assert {n: [*each["properties"]] for n, each in offered.items()} == {
        n: [*each["properties"]] for n, each in listed.items()
    }
    assert all(offered[name] == listed[name] for name in ("People", "Reception", "Book"))
    assert {"Rows_create_visit", *RUN_TOOLS} <= tools.keys()
    assert tools.keys().isdisjoint({"Salaries", "Rows_delete_visit"})
    assert 'Who is in Leeds? -> {"city": "Leeds"}' in tools["People"].description


def test_strict_clients_accept_every_tool_and_each_name_leads_to_its_action(reception):
    with reception.connect("admin", MODERN) as admin:
        tools = admin.tools()
        by_title = {tool.title: name for name, tool in tools.items()}
        for title, number in (("Größe", 2), ("deskhand_result", 3)):
            assert admin(by_title[title])["output"]["rows"] == [{"n": number}]
    for name, tool in tools.items():
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    hints = {
        n: (t.annotations.read_only_hint, t.annotations.destructive_hint) for n, t in tools.items()
    }
    assert hints["People"] == hints["Rows_get_visit"] == hints["deskhand_result"] == (True, False)
    assert hints["Book"] == hints["Rows_create_visit"] == (False, False)
    assert hints["Rows_update_visit"] == hints["Rows_delete_visit"] == (False, True)


def test_a_call_runs_as_the_user_and_gives_the_result_twice_over(reception, era):
    with reception.connect("rita", era) as rita:
        reply, booked = rita.reply("People", {"city": "lima"}), rita("Rows_create_visit", person=4)
        assert rita("People", city="Madrid")["output"]["rows"] == []
    result = reply.structured_content
    assert not reply.is_error and json.loads(reply.content[0].text) == result
    assert result["output"]["rows"] == [{"id": 4, "name": "Maria Garcia"}]
    assert result == reception.desk.result(result["run"], user="rita").to_json()
    assert (booked["receipts"][0]["table"], reception.booked()) == ("visit", [4])


def test_a_wrong_call_is_a_tool_error_with_its_code_and_starts_no_run(reception, era):
    nested = json.loads("[" * 70 + "]" * 70)
    with reception.connect("rita", era) as rita:
        wrong = [rita.reply("Book", {"person": each}) for each in ("many", nested)]
        failed = rita.reply("Rows_get_visit", {"id": 9})
    for reply in wrong:
        assert reply.is_error and "invalid_input" in reply.content[0].text
        assert reply.structured_content["run"] is None
    assert "'person' must be a whole number" in wrong[0].content[0].text
    assert failed.is_error and error_of(failed.structured_content) == "no_match"


@pytest.mark.parametrize("forbidden", ["Salaries", "Rows_delete_visit"])
def test_a_forbidden_tool_looks_like_one_that_does_not_exist(reception, forbidden):
    with reception.connect("rita", MODERN) as rita:
        refused, absent = rita(forbidden), rita(f"{forbidden}x")
    assert error_of(refused) == "unknown_action"
    assert json.dumps(absent).replace(f"{forbidden}x", forbidden, 1) == json.dumps(refused)


def test_a_toolset_offers_only_its_own_tools_and_runs(reception, era):
    elsewhere = reception.desk.call("BookWithCare", {"person": 1}, user="rita").run
    with reception.connect("rita", era, path="/mcp/Front") as rita:
        tools = rita.tools()
        assert tools.keys() - RUN_TOOLS == {"Directory", "Rows_list_visit"}
        assert tools["Directory"].description.startswith("Who is where.")
        assert rita("deskhand_result", run=rita("Directory")["run"])["status"] == "done"
        assert error_of(rita("Book", person=1)) == "unknown_action"
        assert rita("deskhand_waiting") == {"runs": []}
        for tool in ("deskhand_result", "deskhand_cancel"):
            assert error_of(rita(tool, run=elsewhere)) == "unknown_run"
    with reception.connect("rita", era, path="/mcp/Rows") as rita:
        assert rita.tools().keys() - RUN_TOOLS == {
            f"Rows_{v}_visit" for v in ("list", "get", "create")
        }


def test_a_toolset_that_the_user_lacks_is_not_found_and_nobody_gets_nothing(reception):
    for name in ("Payroll", "Nothing"):
        reply = reception.served("rita").post(f"/mcp/{name}", json={})
        assert refusal_of(reply) == (404, "unknown_action")
        assert reply.json()["error"]["message"] == f"There is no toolset '{name}'."
    for path in ("/mcp", "/mcp/Front"):
        assert refusal_of(reception.served(None).post(path, json={})) == (401, "unauthenticated")
        foreign = reception.served("rita").post(path, json={}, headers={"origin": "null"})
        assert refusal_of(foreign) == (403, "cross_site")
    paths = reception.served().get("/openapi.json").json()["paths"]
    assert [path for path in paths if path.startswith("/mcp")] == []


def test_an_open_client_gets_new_definitions_and_loses_withdrawn_rights(reception, era):
    more = """
        {{kind: sql, name: Extra, source: db, query: SELECT 7 AS n}}
        ---
        {{kind: role, name: extra, actions: [{}]}}
        ---
        {{kind: user, name: eve, roles: extra}}
    """
    reception.office.write(more.format(""), "more.yaml")
    with reception.connect("eve", era) as eve:
        assert "Extra" not in eve.tools()
        reception.office.write(more.format("Extra"), "more.yaml")
        assert "Extra" in eve.tools() and eve("Extra")["output"]["rows"] == [{"n": 7}]
        reception.office.write(more.format(""), "more.yaml")
        assert error_of(eve("Extra")) == "unknown_action"


def test_a_database_that_is_away_costs_only_its_own_tools(reception):
    more = """
        {kind: source, name: gone, url: "sqlite:///gone.db"}
        ---
        {kind: table, name: lost, source: gone}
        ---
        {kind: retrieve, name: Lost, table: lost}
        ---
        {kind: table_toolset, name: Gone, tables: lost}
    """
    reception.office.write(more, "more.yaml")
    with reception.connect("admin", MODERN) as admin:
        assert {"People", "Lost", "Gone_list_lost"} & admin.tools().keys() == {"People"}
        assert error_of(admin("Lost")) == error_of(admin("Gone_list_lost")) == "source_unavailable"


def test_a_call_with_the_same_key_writes_once(reception, era):
    meta = {"deskhand/idempotency_key": f"visit {era}"}
    with reception.connect("rita", era) as rita:
        first, again, other = (
            rita.reply("Book", {"person": person}, meta=meta).structured_content
            for person in (1, 1, 2)
        )
        assert (first, error_of(other), reception.booked()) == (again, "key_reused", [1])
        assert rita("Book", person=1)["run"] != rita("Book", person=1)["run"]


def test_over_stdio_only_the_protocol_reaches_standard_output(reception):
    reception.office.write(
        """
        import os

        print("loading")


        def noisy() -> dict:
            os.write(1, b"working\\n")
            return {"half": chr(0xD800)}
        """,
        "noise.py",
    ).write(
        """
        {kind: python, name: Noisy, function: "noise:noisy"}
        ---
        {kind: toolset, name: Few, tools: [Noisy, BookWithCare, Salaries]}
        ---
        {kind: role, name: noisy, actions: Noisy}
        ---
        {kind: user, name: nora, roles: [rep, noisy]}
        """,
        "more.yaml",
    )
    arguments = ["-C", str(reception.office.folder), "mcp", "--toolset", "Few", "--as", "nora"]
    server, strays = StdioServerParameters(command=COMMAND, args=arguments), []

    async def note(message):
        strays.append(message)

    with Connection().to(
        server, HANDSHAKE, Person({"approve": True}), message_handler=note
    ) as nora:
        assert nora.tools().keys() - RUN_TOOLS == {"Noisy", "BookWithCare"}
        assert nora("Noisy")["output"] == {"half": "?"}
        assert nora("BookWithCare", person=2)["status"] == "done"
    assert (strays, reception.booked()) == ([], [2])


def test_a_read_whose_before_writes_is_not_called_read_only(reception):
    read = "{kind: sql, name: N, source: db, query: SELECT 1, before: B, inputs: {person: {}}}"
    chain = [read.replace("N", n).replace("B", b) for n, b in (("One", "Two"), ("Two", "Book"))]
    reception.office.write("\n---\n".join(chain), "more.yaml")
    with reception.connect("admin", MODERN) as admin:
        assert admin.tools()["One"].annotations.read_only_hint is False


def test_the_schema_of_a_write_lets_null_clear_a_field(reception):
    with reception.connect("admin", MODERN) as admin:
        schema = admin.tools()["Rows_update_visit"].input_schema
    fits = jsonschema.Draft202012Validator(schema).is_valid
    assert [fits({"id": 1, "person": each}) for each in (2, None, "x")] == [True, True, False]
    assert not fits({"id": None})
