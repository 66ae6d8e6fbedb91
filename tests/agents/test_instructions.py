from datetime import UTC, date, datetime

import pytest

from deskhand.core.fiscal import FiscalYear
from deskhand.testing import call, say
from tests.support.library import calls_in, pick

DEFINITIONS = """
kind: toolset
name: Reading
tools: [{action: Members, name: Readers, description: Everyone with a card.}, Borrowing]
---
{kind: toolset, name: Borrowing, tools: [Loans]}
---
kind: skill
name: Brief
instructions: "# Style\\nGreet ${user_name}. Shell has ${HOME}."
columns: {Members: [town, phone, member]}
---
{kind: agent, name: Clerk, tools: [Reading, Data.query], skills: [Brief]}
---
kind: agent
name: Informed
tools: [Loans]
persona: |
  You lend books. {"literal": "json"}
  On ${today} at ${user_branch}: ${layout} ${oslo}
variables:
  layout: {columns: "members.*, !*.note"}
  oslo: {action: Members, input: {town: Oslo}}
---
{kind: role, name: reader, actions: [Clerk, Informed, Borrowing], tables: {loans: {allow: read}}}
---
{kind: user, name: rex, roles: reader}
---
{kind: type, name: Area, description: A part of the country., fields: {town: {}}}
---
kind: retrieve
name: Neighbours
table: members
inputs: {area: {type: Area, description: Where to look.}}
where: town = :area.town
show: [name, note, phone: Number]
outputs:
  rows:
    type: "object[]"
    fields: {name: {}, note: {description: By the staff.}, Number: {description: A landline.}}
---
{kind: agent, name: Visitor, tools: Neighbours}
---
kind: glossary
name: Words
fiscal_year: April
terms:
  stacks: The shelves in the cellar.
  late loan: {also: overdue book, table: loans, where: "loans.due < '2025-01-01'"}
  reachable: {meaning: Can be rung., table: members, where: phone IS NOT NULL}
measures:
  loan volume: {table: loans, sql: count(loans.id)}
"""


def test_a_tool_has_the_agents_name_for_it_and_a_skill_fixes_its_columns(library):
    result = library.ask("Clerk", "Who?", call("Readers", {"town": "Bergen"}), say("Ada."))
    readers = library.script.requests[0].tools[0]
    assert (library.offered()[:2], readers.description) == (
        ["Readers", "Loans"],
        "Everyone with a card.",
    )
    assert "# Style\nGreet cleo. Shell has ${HOME}." in library.prompt()
    assert calls_in(result) == [("Members", "done")]
    [row] = result.output["tables"][0]["rows"]
    assert list(row.items()) == [("town", "Bergen"), ("Member", "Ada Quill")]


def test_a_role_that_names_a_toolset_has_its_actions(library):
    library.ask("Clerk", "Who?", say("Nobody."), user="rex")
    assert library.offered() == ["Loans"]


def test_variables_hold_what_this_user_may_see_and_are_filled_in_once(library):
    library.ask("Informed", "Hello", say("Hello."))
    layout = "members: id integer, name string, town string "
    assert f"On {datetime.now(UTC).date()} at North: {layout}2 rows." in library.prompt()
    assert '"Bo Lind", "Oslo", "${today}"' in library.prompt()
    assert ("phone" in library.prompt(), '{"literal": "json"}' in library.prompt()) == (False, True)
    library.ask("Informed", "Hello", say("Hello."), user="rex")
    assert library.prompt().count("(not available to this user)") == 3


def test_no_fact_is_in_the_part_of_a_prompt_that_is_saved(library):
    library.ask(
        "Informed", "Loans of Ada Quill", pick("Loans", member="Ada Quill"), decoding="constrained"
    )
    [request] = library.script.requests
    fixed = " ".join(message.text for message in request.messages[: request.fixed])
    assert ("You lend books" in fixed, "Bo Lind" in fixed) == (True, False)
    assert "Bo Lind" in request.messages[-1].text


def test_only_the_entries_that_a_request_touches_reach_the_agent(library):
    library.ask("Clerk", "Which Overdue Books of FY24 are with reachable people?", say("So."))
    assert library.prompt().partition("In this company:\n")[2].splitlines()[:3] == [
        "- late loan (overdue book): In SQL: "
        """SELECT * FROM "loans" WHERE loans.due < '2025-01-01'""",
        "- reachable: Can be rung.",
        "- FY24: from 2023-04-01 to 2024-03-31.",
    ]
    assert "cellar" not in library.prompt()


def test_they_reach_a_small_models_sql_too(library):
    hint = "Hint: FROM loans WHERE loans.due < '2025-01-01' AND loans.due >= '2023-04-01'"
    sql = say("SELECT count(loans.id) FROM loans").expecting("loan volume is count(loans.id)", hint)
    message = "What is the loan volume of late loans in FY24?"
    assert calls_in(library.ask("Clerk", message, pick("Data.query"), sql, decoding="constrained"))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("this fiscal year", "2025-04-01 to 2026-03-31"),
        ("the last financial year", "2024-04-01 to 2025-03-31"),
        ("last fiscal quarter", "2025-10-01 to 2025-12-31"),
        ("FY26", "2025-04-01 to 2026-03-31"),
        ("FY 2024/25", "2024-04-01 to 2025-03-31"),
        ("Q4 of fiscal 2024", "2024-01-01 to 2024-03-31"),
        ("fiscal year to date", "2025-04-01 to 2026-02-10"),
        ("this fiscal year to date", "2025-04-01 to 2026-02-10"),
        ("FY26 Q2, the prior fiscal year", "2025-07-01 to 2025-09-30, 2024-04-01 to 2025-03-31"),
        ("the first quarter of FY26", "2025-04-01 to 2025-06-30"),
        ('by fiscal year, H1 FY26, "FY26 budget"', 'by fiscal year, H1 FY26, "FY26 budget"'),
        ("since last fiscal year", "since 2024-04-01"),
        ("after FY25", "after 2025-03-31"),
        ("last year, to notify 25", "last year, to notify 25"),
    ],
)
def test_a_fiscal_period_is_worked_out(said, meant):
    assert FiscalYear(starts="Apr").spelt_out(said, date(2026, 2, 10)) == meant


def test_a_skills_file_is_read_as_it_was_saved_and_mistakes_are_named(library, office):
    office.connect(library.db, "members")
    (office.folder / "tone.md").write_bytes("Be kind.\r\n".encode("utf-8-sig"))
    office.write("""
        {kind: skill, name: Tone, file: tone.md}
        ---
        {kind: skill, name: Lost, file: lost.md, columns: {Who: [nmae]}}
        ---
        {kind: retrieve, name: Who, table: members}
        ---
        {kind: toolset, name: Round, tools: [Round, {action: Round, name: Again}]}
        ---
        kind: agent
        name: Wrong
        skills: [Tome]
        persona: ${schema}
        variables: {shema: {columns: nothing.*}}
        ---
        {kind: glossary, name: G, terms: {a: {where: id > 1}, b: {table: members, where: age > 1}}}
    """)
    expected = [
        "3: lost.md",
        "3: Who has no column 'nmae'. Did you mean 'name'?",
        "7: Round is several actions",
        "7: The toolset Round contains itself.",
        "11: There is no skill 'Tome'. Did you mean 'Tone'?",
        "12: Nothing is named 'schema' here. Did you mean 'shema'?",
        "13: These patterns pick no column",
        "15: 'a' has SQL, so it needs the `table`",
        "'age'",
    ]
    found = office.problems()
    assert len(found) == len(expected), found
    assert [
        (part, each) for part, each in zip(expected, found, strict=True) if part not in each
    ] == []


def test_a_model_is_told_what_a_type_and_the_outputs_that_its_user_sees_mean(library):
    library.ask("Visitor", "Hello", say("Hello."))
    [tool] = library.script.requests[0].tools
    area = tool.parameters["properties"]["area"]
    assert area["description"] == "Where to look. A part of the country."
    assert tool.description.splitlines()[1:] == [
        "It returns rows (object[])",
        "It returns rows.note (string): By the staff.",
    ]
    library.ask("Visitor", "Hello", say("Hello."), user="admin")
    assert "rows.Number (string): A landline." in library.script.requests[0].tools[0].description
