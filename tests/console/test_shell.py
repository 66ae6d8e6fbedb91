from playwright.sync_api import expect

from deskhand.server.signin.welcome import first_link
from tests.console.visiting import NARROW, audit

PASSWORD = "a long enough password"


def test_admin_sets_a_password_signs_out_and_comes_back_to_the_page_asked_for(demo, console):
    page = console.serve().open(first_link(console.served.site), user=None)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    page.wait_for_url("**/chat")
    expect(page.get_by_role("link", name="Definitions")).to_be_visible()

    page.get_by_role("button", name="admin").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto("/inbox")
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()


def test_staff_get_their_own_menu_on_a_phone_too(demo, console):
    page = console.serve().open("/build/nothing", "maya")
    expect(page.get_by_text("There is no page at this address")).to_be_visible()
    expect(page.get_by_role("link", name="Definitions")).to_have_count(0)
    audit(page, "not-found")

    page.set_viewport_size(NARROW)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("dialog").get_by_role("link", name="Inbox").click()
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
