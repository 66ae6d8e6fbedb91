from playwright.sync_api import expect

from tests.console.visiting import NARROW, audit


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
