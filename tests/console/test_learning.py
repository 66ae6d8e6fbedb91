import threading

from playwright.sync_api import expect

from deskhand.ml import process
from tests.console.visiting import audit

DAYS_LATE = """
kind: predictor
name: DaysLate
description: Says how many days late an invoice will be paid.
table: receivables
target: days_late
exclude: [late_risk]
seconds: 1
"""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def confirm(page, verb):
    button(page.get_by_role("dialog"), verb).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def actions_run(console):
    """Apart from the worker's chores."""
    runs = console.served().get("/api/runs").json()["items"]
    return [each["action"] for each in runs[::-1] if not each["action"].endswith(".sync")]


def hold_trainings(monkeypatch):
    go_on, train = threading.Event(), process._Child.train
    monkeypatch.setattr(process._Child, "train", lambda *given: go_on.wait(120) and train(*given))
    return go_on


def test_train_a_model_through_a_reload_and_activate_it(demo, console, monkeypatch):
    go_on = hold_trainings(monkeypatch)
    page = console.serve().open("/learning")
    expect(page.get_by_role("link", name="LatePayment")).to_contain_text("Not trained")
    audit(page, "learning")
    page.get_by_role("link", name="LatePayment").click()
    expect(page.get_by_label("days_late")).to_be_disabled()
    page.get_by_label("sent_by").uncheck()
    page.get_by_label("Seconds allowed").fill("1")
    button(page, "Train").dblclick()
    expect(button(page, "Stop")).to_be_visible()

    page.reload()
    expect(page.get_by_role("region", name="Training")).to_contain_text("Reading the rows")
    expect(page.get_by_label("sent_by")).not_to_be_checked()
    audit(page, "learning-training")
    go_on.set()
    expect(page.get_by_role("table", name="Confusion matrix")).to_have_count(5)
    page.get_by_role("article").first.scroll_into_view_if_needed()
    audit(page, "learning-cards")

    button(page.get_by_role("row", name="Linear"), "Activate").click()
    confirm(page, "Activate")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_role("article", name="Linear")).to_contain_text("In use")

    assert actions_run(console) == ["LatePayment.train", "LatePayment.activate"]
    [model] = console.desk.call("LatePayment.models").output["models"]
    assert (model["name"], model["state"]) == ("linear", "active")
    assert "sent_by" not in [each["field"] for each in model["importance"]]

    page.get_by_role("tab", name="Evaluation").click()
    page.get_by_label("Only rows where").fill("idd <= 200")
    button(page, "Evaluate").click()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'id'?")
    page.get_by_label("Only rows where").fill("id <= 200")
    button(page, "Evaluate").click()
    tested = console.desk.call("LatePayment.evaluate", {"where": "id <= 200"}).output["all_rows"]
    expect(page.get_by_role("article", name="All rows")).to_contain_text(
        f"{tested['accuracy']:.1%}"
    )
    audit(page, "learning-evaluation")


def test_a_number_has_error_plots_and_a_server_without_the_extra_says_so(
    demo, console, monkeypatch
):
    demo.write(DAYS_LATE, "days_late.yaml")
    console.serve().desk.call("DaysLate.train")
    monkeypatch.setattr(process, "find_spec", lambda name: None)
    page = console.open("/learning/DaysLate")
    expect(page.get_by_role("alert").first).to_contain_text("pip install")
    expect(button(page, "Train")).to_have_count(0)
    expect(page.locator(".barlayer")).to_have_count(5)
    page.get_by_role("article").first.scroll_into_view_if_needed()
    audit(page, "learning-errors")

    button(page, "Discard all").click()
    confirm(page, "Discard all")
    expect(page.get_by_text("No model yet")).to_be_visible()
    assert console.desk.call("DaysLate.models").output == {"models": []}


def test_train_a_detector_and_follow_a_flagged_row_to_its_record(demo, console):
    page = console.serve().open("/learning/OddPayment")
    expect(page.get_by_text("Not trained yet")).to_be_visible()
    button(page, "Train").click()
    flagged = page.get_by_role("table", name="Flagged rows")
    expect(flagged).to_contain_text("far higher than usual")
    audit(page, "learning-flagged")

    page.get_by_role("tab", name="Models").click()
    expect(page.get_by_text("6 rows", exact=True)).to_be_visible()
    audit(page, "learning-groups")
    page.get_by_label("Find a supplier_id").fill("6")
    page.reload()
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    button(page, "6").click()
    confirm(page, "Train this group")
    expect(button(page, "Train")).to_be_enabled()

    page.get_by_role("tab", name="Flagged rows").click()
    flagged.locator("tbody button").first.click()
    page.wait_for_url("**/tables/supplier_payments?record=*")
    assert actions_run(console) == ["OddPayment.train"] * 2
    rows = console.desk.call("OddPayment.models").output["rows"]
    assert max(rows, key=lambda row: row["trained_at"])["group"] == 6

    console.desk.call("OddPayment.batch")
    page.goto("/learning/OddPayment?tab=evaluation")
    page.get_by_label("Label field").fill("is_odd")
    button(page, "Evaluate").click()
    expect(page.get_by_role("article", name="All rows")).to_contain_text("312 rows with a label")
    audit(page, "learning-labels")

    fiona = console.open("/tables/supplier_payments", "fiona")
    button(fiona, "Odd records").click()
    flagged = fiona.get_by_role("table", name="Flagged rows")
    expect(flagged).to_contain_text("far higher than usual")
    audit(fiona, "odd-records")
    flagged.locator("tbody button").first.click()
    button(detector := fiona.get_by_role("group", name="Odd payment"), "Check").click()
    expect(detector.get_by_text("Unusual", exact=True)).to_be_visible()
