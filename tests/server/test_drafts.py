import pytest

from deskhand.core.kinds import kinds
from tests.support.serving import refusal_of

NAMES = "kind: retrieve\nname: Names\ntable: customer\nshow: [first_name]\n"
AGENT = "{kind: agent, name: Namer, description: Knows names., tools: [Names]}\n"


@pytest.fixture(autouse=True)
def _only_the_first_files(firm):
    yield
    for path in firm.office.folder.glob("more/*"):
        path.unlink()


def check(firm, text, file="more/a.yaml", **more):
    reply = firm("bill").post("/api/drafts/check", json={"file": file, "text": text, **more})
    keys = ("file", "line", "path", "stops_saving")
    found = [each for each in reply.json()["problems"] if not each["advice"]]
    return [tuple(each[key] for key in keys) for each in found]


def test_only_builders_reach_the_editors_routes(firm):
    for path in ("outline", "outline/fields?table=customer", "kinds/agent", "problems"):
        assert refusal_of(firm("rita").get(f"/api/{path}")) == (403, "forbidden")
        assert firm("bill").get(f"/api/{path}").status_code == 200
    draft = {"file": "a.yaml", "text": NAMES}
    assert refusal_of(firm("rita").post("/api/drafts/check", json=draft)) == (403, "forbidden")
    outside = firm("bill").post("/api/drafts/check", json=draft | {"file": "../a.yaml"})
    assert refusal_of(outside) == (422, "invalid_input")
    assert refusal_of(firm("bill").get("/api/kinds/agnt")) == (404, "not_found")
    assert firm("bill").get("/api/outline/fields?table=nothing").status_code == 422


def test_a_draft_is_checked_against_the_database_and_the_other_files(firm):
    firm.office.write(NAMES, "more/a.yaml").write(AGENT, "more/b.yaml")
    assert check(firm, NAMES) == []
    assert check(firm, NAMES.replace("table: customer\n", "")) == [
        ("more/a.yaml", 1, ["table"], True)
    ]
    assert check(firm, NAMES.replace("Names", "Folks")) == [("more/b.yaml", 1, ["tools", 0], True)]
    no_such_field = NAMES.replace("first_", "frist_")
    assert check(firm, no_such_field) == [("more/a.yaml", 4, ["show", 0], False)]
    assert check(firm, no_such_field, lines=[5, 9]) == []
    keyed = "kind: model\nname: m\nprovider: openai\nid: any\napi_key: sk-literal\n"
    assert check(firm, keyed, "more/m.yaml") == [("more/m.yaml", 5, [], True)]
    assert (firm.office.folder / "more/a.yaml").read_text() == NAMES


def test_a_command_that_is_still_being_typed_is_not_run(firm, tmp_path):
    mark = tmp_path / "ran"
    assert (
        check(firm, f"{{kind: mcp_toolset, name: T, command: touch, args: '{mark}', tools: a}}")
        == []
    )
    assert not mark.exists()


def test_a_path_that_is_still_being_typed_is_not_read(firm):
    firm.office.write("a\n1\n", "more/a.csv")
    assert check(firm, "{kind: documents, name: D, folder: nowhere}") == []
    assert check(firm, "{kind: dataset, name: D, file: more/a.csv}") == []
    assert not (firm.office.folder / ".deskhand/datasets.db").exists()


def test_each_of_two_broken_definitions_in_a_file_is_listed_and_can_be_mended(firm):
    broken = NAMES.replace("customer", "custmer") + "---\nkind: agent\nname: Torn\ntools: [\n"
    firm.office.write(broken, "more/a.yaml")
    outline = firm("bill").get("/api/outline").json()
    files = {each["name"]: each["file"] for each in outline["definitions"]}
    assert (files["Names"], files["Torn"], files["admin"]) == ("more/a.yaml", "more/a.yaml", None)
    assert [each["name"] for each in outline["kinds"]] == list(kinds())
    half = "# Longer.\n" + broken.replace("custmer", "customer")
    assert [stops for *_, stops in check(firm, half)] == [False]


def test_a_form_is_told_which_keys_must_not_vanish_when_emptied(firm):
    grant = firm("bill").get("/api/kinds/role").json()["json_schema"]["$defs"]["Grant"]
    marked = {key for key, each in grant["properties"].items() if each.get("x-needs-a-value")}
    assert marked == {"rows", "writable", "via"}


@pytest.mark.parametrize(
    "written",
    [
        "\ufeff" + NAMES.replace("\n", "\r\n"),
        NAMES.replace("\n", "\r\n", 1).rstrip(),
        NAMES.replace("\n", "\r"),
    ],
)
def test_a_saved_file_keeps_its_mark_and_its_line_endings(firm, written):
    firm.office.write(NAMES, "more/a.yaml")
    (path := firm.office.folder / "more/a.yaml").write_bytes(written.encode())
    read = firm("bill").get(url := "/api/definitions/more/a.yaml").json()
    edit = {"text": read["text"].replace("Names", "Folks")}
    firm("bill").put(url, json=edit, headers={"If-Match": read["version"]})
    assert path.read_bytes() == written.replace("Names", "Folks").encode()
