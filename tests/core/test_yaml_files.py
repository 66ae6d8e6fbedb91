import json

import pytest

from deskhand.core.yaml_files import MAX_FILE_BYTES

AGENT = "kind: agent\nname: Helper\ndescription: Blåbær 🫐\n"
USES_IT = "{kind: role, name: staff, actions: Helper}"


def described(office):
    return {each["name"]: each["description"] for each in office.open().actions()}["Helper"]


@pytest.mark.parametrize(
    "saved",
    [
        AGENT,
        "\ufeff" + AGENT,
        AGENT.replace("\n", "\r\n"),
        AGENT.replace("\n", "\r"),
        AGENT.replace("\n", "  \n\n"),
        f"%YAML 1.2\n---\n{AGENT}...\n",
        f"# Ours\n---\n---\n{AGENT}--- # no more\n",
        AGENT + "tools:\npersona:\n",
        "<<: {kind: agent, name: Other}\n" + AGENT.removeprefix("kind: agent\n"),
        json.dumps({"kind": "agent", "name": "Helper", "description": "Blåbær 🫐"}),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(office, saved):
    (office.folder / "Agents.YML").write_bytes(saved.encode())
    assert described(office) == "Blåbær 🫐"


@pytest.mark.parametrize("typed", ["NO", "on", "00501", "2024-01-05", "12:30", "1_000", "0x1F"])
def test_text_that_looks_like_something_else_stays_as_typed(office, typed):
    office.write(f"kind: agent\nname: Helper\ndescription: {typed}")
    assert described(office) == typed


@pytest.mark.parametrize(
    ("saved", "line", "said"),
    [
        (AGENT.encode("utf-16"), 1, "not UTF-8 text"),
        (AGENT.encode("cp1252", "replace"), 3, "not UTF-8 text"),
        (AGENT + "examples:\n\t- ask: Hi\n", 5, "spaces, not tabs"),
        (AGENT.replace("kind: ", "kind:\u00a0"), 1, "no-break space"),
        (AGENT.replace("name: ", "name:\u00a0"), 2, "no-break space"),
        (AGENT.replace("name: ", "name:"), 2, "space after the colon"),
        (f"```yaml\n{AGENT}", 1, "Markdown"),
        (AGENT + "persona: Note: be brief\n", 4, "double quotes"),
        (AGENT + "tools: [*]\n", 4, "double quotes"),
        (AGENT + "persona: !important\n", 4, "starts with '!'"),
        (AGENT + 'persona: "C:\\Users\\me"\n', 4, "single quotes"),
        (AGENT + 'persona: "Be brief\nmemory: 1\n', 4, "quoted scalar"),
        (AGENT + 'persona: "\\ud800"\n', 4, "not a character"),
        (AGENT + 'persona: "\\0"\n', 4, "not a character"),
        ('{"kind": "agent", "name": "Helper",\n "memory" 1}', 2, "not valid YAML"),
        (AGENT + "persona: |\n \n  Be brief\n", 6, "block scalar"),
        (AGENT + "persona: \x07\n", 4, "unacceptable character"),
        (AGENT + "persona: {{ name }}\n", 4, "A key must be plain text."),
        ("kind: user\nname: ann\n" + AGENT, 3, "Put a line of `---` between two definitions."),
        ("- {kind: user, name: ann}\n- {kind: agent, name: Helper}\n", 1, "This is a list."),
        (AGENT + "persona: " + "[" * 100 + "]" * 100, 4, "more than 64 levels"),
        (AGENT + "persona: " + "[" * 700, 1, "more than 64 levels"),
        (AGENT + "persona: &a [*a]", 4, "more than 64 levels"),
        (AGENT + "#" * MAX_FILE_BYTES, 1, "over 2,000,000 bytes"),
        (AGENT + f"a: &a {'x' * 10_000}\nb: [{'*a, ' * 1100}]", 4, "aliases written out"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_an_unreadable_definition_names_the_cause_and_its_users_pass(office, saved, line, said):
    (office.folder / "a.yaml").write_bytes(saved.encode() if isinstance(saved, str) else saved)
    [problem] = office.write(USES_IT).problems()
    assert problem.startswith(f"a.yaml:{line}: ")
    assert said in problem


def test_aliases_that_multiply_are_refused_once_for_the_whole_file(office):
    levels = [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12)]
    [problem] = office.write("\n".join(["---", "a0: &a0 x", *levels, ""]) * 500).problems()
    assert "over 200,000 values" in problem


@pytest.mark.parametrize("text", ["services:\n  web: {image: nginx}", "- a\n- b", "Just a note."])
def test_an_unrelated_file_is_told_where_to_go(office, text):
    [problem] = office.write(AGENT).write(text, "compose.yaml").problems()
    assert problem.startswith("compose.yaml:1: This document has no `kind`")
    assert "move it out" in problem


def test_hidden_files_and_folders_are_left_alone(office):
    office.write(AGENT).write("on: [", ".github/ci.yml").write("on: [", "._definitions.yaml")
    assert office.problems() == []
