import json

from playwright.sync_api import expect

from deskhand.server.signin.welcome import first_link
from tests.console.chatting import button
from tests.server.signin.company import PASSWORD
from tests.server.signin.issuer import Issuer


def fill_in(page, press, fields):
    for label, text in fields.items():
        page.get_by_label(label).fill(text)
    button(page, press).click()


def test_a_browser_signs_in_by_link_by_password_and_at_a_provider(office, console):
    issuer = office.enter_context(Issuer())
    office.write(json.dumps(issuer.definition(roles={"sales": "clerk"})))
    office.write("{kind: role, name: clerk}", "roles.yaml")
    page = console.serve().open(first_link(console.served.site), user=None)
    setting = "Set password and sign in"
    fill_in(page, setting, {"New password": PASSWORD, "The same again": f"{PASSWORD}!"})
    expect(page.get_by_text("The two passwords differ.")).to_be_visible()
    fill_in(page, setting, {"New password": PASSWORD, "The same again": PASSWORD})
    expect(page.get_by_role("link", name="Definitions")).to_be_visible()
    assert page.evaluate("document.cookie + location.hash") == ""

    # Another port is the same site, so the browser does send the cookie from there.
    page.goto(issuer.url)
    page.set_content(f"<form method=post action={console.url}/api/tokens><button>Go</button>")
    button(page, "Go").click()
    expect(page.get_by_text("cross_site")).to_be_visible()

    page.goto("/")
    page.get_by_role("button", name="admin").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto("/inbox")
    fill_in(page, "Sign in", {"User name": "admin", "Password": "wrong"})
    expect(page.get_by_text("The user name or the password is wrong.")).to_be_visible()
    fill_in(page, "Sign in", {"Password": PASSWORD})
    expect(page.get_by_role("heading", name="Inbox")).to_be_visible()

    page = console.open("/auth/sign-in?next=/api/me", user=None)
    page.get_by_role("link", name="Continue with").click()
    expect(page.get_by_text('"user": "pat@example.com"')).to_be_visible()
