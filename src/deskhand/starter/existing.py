"""A read-only workspace for an existing database."""

from pathlib import Path

from deskhand.agents.member import ASSISTANT
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.data.source import Source
from deskhand.data.survey import Survey, survey
from deskhand.starter.address import read_address
from deskhand.starter.draft import SCHEMA_FILE, Draft, editor_schema_file
from deskhand.starter.exploring import explore_action
from deskhand.starter.grouping import by_importance, grouped
from deskhand.starter.naming import Namespace, listed, pascal, snake
from deskhand.starter.people import people
from deskhand.starter.retrieval import retrieve_action
from deskhand.starter.searches import search_definitions
from deskhand.starter.subject import Subject, may_be_sampled, subjects_of
from deskhand.starter.yaml_text import Inline, commented, documents

_EXPLORE = "Explore"
_EXAMPLES_AN_AGENT = 3
_ABOUT_DATA = "Only the tables declared here exist for Deskhand. Descriptions help the model."
_ABOUT_EXPLORE = "For questions that no other action covers, the model writes SQL. It cannot write."
_ABOUT_PEOPLE = "Who may see what. Without `--as USER` you are admin, who sees everything."
_ABOUT_SEARCHES = """\
Each search finds records by a name, as people type it. An input with `lookup: SEARCH` takes one.
A table is embedded at its first search, or by `deskhand sync`. Remove any you do not need."""
_ABOUT_AN_AGENT = """\
An agent, and its actions. The built-in Assistant picks an agent by its description.
A small model learns each action from its examples: reword them as your people would ask."""


def database_draft(typed: str, schema: str | None, folder: Path) -> Draft:
    address = read_address(typed, folder)
    source = {"kind": "source", "name": snake(address.title, "database"), "url": address.written}
    source |= {"schema": schema} if schema else {}
    found = survey(Source.model_validate(source | {"url": address.live}), folder, may_be_sampled)
    tables = subjects_of(found)
    if not (main := by_importance(tables)):
        raise _nothing_to_read(source["name"], found)
    explore = explore_action(_EXPLORE, source["name"], tables, main)
    names = Namespace([ASSISTANT, _EXPLORE])
    teams = _teams(tables, source["name"], names)
    searches = [each for table in main for each in search_definitions(table, names)]
    files = {
        "data.yaml": (_ABOUT_DATA, documents([source, *(_table(t, source) for t in tables)])),
        **{f"agents/{team[0]['name']}.yaml": (_ABOUT_AN_AGENT, documents(team)) for team in teams},
        "explore.yaml": (_ABOUT_EXPLORE, documents([explore])),
        **({"searches.yaml": (_ABOUT_SEARCHES, documents(searches))} if searches else {}),
        "people.yaml": (_ABOUT_PEOPLE, people(tables, main)),
    }
    richest = max(
        (action for team in teams for action in team[1:]), key=lambda each: len(each["examples"])
    )
    questions = [richest["examples"][0]["ask"], explore["examples"][-1]["ask"]]
    return Draft(
        {path: _file(path, *parts) for path, parts in files.items()} | editor_schema_file(),
        f"It reads {len(tables):,} table{'s' * (len(tables) > 1)}, and changes nothing.",
        [(question, None) for question in questions],
        address.variables,
        _notes(tables, found),
    )


def _file(path: str, about: str, body: str) -> bytes:
    schema = "../" * path.count("/") + SCHEMA_FILE
    return f"# yaml-language-server: $schema={schema}\n{commented(about)}\n{body}".encode()


def _table(table: Subject, source: Json) -> Json:
    return {
        "kind": "table",
        "name": table.name,
        "description": " ".join(table.comment.split()),
        "source": source["name"],
        "physical": table.shape.physical if table.shape.physical != table.name else None,
        "fields": {
            column.name: Inline(description=" ".join(column.comment.split()))
            for column in table.shown
            if column.comment
        },
    }


def _teams(tables: list[Subject], source: str, names: Namespace) -> list[list[Json]]:
    """Each agent, followed by its actions."""
    groups, teams = grouped(tables), []
    for group in groups:
        actions = [
            retrieve_action(names.claim(pascal(f"list {table.many}", "")), table) for table in group
        ]
        name = names.claim(pascal(group[0].many if len(groups) > 1 else source, "Agent"))
        teams.append([_agent(name, group, actions), *actions])
    return teams


def _agent(name: str, group: list[Subject], actions: list[Json]) -> Json:
    # Without examples of its own, an agent shows the Assistant those of all its actions.
    asks = [action["examples"][0]["ask"] for action in actions[:_EXAMPLES_AN_AGENT]]
    return {
        "kind": "agent",
        "name": name,
        "description": f"Answers questions about {listed([table.many for table in group])}.",
        "parents": [ASSISTANT],
        "tools": [*(action["name"] for action in actions), _EXPLORE],
        "examples": tuple({"ask": ask, "input": Inline(message=ask)} for ask in asks),
    }


def _notes(tables: list[Subject], found: Survey) -> list[str]:
    notes = [f"Left out {name}. {cause}" for name, cause in found.unreadable.items()]
    if secrets := [f"{table.name}.{column}" for table in tables for column in table.secrets]:
        notes.append(f"Left out of all results, as they look secret: {', '.join(secrets)}.")
    return notes


def _nothing_to_read(source: str, found: Survey) -> DeskhandError:
    if found.unreadable:
        cause = next(iter(found.unreadable.values()))
    elif found.language.loosely_typed or found.tables:
        cause = "Is it the right one?"
    else:
        cause = f"If they are not in the schema '{found.schema}', name theirs with --schema."
    return DeskhandError(
        f"Nothing was written, because the database '{source}' has no tables to read. {cause}",
        code="no_tables",
    )
