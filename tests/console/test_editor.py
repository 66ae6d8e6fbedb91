import difflib

from playwright.sync_api import expect

from deskhand.core.kinds import kinds
from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import audit


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(within, name):
    return within.get_by_role("textbox", name=name, exact=True)


def picker(within, name):
    return within.get_by_role("combobox", name=name, exact=True)


def pick(page, name, typed, option):
    picker(page, name).fill(typed)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")


def from_the_menu(page, item):
    button(page, "More").click()
    page.get_by_role("menuitem", name=item).click()


def save(page):
    button(page, "Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def changed_lines(before, after):
    lines = difflib.ndiff(before.decode().splitlines(True), after.decode().splitlines(True))
    return [line for line in lines if line[0] in "+-"]


def test_a_builder_makes_an_agent_chats_with_it_and_deletes_it(demo, console):
    model = ScriptedModel(call("ListCustomers", {"city": "York"}), say("These are in York."))
    page = console.serve(model).open("/build/definitions")
    expect(page.get_by_text("The workspace has no problems")).to_be_visible()
    page.get_by_label("Search definitions").fill("sales")
    audit(page, "definitions")
    button(page, "New definition").click()
    page.get_by_label("Search kinds").fill("agent")
    audit(page, "kinds")
    page.get_by_role("dialog").get_by_role("link", name="Agent Answers").click()

    field(page, "Name").fill("Concierge")
    field(page, "Description").fill("Knows where customers are.")
    field(page, "Persona").fill("Be brief.\nNever guess.")
    picker(page, "Tools").fill("ListCustomer")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel").get_by_text("Did you mean 'ListCustomers'")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("Nothing was saved")).to_be_visible()
    button(page, "Undo").click()
    pick(page, "Tools", "lists cust", "ListCustomers")
    button(page, "Add a setting").click()
    page.get_by_role("option", name="Max steps").click()
    field(page, "Max steps").fill("4")

    page.reload()
    expect(field(page, "Persona")).to_have_value("Be brief.\nNever guess.")
    save(page)
    page.wait_for_url("**/agent/Concierge")
    assert (demo.folder / "concierge.yaml").read_text() == (
        "kind: agent\nname: Concierge\ndescription: Knows where customers are.\n"
        "persona: |-\n  Be brief.\n  Never guess.\ntools: [ListCustomers]\nmax_steps: 4\n"
    )

    field(page, "Message").fill("Which customers are in York?")
    button(page, "Send").click()
    expect(page.get_by_role("cell", name="York").first).to_be_visible()

    from_the_menu(page, "Delete")
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("heading", name="Definitions")).to_be_visible()
    assert not (demo.folder / "concierge.yaml").exists()


def test_an_edit_changes_its_own_line_and_never_anothers_work(demo, console):
    path = demo.folder / "sales.yaml"
    path.write_bytes(first := b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    page = console.serve().open("/build/definitions/retrieve/ListCustomers")
    page.get_by_role("button", name="Details of customer").click()
    field(page, "Description").first.fill("")
    field(page, "Description").first.press_sequentially("Lists all.")
    save(page)
    assert changed_lines(first, path.read_bytes()) == [
        "- description: Lists customers.\r\n",
        "+ description: Lists all.\r\n",
    ]

    field(page, "Where 2").fill("cty = :city")
    expect(page.get_by_role("tabpanel").get_by_text("Did you mean 'city'")).to_be_visible()
    audit(page, "retrieve")
    button(page, "Save").click()
    button(page.get_by_role("dialog", name="Save with mistakes?"), "Cancel").click()
    button(page, "Undo").click()

    field(page, "Description").first.fill("Lists mine.")
    pick(page, "Order", "cit", "city")
    theirs = path.read_bytes().replace(b"Lists all.", b"Lists theirs.")
    theirs = theirs.replace(b"Show my customers", b"Show them").replace(b"newest", b"latest")
    path.write_bytes(theirs)
    button(page, "Save").click()
    page.get_by_label("Keep mine").check()
    audit(page, "combine")
    assert path.read_bytes() == theirs
    button(page, "Combine").click()
    save(page)
    both = theirs.replace(b"theirs.", b"mine.").replace(b"order: name", b"order: [name, city]")
    assert path.read_bytes() == both

    from_the_menu(page, "Delete")
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("There is no action 'ListCustomers'")).to_be_visible()
    assert path.read_bytes() == both


def test_a_broken_file_is_mended(demo, console):
    console.serve()
    path = demo.folder / "sales.yaml"
    whole = path.read_text()
    path.write_text(whole.replace("SalesData.query]", "SalesData.query"))
    page = console.open("/build/definitions/agent/Sales")
    expect(page.locator(".cm-lintRange-error")).to_be_visible()
    audit(page, "yaml")
    page.get_by_role("link", name="Definitions").first.click()
    page.get_by_role("region", name="Problems").get_by_role("link", name="sales.yaml").click()
    page.locator(".cm-line", has_text="SalesData.query").click()
    page.keyboard.press("End")
    page.keyboard.type("]")
    save(page)
    assert path.read_text() == whole


def test_every_kind_has_its_editor(office, console):
    office.write("{kind: user, name: una}")
    page = console.serve().open("/build/definitions")
    expect(page.get_by_role("link", name="una")).to_be_visible()
    for kind in kinds():
        title = page.get_by_role("heading", level=1).inner_text()
        page.evaluate("(to) => history.pushState(null, '', to)", f"/build/definitions/{kind}")
        expect(page.get_by_role("heading", level=1)).not_to_have_text(title)
        expect(field(page, "Name")).to_be_visible()
