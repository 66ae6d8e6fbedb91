import os
import shutil

import pytest

from deskhand import Deskhand
from deskhand.core.errors import ModelError
from deskhand.llm.embedders import Embedders
from tests.support.documents import write_pdf
from tests.support.workspaces import failure_of, rows_of

RETURNS = "Unopened goods may be returned within 14 days."
FORMS = "# Forms\n\n" + "\n\n".join(f"## Form {n}\n\nUse form RT-{n}0." for n in range(1, 9))
RIGHTS = """
{kind: role, name: staff, actions: [Policies]}
---
{kind: role, name: payroll, actions: ["*", Policies.sync]}
---
{kind: role, name: guest}
---
{kind: user, name: sam, roles: staff}
---
{kind: user, name: pat, roles: payroll}
---
{kind: user, name: both, roles: [staff, payroll]}
---
{kind: user, name: gus, roles: guest}
"""


def define(office, settings=""):
    return office.write(f"{{kind: documents, name: Policies, folder: policies, {settings}}}")


@pytest.fixture
def policies(office):
    office.write(f"# Returns\n\n{RETURNS}\n\n## Dairy\n\nMilk is final.", "policies/returns.md")
    office.write("Vans leave the depot at dawn, and reach York by noon.", "policies/delivery.txt")
    office.write("# Salaries\n\nThe director earns 90,000 a year.", "policies/pay/salaries.md")
    return define(office).write(RIGHTS, "rights.yaml")


@pytest.fixture(params=["sqlite", "postgres"])
def either_state(request, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("DESKHAND_STATE_URL", request.getfixturevalue("postgres_db").url)


def found(desk, text, user="admin", **more):
    return rows_of(desk.call("Policies.search", {"text": text, **more}, user=user))


def listed(desk, user="admin"):
    return [row["file"] for row in rows_of(desk.call("Policies.list", user=user))]


def synced(desk, **options):
    result = desk.call("Policies.sync", **options)
    assert result.status == "done", result.error
    return result.output


def test_a_passage_is_found_by_its_meaning(either_state, policies):
    best = found(policies.open(), "How long do I have to send something back?")[0]
    assert 0 < best.pop("score") <= 1
    assert best == {"file": "returns.md", "page": None, "section": "Returns", "passage": RETURNS}


def test_a_code_is_found_however_it_is_typed(policies):
    desk = policies.write(FORMS, "policies/forms.md").open()
    for typed in ("RT-70", "rt70", "What is RT 70 for?"):
        assert found(desk, typed)[0]["passage"] == "Use form RT-70."


def test_a_search_can_keep_to_one_file(policies):
    assert [row["file"] for row in found(policies.open(), "returns", file="Delivery")] == [
        "delivery.txt"
    ]


def test_a_sync_embeds_only_what_changed(either_state, policies):
    desk, events = policies.open(), []
    first = synced(desk, on_event=events.append)
    assert first == {"read": 3, "removed": 0, "unchanged": 0, "embedded": 4}
    progress = [event.data for event in events if event.type == "progress"]
    assert progress[-1] == {"what": "Embedding Policies", "done": 4, "total": 4}
    os.utime(policies.folder / "policies/delivery.txt", (1, 1))
    assert synced(desk) == {"read": 0, "removed": 0, "unchanged": 3, "embedded": 0}
    policies.write(f"# Returns\n\n{RETURNS}\n\n## Dairy\n\nCream is final.", "policies/returns.md")
    (policies.folder / "policies/pay/salaries.md").rename(policies.folder / "policies/moved.md")
    assert synced(desk) == {"read": 2, "removed": 1, "unchanged": 1, "embedded": 1}


def test_old_text_is_never_found(either_state, policies):
    desk, other = policies.open(), policies.open()
    assert found(desk, "milk")[0]["passage"] == found(other, "milk")[0]["passage"]
    policies.write(f"# Returns\n\n{RETURNS}", "policies/returns.md")
    (policies.folder / "policies/delivery.txt").unlink()
    (policies.folder / "policies/pay/salaries.md").write_bytes(b"\xff now damaged")
    for each in (desk, other):
        assert [row["passage"] for row in found(each, "milk vans director")] == [RETURNS]


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(policies):
    desk, file = policies.open(), policies.folder / "policies/returns.md"
    synced(desk)
    before = file.stat()
    file.write_text(file.read_text().replace("14", "30"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "30 days" in found(desk, "unopened")[0]["passage"]


class Shortened:
    """Another model: the first dimensions of the embedded one. It can be made to break down."""

    identity, batches_left = "shortened", 100

    whole = None

    def embed(self, texts):
        if self.batches_left == 0:
            raise ModelError("The model is down.")
        self.batches_left -= 1
        return self.whole.embed(texts)[:, :128]


def test_another_model_rebuilds_and_carries_on_after_a_failure(either_state, policies, monkeypatch):
    desk, of = policies.open(), Embedders.of
    synced(desk)
    other = Shortened()

    def shortened(*arguments):
        other.whole = of(*arguments)
        return other

    monkeypatch.setattr(Embedders, "of", shortened)
    other.batches_left = 1
    assert failure_of(desk.call("Policies.sync")) == ("model_unavailable", "The model is down.")
    other.batches_left = 100
    assert synced(desk) == {"read": 0, "removed": 0, "unchanged": 3, "embedded": 3}
    assert found(desk, "unopened goods")[0]["passage"] == RETURNS


def test_bad_files_are_named_and_the_others_load(policies, tmp_path):
    folder = policies.folder / "policies"
    write_pdf(folder / "scan.pdf", None)
    (folder / "old.doc").write_text("An old format")
    (folder / "latin.txt").write_bytes("café".encode("cp1252"))
    (tmp_path / "outside.md").write_text("Not for the index")
    (folder / "link.md").symlink_to(tmp_path / "outside.md")
    (folder / "linked").symlink_to(tmp_path)
    (folder / "nowhere.md").symlink_to(folder / "gone.md")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.txt")
    for skipped in ("~$terms.docx", ".draft.md", ".git/notes.md", "logo.png"):
        policies.write("Not for the index", f"policies/{skipped}")
    desk = policies.open()
    output = synced(desk)
    reasons = [
        "latin.txt is not UTF-8",
        "link.md is a link that leads out",
        "linked is a link that leads out",
        "nowhere.md cannot be read",
        "old.doc is not in a format",
        "scan.pdf is scanned",
    ]
    assert len(output["problems"]) == len(reasons)
    assert all(map(str.startswith, output["problems"], reasons))
    assert synced(desk)["problems"] == output["problems"]
    assert len(found(desk, "Not for the index", limit=50)) == 4
    assert "is scanned" in failure_of(desk.call("Policies.read", {"file": "scan.pdf"}))[1]


def test_a_missing_folder_is_an_error_and_loses_nothing(policies):
    desk, folder = policies.open(), policies.folder / "policies"
    synced(desk)
    folder.rename(folder.with_name("away"))
    missing = "The folder 'policies' cannot be read: No such file or directory."
    assert failure_of(desk.call("Policies.list")) == ("source_unavailable", missing)
    assert policies.problems() == [f"definitions.yaml:1: {missing}"]
    shutil.copytree(folder.with_name("away"), folder)
    assert synced(desk)["embedded"] == 0


def test_a_page_or_a_section_can_be_read(policies):
    pages = ("Fees", "A late payment costs twelve pounds."), ("Holds", "Finance lifts every hold.")
    write_pdf(policies.folder / "policies/terms.pdf", *pages)
    desk = policies.open()

    def read(**given):
        result = desk.call("Policies.read", given)
        return result.error["message"] if result.error else result.output["text"]

    assert read(file="terms.pdf", page=2) == "[Page 2]\n\n# Holds\n\nFinance lifts every hold."
    assert found(desk, "who lifts a hold")[0]["page"] == 2
    for section in ("dairy", "Returns > Dairy"):
        assert read(file="RETURNS.md", section=section) == "# Returns\n\n## Dairy\n\nMilk is final."
    assert read(file="terms.pdf", page=3) == "terms.pdf ends at page 2."
    assert read(file="returns.md", page=1).startswith("returns.md has no pages.")
    assert read(file="returns.md", section="Diary").endswith("Did you mean 'Dairy'?")
    for path in ("../rights.yaml", str(policies.folder / "policies/returns.md")):
        assert read(file=path).startswith("Policies has no document named")


def test_a_long_file_is_read_in_parts(policies):
    rules = [f"Rule {n} says that fees are paid at the end of each month." for n in range(120)]
    desk = policies.write("\n\n".join(rules), "policies/rules.txt").open()
    parts = [desk.call("Policies.read", {"file": "rules.txt", "part": n}) for n in (1, 2, 3, 4)]
    assert parts[0].output["parts"] == 3
    assert "\n\n".join(part.output["text"] for part in parts[:3]).split("\n\n") == rules
    assert failure_of(parts[3])[1] == "There is no part 4: the last is 3."


def test_a_grant_gives_the_actions_that_are_not_administrative(policies):
    desk = policies.open()
    offered = {each["name"] for each in desk.actions(user="sam") if each["kind"] == "documents"}
    assert offered == {f"Policies.{name}" for name in ("answer", "search", "read", "list")}
    assert failure_of(desk.call("Policies.sync", user="sam"))[0] == "forbidden"
    assert failure_of(desk.call("Policies.list", user="gus"))[0] == "forbidden"


@pytest.mark.parametrize("hidden", ["pay", "pay/", "PAY/*", "./pay/**/*.md", "*salar*"])
def test_roles_see_the_files_that_their_patterns_pick(policies, hidden):
    desk = define(policies, f"access: {{staff: ['*', '!{hidden}'], payroll: '{hidden}'}}").open()
    assert listed(desk, "pat") == ["pay/salaries.md"]
    assert listed(desk, "sam") == ["delivery.txt", "returns.md"]
    assert listed(desk, "both") == listed(desk)


def test_a_hidden_file_changes_nothing_that_a_user_gets(policies):
    policies.write("", "policies/pay/empty.md")
    desk = define(policies, "access: {payroll: ['*', '!pay']}").open()

    def seen():
        events = []
        counts = synced(desk, user="pat", on_event=events.append)
        return (
            found(desk, "What does the director earn in York?", "pat", limit=1),
            failure_of(desk.call("Policies.read", {"file": "pay/salaries.md"}, user="pat")),
            listed(desk, "pat"),
            counts,
            [event.data for event in events if event.type == "progress"],
        )

    *_, counts, progress = seen()
    assert counts == {"read": 2, "removed": 0, "unchanged": 0, "embedded": 3}
    assert {each["total"] for each in progress} == {2, 3}
    synced(desk)
    with_them = seen()
    shutil.rmtree(policies.folder / "policies/pay")
    synced(desk)
    assert seen() == with_them
    assert with_them[0][0]["file"] == "delivery.txt"


def test_a_role_that_access_leaves_out_sees_nothing(policies):
    desk = define(policies, "access: {payroll: '*'}").open()
    synced(desk)
    assert (listed(desk, "sam"), found(desk, "returns", "sam")) == ([], [])
    assert not [each for each in desk.actions(user="sam") if each["kind"] == "documents"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("access: {staf: '*'}", "There is no role 'staf'. Did you mean 'staff'?"),
        ("access: ", "'access' is empty."),
        ("access: {staff: ['*', '!pya']}", "advice: No file matches '!pya'."),
        ("access: {staff: '!pay'}", "advice: This only leaves files out."),
        ("model: standrad", "Did you mean 'standard'?"),
        ("embedding_model: big", "There is no model 'big'."),
    ],
)
def test_check_names_mistakes(policies, settings, said):
    (problem,) = Deskhand.check(define(policies, settings).folder)
    assert said in str(problem)
