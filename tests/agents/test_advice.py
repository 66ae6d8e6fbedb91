"""What `deskhand check` advises."""

import pytest

from deskhand import Deskhand
from deskhand.agents.advice.rivals import MOST_PAIRS_NAMED
from deskhand.agents.advice.tool_count import MOST_TOOLS
from deskhand.llm.embedders import Embedders
from tests.support.directory import WordModels
from tests.support.workspaces import Office

TABLES = """
CREATE TABLE pets (id INTEGER PRIMARY KEY, pet_name TEXT, weight NUMERIC, chip TEXT, note TEXT);
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, pet_id INTEGER REFERENCES pets (id), vet_name TEXT, room TEXT);
CREATE TABLE breeds (name TEXT PRIMARY KEY);
INSERT INTO pets (id, pet_name, chip, note)
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30)
SELECT i, 'Rex ' || i, '98-' || i, CASE WHEN i < 4 THEN 'Bites' WHEN i < 9 THEN ' ' END FROM n
"""
TAUGHT = "description: Does it., examples: {ask: Do it}"
SEARCH = (
    "{kind: embedding, name: Names, table: pets, fields: pet_name}",
    "{kind: search, name: FindPet, embedding: Names}",
)


@pytest.fixture
def office(tmp_path):
    """`check` needs no state."""
    return Office(tmp_path / "workspace")


@pytest.fixture
def no_model(monkeypatch):
    """An embedding model that cannot be had. The list holds each try."""
    models, tries = WordModels(), []
    models.before_each = lambda *given: (tries.append(given), models.fail(*given))
    monkeypatch.setattr(Embedders, "of", staticmethod(models.of))
    return tries


@pytest.fixture
def clinic(office, sqlite_db, no_model):
    sqlite_db.run(f"BEGIN; {TABLES}; COMMIT")
    return office.connect(sqlite_db, "pets", "visits", "breeds")


def advice(office, *definitions):
    """Each piece, after the number of the definition that it is about. Each takes one line."""
    problems = Deskhand.check(office.write("\n---\n".join(definitions)).folder)
    assert all(each.advice and each.file == "definitions.yaml" for each in problems), problems
    return [f"{(each.line + 1) // 2}: {each.message}" for each in problems]


def expect(found, *openings):
    assert len(found) == len(openings), found
    for piece, opening in zip(found, openings, strict=True):
        assert piece.startswith(opening)


def agent(name, more="", *, parents="Assistant", description=None, ask=None):
    description = f"About {name}." if description is None else description
    example = f"{{ask: '{ask or name}', input: {{message: Hello}}}}"
    return (
        f"{{kind: agent, name: {name}, parents: [{parents}], description: '{description}', "
        f"examples: {example}, {more}}}"
    )


def action(name, more=TAUGHT):
    return f"{{kind: sql, name: {name}, source: db, query: SELECT 1, {more}}}"


def scenario(name, more=""):
    return f"{{name: {name}, description: On {name}., examples: [{name}], {more}}}"


def test_agents_and_scenarios_that_mean_the_same(office):
    scenarios = """scenarios: [
        {name: Late, description: Lists overdue invoices., examples: Show overdue invoices},
        {name: Pay, description: Records a payment., examples: Acme paid 20 dollars},
        {name: Due, description: Shows invoices past due., examples: Which invoices are overdue}
    ]"""
    found = advice(
        office,
        agent("Rooms", description="Books a meeting room.", ask="Book a room for a meeting"),
        agent("Undo", description="Cancels a booking.", ask="Cancel my room for Monday"),
        agent("Desk", description="Reserves a room for a meeting.", ask="Reserve a meeting room"),
        agent("Money", " ".join(scenarios.split())),
    )
    expect(
        found,
        "3: The agents Rooms and Desk mean nearly the same",
        "4: The scenarios Late and Due mean nearly the same",
    )


def test_wording_is_compared_where_the_model_cannot_be_had(office, no_model):
    found = advice(
        office,
        agent("A", description="Pet food."),
        agent("B", description="pet  FOOD"),
        agent("C", ask="a?"),
        agent("D", description="Pet food.", parents="A"),
        agent("E", f"scenarios: [{scenario('X')}, {{name: Y, description: Y, examples: x}}]"),
    )
    expect(
        found,
        "2: The agents A and B have the same description",
        "3: The agents A and C share the example 'a?'",
        "5: The scenarios X and Y share the example 'x'",
    )
    assert len(no_model) == 1


def test_children_that_are_never_weighed_against_each_other_may_be_alike(office, no_model):
    apart = f"scenarios: [{scenario('X', 'tools: A')}, {scenario('Y', 'tools: B')}]"
    twins = [agent(name, parents="One, Two", description="Pet food.") for name in "AB"]
    parents = agent("One", apart), agent("Two", "reasoning: directed, tools: [A, B]")
    assert advice(office, *parents, *twins) == []


def test_many_alike_scenarios_do_not_flood(office, no_model):
    many = ", ".join(f"{{name: S{n}, description: Pets., examples: e{n}}}" for n in range(150))
    found = advice(office, agent("A", f"scenarios: [{many}]"))
    assert len(found) == MOST_PAIRS_NAMED
    assert found[-1].endswith(f"More pairs like this: {149 - MOST_PAIRS_NAMED}.")


def test_an_agent_that_nothing_reaches_is_named_at_the_top_of_its_branch(clinic):
    found = advice(
        clinic,
        agent("Lost", parents=""),
        agent("Below", parents="Lost"),
        agent("Spare", parents=""),
        "{kind: agent_tool, name: AskSpare, agent: Spare, prompt: Hello}",
        agent("Used", parents=""),
        f"{{kind: agent_tool, name: AskUsed, agent: Used, prompt: Hello, {TAUGHT}}}",
        agent("Front", "tools: AskUsed"),
        agent("First", parents=""),
        action("Later", "before: First, inputs: {message: {}}"),
    )
    expect(
        found,
        "1: Nothing leads to Lost or the agents beneath it, so only `--agent Lost` reaches it.",
        "3: Nothing leads to Spare, so",
    )
    assert "put AskSpare among an agent's `tools`" in found[1]


def test_a_mistake_draws_no_advice_of_its_own(clinic):
    definitions = [
        agent("Used", parents=""),
        "{kind: agent_tool, name: AskUsed, agent: Used}",
        action("Bad", f"inputs: {{n: {{default: a}}}}, {TAUGHT}").replace("SELECT", "SELEC"),
        agent("Front", "tools: [AskUsed, Bad]", parents="Asistant"),
    ]
    problems = Deskhand.check(clinic.write("\n---\n".join(definitions)).folder)
    assert [(each.line, each.advice) for each in problems] == [(3, False), (5, False), (7, False)]


def test_too_many_tools_at_once(clinic):
    names = [f"T{n}" for n in range(MOST_TOOLS)]
    full = f"{scenario('X', 'tools: All')}, {scenario('Y', 'tools: T0')}"
    found = advice(
        clinic,
        agent("Full", "tools: [All, Any]"),
        agent("Split", f"tools: Any, scenarios: [{full}]"),
        agent("Fine", "tools: All"),
        agent("InOrder", "tools: [All, Any], reasoning: directed"),
        f"{{kind: toolset, name: All, tools: {names}}}",
        "{kind: explore, name: Any, source: db}",
        *map(action, names),
    )
    expect(
        found,
        f"1: Full is offered {MOST_TOOLS + 1} tools",
        f"2: In the scenario X, Split is offered {MOST_TOOLS + 1} tools",
    )


def test_too_many_agents_under_the_built_in_assistant(office, no_model):
    found = advice(office, *(agent(f"A{n}") for n in range(MOST_TOOLS + 2)))
    expect(found, f"{MOST_TOOLS + 1}: Assistant has {MOST_TOOLS + 2} agents")


def test_missing_descriptions_and_examples_are_each_named_once(clinic):
    found = advice(
        clinic,
        "{kind: agent, name: Bare, parents: Assistant, tools: [Any, Terms]}",
        "{kind: agent, name: One, description: One., parents: Assistant, tools: Plain}",
        "{kind: agent, name: Two, description: Two., parents: Assistant, tools: [Plain, Good]}",
        agent("Three", "scenarios: [{name: X}, {name: Y, description: Y, tools: Good}]"),
        action("Plain", ""),
        action("Told", "examples: {ask: Tell it}"),
        agent("Four", "tools: {action: Told, description: Tells it.}"),
        action("Good"),
        action("Unused", ""),
        "{kind: explore, name: Any, source: db}",
        "{kind: text, name: Terms, text: Words}",
    )
    expect(
        found,
        "1: Bare has no `description`",
        "1: Bare has no `examples`",
        "4: The scenario X has no `description`",
        "4: The scenario X has no `examples`",
        "5: Plain has no `description`",
        "5: Plain has no `examples`",
    )


def test_key_inputs_without_a_lookup(clinic):
    def used(kind, settings, declared="{type: integer, required: false}"):
        return f"kind: {kind}, {settings}, inputs: {{n: {declared}}}"

    of_a_pet = "table: visits, where: pet_id = :n"
    create = "table: visits, operation: create"
    joined = "SELECT room FROM visits v JOIN pets p ON p.id = v.pet_id WHERE :n = p.id"
    advised = {
        "n": [
            used("retrieve", of_a_pet),
            used(
                "retrieve",
                "table: pets, where: [ID IN :n, id IN :n]",
                "{type: 'integer[]', required: false}",
            ),
            used("sql", f"source: db, query: '{joined}'"),
            used("write", f"{create}, values: {{pet_id: '${{n}}'}}"),
            used("write", f"steps: [{{{create}, set: {{pet_id: ':n'}}}}]"),
        ],
        "n.pet": [
            used(
                "write",
                f"{create}, each: '${{n}}', values: {{pet_id: '${{item.pet}}'}}",
                "{type: 'object[]', required: false, fields: {pet: {type: integer}}}",
            )
        ],
    }
    silent = [
        used("retrieve", "table: visits, where: id = :n"),
        used("retrieve", "table: breeds, where: name = :n"),
        used("retrieve", "table: pets, where: id > :n"),
        used("retrieve", of_a_pet, "{type: integer, from: user.pet}"),
        used("retrieve", of_a_pet, "{type: integer, required: false, lookup: FindPet}"),
        used("write", "table: pets, operation: create, values: {id: '${n}'}"),
        "kind: retrieve, table: pets, where: id = :pet_no, inputs: {pet_no: {required: false}}",
        "kind: retrieve, table: pets, where: [id = :n, pet_name = :m], "
        "inputs: {n: {required: false}, m: {required: false}}",
    ]
    cases = [(path, each) for path, some in advised.items() for each in some]
    settings = [*(each for _, each in cases), *silent]
    found = advice(
        clinic,
        *(f"{{name: A{n}, {each}, {TAUGHT}}}" for n, each in enumerate(settings)),
        *(agent(name, f"tools: {[f'A{n}' for n in range(len(settings))]}") for name in "XY"),
        f"{{name: Unused, {used('retrieve', of_a_pet)}}}",
        *SEARCH,
    )
    said = "takes a key of pets, but people will say a name. Give it `lookup: FindPet`."
    assert found == [f"{n}: '{path}' {said}" for n, (path, _) in enumerate(cases, 1)]


def test_a_name_field_is_enough_to_advise_a_lookup_at_the_inputs_line(db, office):
    db.run(TABLES)
    office.connect(db, "pets", "visits").write(agent("A", "tools: Visits"), "agent.yaml").write("""
        kind: retrieve
        name: Visits
        description: Lists visits.
        table: visits
        inputs:
          visit: {type: integer}
          pet: {type: integer}
        where: [id = :visit, pet_id = :pet]
        examples: {ask: Visit 1 of pet 2, input: {visit: 1, pet: 2}}
    """)
    [problem] = map(str, Deskhand.check(office.folder))
    assert problem.startswith("definitions.yaml:7: advice: 'pet' takes a key of pets")
    assert "Define a `search` on pets" in problem


def test_a_directed_agents_skills_and_unlisted_children(clinic):
    found = advice(
        clinic,
        agent("Steps", "reasoning: directed, tools: [One, Listed], skills: [Layout, Manners]"),
        agent("Free", "tools: One, skills: Manners"),
        agent("Listed", parents="Steps"),
        agent("Unlisted", parents="Steps"),
        action("One"),
        "{kind: skill, name: Manners, instructions: Be brief.}",
        "{kind: skill, name: Layout, columns: {Pets: pet_name}}",
        "{kind: retrieve, name: Pets, table: pets}",
    )
    expect(
        found,
        "1: The instructions of Manners cannot change the steps of Steps",
        "1: Steps is directed, so it ends every request by asking Unlisted.",
    )


def test_a_star_that_grants_writes(clinic):
    def role(name, grant, actions="'*'"):
        return f"{{kind: role, name: {name}, actions: [{actions}], tables: {{pets: {grant}}}}}"

    clinic.write("def run() -> None: ...", "chores.py")
    found = advice(
        clinic,
        role("keeper", "{allow: [read, create]}"),
        role("narrow", "{allow: [read, create, delete], via: Drop}"),
        role("reader", "{allow: read}"),
        role("named", "{allow: [read, create]}", "Add"),
        role("both", "{allow: [read, create]}", "'*', Add, Tidy"),
        "{kind: write, name: Add, table: pets, operation: create, values: {note: New}}",
        "{kind: write, name: Drop, table: pets, operation: delete, where: id = 1}",
        "{kind: python, name: Tidy, function: 'chores:run', writes: true}",
        "{kind: python, name: Look, function: 'chores:run', writes: false}",
        agent("A"),
    )
    expect(
        found,
        "1: `*` lets the role keeper change data with Add, Tidy. ",
        "2: `*` lets the role narrow change data with Drop. ",
    )


def test_numeric_and_mostly_empty_fields_in_an_embedding(db, office):
    db.run(TABLES)
    found = advice(
        office.connect(db, "pets", "visits"),
        "{kind: embedding, name: A, table: pets, fields: [pet_name, weight, chip, note]}",
        "{kind: embedding, name: B, table: pets, fields: note, where: note IS NOT NULL}",
        "{kind: embedding, name: C, table: visits, fields: room}",
    )
    expect(
        found,
        "1: weight is no text",
        "1: chip holds mostly numbers",
        "1: note is empty in 27 of 30 sampled records",
    )
