"""A trained detector, through the desk."""

import re

import pytest

from deskhand.app import visitor_of
from deskhand.records.browsing.records import Records
from tests.ml.anomalies.payments import SLIP, fill, furnish, output_of, pay, states, verdict
from tests.support.serving import Served, refusal_of
from tests.support.workspaces import failure_of, rows_of


def test_each_group_has_its_own_idea_of_usual(trained, db):
    desk = furnish(trained, fill(db)).open()
    odd, usual = verdict(desk, "Acme", 5000), verdict(desk, "Bolt", 5000)
    assert (odd["anomaly"], odd["pooled"], odd["notes"]) == (True, False, [])
    assert re.fullmatch(
        r"amount \(5,000\) is far higher than usual for this supplier: "
        r"most are between 8\d\.\d\d and 11\d\.\d\d\.",
        odd["reason"],
    )
    assert (usual["anomaly"], usual["reason"]) == (False, "Nothing stands out.")
    assert odd["score"] > 6 > 2 > usual["score"]

    assert output_of(desk.call("Odd.batch"))["saved"] == 143
    reason = output_of(desk.call("Odd.record", {"key": SLIP}))["reason"]
    assert db.rows("SELECT id, why FROM payments WHERE flagged") == [(SLIP, reason)]


def test_tiny_new_and_missing_groups_use_the_pooled_model_and_say_so(desk):
    for supplier, note in (("Dash", "no model of"), ("Zed", "no model of"), (None, "no supplier")):
        usual, odd = verdict(desk, supplier, 700), verdict(desk, supplier, 1e10)
        assert (usual["anomaly"], odd["anomaly"], odd["pooled"]) == (False, True, True)
        assert note in odd["notes"][0]
        assert "supplier" not in odd["reason"]


def test_an_unseen_category_is_odd_and_an_empty_field_gets_a_note(desk):
    found = verdict(desk, "Acme", None, method="cash")
    assert found["anomaly"]
    assert found["reason"].startswith("method ('cash') has a rare value for this supplier")
    assert found["notes"] == ["amount is empty, and was not checked."]
    nothing = output_of(desk.call("Odd"))
    assert (nothing["score"], nothing["reason"]) == (0, "No field could be checked.")


def test_a_caller_with_some_rows_learns_nothing_of_the_others(desk):
    whole, limited = (verdict(desk, "Bolt", 1, who, "cash") for who in ("clerk", "limited"))
    assert "'transfer'" in whole["reason"]
    assert limited == whole | {
        "reason": "amount is far lower than usual for this supplier. "
        "method has a rare value for this supplier."
    }
    for operation in ("Odd.train", "Odd.models"):
        assert "do not cover" in failure_of(desk.call(operation, user="limited"))[1]
        assert failure_of(desk.call(operation, user="clerk"))[0] == "forbidden"
    assert failure_of(desk.call("Odd", {"amount": 1}, user="outsider"))[0] == "forbidden"


def test_hidden_fields_are_never_named(desk):
    given = output_of(desk.call("Odd", {"amount": 1e10}, user="blind"))
    stored = output_of(desk.call("Odd.record", {"key": SLIP}, user="blind"))
    assert (given["anomaly"], stored["anomaly"], stored["pooled"]) == (True, False, True)
    assert "your roles do not cover" in stored["notes"][0]
    assert not re.search("supplier|method|Acme", f"{given} {stored}")
    assert failure_of(desk.call("Odd", {"supplier": "Acme"}, user="blind"))[0] == "invalid_input"


def test_the_console_shows_no_more_than_the_operations_would(trained, sqlite_db):
    fill(sqlite_db).run("UPDATE payments SET amount = 1e7 WHERE id = 100")
    served = Served(furnish(trained, sqlite_db))
    users = ("clerk", "limited", "blind", "outsider")
    whole, limited, blind, none = (served(who).get("/api/learning/Odd/flagged") for who in users)
    assert [each["record"]["id"] for each in whole.json()["rows"]] == [100, SLIP]
    (own,) = limited.json()["rows"]
    assert (own["record"]["id"], limited.json()["checked"]) == (SLIP, 9)
    assert own["reason"] == "amount is far higher than usual for this supplier."
    assert blind.json()["rows"] and not re.search("supplier|method|Bolt", blind.text)
    assert refusal_of(none) == (403, "forbidden")
    for who in ("clerk", "limited"):
        assert refusal_of(served(who).get("/api/learning/Odd/groups")) == (403, "forbidden")


def test_a_table_tells_of_its_detector_as_far_as_each_user_may_know(office, sqlite_db):
    hiding = ("hide: [supplier, method]", "hide: why")
    onlooker = "{kind: role, name: eyes, tables: {payments: {allow: read}}}"
    furnish(office, fill(sqlite_db), *hiding).write(onlooker, "role.yaml")
    desk = office.write("{kind: user, name: onlooker, roles: eyes}", "user.yaml").open()

    def told(user):
        layout = Records(visitor_of(desk, user), "payments").layout()
        filled = [each["name"] for each in layout["fields"] if each["filled_by_a_model"]]
        return filled, [(each["operations"], each["fills"]) for each in layout["models"]]

    both = ["flagged", "why"]
    assert told("admin") == (both, [(["record", "save"], both)])
    assert told("clerk") == (both, [(["record"], both)])
    assert told("blind") == (["flagged"], [(["record"], ["flagged"])])
    assert told("onlooker") == (both, [])


def test_sensitivity_moves_the_threshold_with_no_training(trained, sqlite_db, desk):
    amounts = range(120, 260, 10)
    scores = [verdict(desk, "Acme", amount)["score"] for amount in amounts]
    for sensitivity, threshold in (("low", 6), ("high", 3)):
        furnish(trained, sqlite_db, "save:", f"sensitivity: {sensitivity}\nsave:")
        flags = [verdict(desk, "Acme", amount)["anomaly"] for amount in amounts]
        assert flags == [each >= threshold for each in scores] != [each >= 4 for each in scores]
    assert "stale" not in states(desk).values()


def test_models_are_listed_page_by_page(desk, first_training):
    groups = {"ready": 3, "pooled": 1, "untrained": 0}
    assert first_training[0] == {"rows": 143, "read_all": True, "groups": groups, "warnings": []}
    first, last = (output_of(desk.call("Odd.models", {"limit": 3, "offset": n})) for n in (0, 3))
    assert (first["truncated"], last["truncated"]) == (True, False)
    assert [tuple(each.values())[:4] for each in first["rows"] + last["rows"]] == [
        ("pooled", None, 143, "ready"),
        ("group", "Acme", 60, "ready"),
        ("group", "Bolt", 60, "ready"),
        ("group", "Crate", 20, "ready"),
        ("group", "Dash", 3, "pooled"),
    ]
    assert rows_of(desk.call("Odd.models", {"group": "Dash"})) == last["rows"][1:]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[amount, method]", "[amount]"),
        ("[amount, method]", "[amount, wrong]"),
        ("save:", "where: id > 1\nsave:"),
        ("save:", "algorithm: isolation_forest\nsave:"),
    ],
)
def test_after_a_change_the_models_are_stale_and_serve_on(trained, sqlite_db, old, new):
    desk = furnish(trained, fill(sqlite_db), old, new).open()
    assert set(states(desk).values()) == {"stale"}
    found = verdict(desk, "Acme", 5000)
    assert found["anomaly"]
    assert found["notes"][0].endswith("Train it again.")


def test_a_changed_column_makes_them_stale(trained, postgres_db):
    fill(postgres_db).run("ALTER TABLE payments ALTER amount TYPE TEXT")
    desk = furnish(trained, postgres_db).open()
    assert set(states(desk).values()) == {"stale"}
    assert "not learnt what is usual for amount" in verdict(desk, "Acme", "9")["notes"][1]


def test_a_table_that_now_stands_for_another_makes_them_stale(desk, trained, sqlite_db):
    sqlite_db.run("ALTER TABLE payments RENAME TO archive")
    sources = (trained.folder / "source.yaml").read_text()
    trained.write(sources.replace("source: db}", "source: db, physical: archive}"), "source.yaml")
    assert set(states(desk).values()) == {"stale"}


def test_models_of_another_grouping_do_not_serve(trained, sqlite_db):
    desk = furnish(trained, fill(sqlite_db), "group_by: supplier", "group_by: wrong").open()
    code, message = failure_of(desk.call("Odd", {"amount": 1}))
    assert (code, "deskhand train Odd" in message) == ("stale_model", True)


def test_an_evaluation_tells_new_rows_from_those_trained_on(trained, db):
    pay(fill(db), "Acme", 100, 5)
    pay(db, "Acme", 9000, 2, wrong=True)
    pay(db, "Acme", 100, 1, wrong=True)
    desk = furnish(trained, db).open()
    found = output_of(desk.call("Odd.evaluate", {"label": "wrong"}))
    assert found["confusion"] == {"caught": 3, "missed": 1, "false_alarms": 0, "passed": 147}
    assert (found["rows"], found["rows_trained_on"], found["recall"]) == (151, 143, 0.75)
    new = output_of(desk.call("Odd.evaluate", {"label": "wrong", "where": "id > 143"}))
    assert found["new_rows"].items() <= new.items()
    assert (new["rows"], new["rows_trained_on"]) == (8, 0)


def test_a_label_may_be_a_decimal_and_blank_text_is_no_label(desk, sqlite_db):
    sqlite_db.run("UPDATE payments SET why = CASE WHEN id > 100 THEN '' ELSE wrong * 1.0 END")
    found = output_of(desk.call("Odd.evaluate", {"label": "why"}))
    assert (found["rows"], found["recall"]) == (100, 1)


def test_an_evaluation_without_usable_labels_says_what_to_do(desk, sqlite_db):
    sqlite_db.run("UPDATE payments SET why = 'maybe'")
    for label, advice in {
        None: "Give `label`",
        "wrng": "Did you mean 'wrong'?",
        "amount": "cannot be the label",
        "flagged": "no row has one",
        "why": "143 rows hold something else",
    }.items():
        assert advice in failure_of(desk.call("Odd.evaluate", {"label": label}))[1]
