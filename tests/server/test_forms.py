import pytest

from tests.support.serving import refusal_of

FORMS = """
kind: form
name: QuickBill
action: Bill
with: {note: "${reference}${suffix}"}
fields:
  reference: {label: Our reference}
  suffix: {}
  hint: {}
  letter: {lines: 5}
  amount: {label: Total, default: 7}
sections:
  - {title: Bill, fields: [customer, amount, reference, suffix]}
  - {title: Letter, fields: [hint, letter]}
buttons:
  write: {call: Writer, with: {message: "About ${hint}"}, fill: {letter: letter, suffix: text}}
---
kind: form
name: Letters
fields: {hint: {}, letter: {}}
buttons:
  write: {call: Writer, with: {message: "${hint}"}, fill: {letter: letter}}
---
kind: role
name: cashier
actions: Bill
tables: {invoice: {allow: [read, create]}, line: {allow: create}}
---
{kind: user, name: cass, roles: cashier}
---
{kind: role, name: scribe, actions: Writer}
---
{kind: user, name: sid, roles: scribe}
---
{kind: server, name: main, embed_in: ["HTTPS://Crm.test:443/", "http://shop.test:8080"]}
"""
WRITE = "/api/forms/QuickBill/buttons/write"


@pytest.fixture(scope="module", autouse=True)
def _forms(firm):
    firm.office.write(FORMS, "forms.yaml")


def names_for(client):
    return {each["name"]: each["purpose"] for each in client.get("/api/forms").json()["items"]}


def test_a_form_and_its_buttons_follow_the_rights_to_their_actions(firm):
    assert names_for(firm()).items() >= {"Letters": "designed", "Writer": "drafts"}.items()
    assert names_for(firm("reed")) == {"Customers": "reads", "Assistant": "chats"}
    for name in ("QuickBill", "Letters", "Bill", "Nothing"):
        assert refusal_of(firm("reed").get(f"/api/forms/{name}")) == (404, "not_found")
        assert refusal_of(firm("reed").post(f"/api/forms/{name}", json={})) == (404, "not_found")

    assert [it["section"] for it in firm().get("/api/forms/QuickBill").json()["buttons"]] == [1]
    assert firm("cass").get("/api/forms/QuickBill").json()["buttons"] == []
    assert refusal_of(firm("cass").post(WRITE, json={})) == (404, "not_found")


def test_a_form_that_is_sent_twice_writes_once(firm, note):
    body, key = {"values": {"customer": 1, "reference": note}}, {"Idempotency-Key": note}
    first, second = (
        firm("rita").post("/api/forms/QuickBill", json=body, headers=key) for _ in "12"
    )
    assert first.json()["run"] == second.json()["run"]
    assert firm.ended(first.json()["run"])["status"] == "done"
    assert firm.billed(note) == [7]


def test_a_button_sends_only_its_fields_and_fills_from_an_artifact(firm):
    values = {"hint": "tea", "reference": "private", "amount": "not yet a number"}
    run = firm().post(WRITE, json={"values": values}).json()["run"]
    firm.ended(run, "admin")
    assert firm.desk.trace(run)["input"] == {"message": "About tea"}
    filling = firm().get(f"{WRITE}/runs/{run}").json()["values"]
    assert filling == {"letter": "Dear Frank", "suffix": "You said: About tea"}

    other = firm.call("Customers", user="admin").json()["run"]
    assert refusal_of(firm().get(f"{WRITE}/runs/{other}")) == (409, "conflict")


def test_another_users_press_looks_like_none(firm):
    run = firm.call("Writer", {"message": "Hello"}, user="admin").json()["run"]
    reply = firm("sid").get(f"/api/forms/Letters/buttons/write/runs/{run}")
    assert refusal_of(reply) == (404, "unknown_run")


@pytest.mark.parametrize(
    ("path", "values", "said"),
    [
        (WRITE, {}, "Fill in 'Hint' first."),
        (WRITE, {"hint": ["a"]}, "'hint' must be text"),
        ("/api/forms/QuickBill", {"reference": "x"}, "'customer' is required."),
        ("/api/forms/QuickBill", {"customer": 1, "note": "x"}, "There is no input 'note'."),
        ("/api/forms/Letters", {}, "has no action"),
    ],
)
def test_wrong_values_start_nothing(firm, path, values, said):
    reply = firm().post(path, json={"values": values})
    assert refusal_of(reply) == (422, "invalid_input")
    assert said in reply.json()["error"]["message"]


@pytest.mark.parametrize("origin", ["", "null", "http://crm.test", "https://crm.test *"])
def test_a_site_that_is_not_listed_gets_no_frame(firm, origin):
    assert firm(None).get("/embed", params={"origin": origin}).status_code == 403


def test_a_listed_origin_is_spelt_as_a_browser_spells_it(firm):
    for origin in ("https://crm.test", "http://shop.test:8080"):
        assert firm(None).get("/embed", params={"origin": origin}).status_code != 403
