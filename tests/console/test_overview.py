import re

from playwright.sync_api import expect

from tests.console.visiting import audit

HOSTED = """
{kind: model, name: claude, description: For hard questions., provider: anthropic}
---
kind: model
name: office
provider: openai-compatible
id: qwen3-32b
base_url: http://gpu.example/v1
---
{kind: alias, name: standard, stable: [office, claude], preview: claude}
"""


def test_a_builder_finds_an_action_and_where_its_data_goes(demo, console):
    demo.write(HOSTED, "models.yaml")
    page = console.serve().open("/build/actions")
    expect(page.get_by_role("button", name="AccountBalance")).to_be_visible()
    page.get_by_text("Writes", exact=True).first.click()
    page.get_by_label("Search actions").fill("sales")
    expect(page.get_by_role("button", name="PlaceOrder")).to_contain_text("Writes")
    audit(page, "catalogue")
    page.get_by_text("All", exact=True).click()
    page.get_by_label("Search actions").fill("lists customers")
    page.get_by_role("button", name="ListCustomers").click()
    page.reload()
    expect(page.get_by_role("list", name="Inputs")).to_contain_text("city")
    expect(page.get_by_role("list", name="Gives rows")).to_contain_text("Credit")
    audit(page, "action")

    page.goto("/build/network")
    sales = page.get_by_role("button", name=re.compile("^Sales"))
    expect(sales).to_be_visible()
    audit(page, "network")
    sales.press("Enter")
    expect(page.get_by_role("list", name="Tools")).to_contain_text("PlaceOrder")
    page.get_by_role("button", name="Data and models").click()
    expect(page.get_by_text("Sent to gpu.example, or failing that Anthropic")).to_be_visible()
    expect(page.get_by_text("Stays on this server")).to_be_visible()

    page.goto("/build/models")
    expect(page.get_by_role("list", name="Aliases")).to_contain_text("qwen3-32b gpu.example")
    audit(page, "models")


def test_admin_sees_what_a_user_may_do_and_lets_them_set_a_password(demo, console):
    page = console.serve().open("/build/people")
    expect(page.get_by_role("button", name="maya")).to_contain_text("Not set")
    audit(page, "people")
    page.get_by_role("button", name="maya").click()
    expect(page.get_by_role("list", name="Tables of sales")).to_contain_text("Hides cost")
    page.get_by_role("button", name="Make a password link").click()
    link = page.get_by_label("Password link").input_value()
    audit(page, "user")

    hers = console.open(link, user=None)
    for label in ("New password", "The same again"):
        hers.get_by_label(label).fill("a long enough password")
    hers.get_by_role("button", name="Set password").click()
    expect(hers.get_by_role("button", name="maya")).to_be_visible()
    hers.goto("/build/people")
    expect(hers.get_by_text("Your roles do not cover this page")).to_be_visible()
