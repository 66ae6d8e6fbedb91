from datetime import UTC, datetime, timedelta
from decimal import Decimal

from playwright.sync_api import expect

from deskhand.accounts.passwords import Passwords
from deskhand.llm.messages import ModelReply
from deskhand.llm.usage import tallies
from deskhand.runs.state import State
from deskhand.testing import ScriptedModel, say
from tests.console.visiting import audit

OLD, NEW = "the first long password", "another long password"


def use_a_model_for_weeks(console, user):
    state, today = console.served.site.services[State], datetime.now(UTC).date()
    for back in range(1, 21):
        day = today - timedelta(back)
        call = tallies.ModelCall(f"{user}{back}", day, user, (), ("Sales",), "hosted")
        reply = ModelReply(input_tokens=9_000 + back * 7 % 11 * 2_000, output_tokens=3_000)
        tallies.add(state, call, reply, Decimal("0.05") * (1 + back % 4))


def test_change_my_password_and_make_and_revoke_a_token(demo, console):
    passwords = Passwords(console.serve().served.site.visitor())
    passwords.use_link(passwords.new_link("maya")[0], OLD)
    page = console.open("/account", "maya")
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Change password").click()
    dialog.get_by_label("Current password").fill("not the right one")
    dialog.get_by_label("New password").fill(NEW)
    dialog.get_by_label("The same again").fill(NEW)
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("The current password is wrong.")
    audit(page, "account-password")
    dialog.get_by_label("Current password").fill(OLD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your password is changed.")).to_be_visible()
    passwords.sign_in("maya", NEW)

    page.get_by_role("button", name="New token").click()
    dialog.get_by_label("What it is for").fill("Monthly report")
    page.keyboard.press("Enter")
    token = dialog.get_by_label("Your token").input_value()
    dialog.get_by_role("button", name="Done").click()
    with_it = {"Authorization": f"Bearer {token}"}
    assert console.served(None).get("/api/me", headers=with_it).json()["user"] == "maya"
    expect(page.get_by_role("list", name="Your tokens")).to_contain_text("Monthly report")
    assert token not in page.content()
    audit(page, "account")

    page.get_by_role("button", name="Revoke Monthly report").click()
    dialog.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("You have no tokens.")).to_be_visible()
    assert console.served(None).get("/api/me", headers=with_it).status_code == 401


def test_usage_is_everyones_on_its_page_and_my_own_in_my_account(demo, console):
    console.serve(ScriptedModel(say('{"contact_type": "Person"}')))
    assert console.desk.call("ContactType.record", {"key": 1}).status == "done"
    for user in ("maya", "fiona"):
        use_a_model_for_weeks(console, user)
    page = console.open("/build/usage")
    calls = page.get_by_role("group", name="Calls of a model").locator("p").nth(1)
    expect(calls).to_have_text("41")
    expect(page.get_by_role("group", name="Cost")).to_contain_text("5.00")
    expect(page.get_by_role("table", name="Usage by user")).to_contain_text("fiona")
    expect(page.locator(".barlayer")).to_have_count(2)
    audit(page, "usage")
    page.get_by_role("tab", name="By action").click()
    page.get_by_label("Period").select_option("Last 12 months")
    page.reload()
    expect(page.get_by_role("table", name="Usage by action")).to_contain_text("ContactType.record")
    expect(page.get_by_role("img", name="Tokens by month")).to_be_visible()

    page.goto("/account")
    expect(calls).to_have_text("1")
