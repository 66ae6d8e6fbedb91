"""A search shows a user what it would show on a table that held only what they may see."""

import pytest

from deskhand.core.values import to_text
from tests.support.directory import Directory, exact_keys, found, keys, synced
from tests.support.workspaces import failure_of

OWN = "rows: 'rep = :user_name'"


def test_a_row_rule_applies_before_the_limit(directory):
    directory.add(2100, "Robert Jones").add(2100, "Zelda Quark", first=5000)
    desk = directory.define(search="exact: email").grant(OWN).office.open()
    for own in (2100, 30, 0):
        rep = f"CASE WHEN id < {5000 + own} THEN 'rita' END"
        directory.db.run(f"UPDATE person SET rep = {rep} WHERE id >= 5000")
        rows = keys(desk, "Robert Jones 7", "rita", limit=20)
        assert (rows[0], len(rows)) == (1, min(20, own + 3))
        assert all(key in (1, 2, 4) or 5000 <= key < 5000 + own for key in rows)
        for text in ("3", "maria@example.com", "Robert Jones 7"):
            assert exact_keys(desk, text, "rita") == []


def test_every_rule_finds_the_same_as_a_table_of_its_rows_alone(sqlite_directory):
    directory, texts = sqlite_directory.add(2600, "Robert Jones"), ["Robert 1200", "Jones 77"]
    desk = directory.define().office.open()
    seen = {}
    for every in (2, 20, 200):
        directory.grant(f"rows: id % {every} = 0")
        seen[every] = [found(desk, text, "rita", limit=1) for text in texts]
    for every, rows in seen.items():
        directory.db.run(f"DELETE FROM person WHERE id % {every} <> 0")
        synced(desk)
        assert [found(desk, text, limit=1) for text in texts] == rows


def test_a_hidden_field_shows_in_no_label_and_moves_no_score(directory):
    directory.define(search="exact: email, show: [email, city]", fields="name, alias")
    desk = directory.grant("hide: [alias, email]").office.open()
    texts = ["Falcon", "Robert Jones Falcon", "rob@example.com", "Robert Jones"]
    assert keys(desk, "Falcon")[0] == 1
    before = [found(desk, text, "rita") for text in texts]
    assert before[3][0] == {"key": 1, "label": "Robert Jones (Leeds)", "score": 1, "exact": True}
    directory.db.run("UPDATE person SET alias = NULL, email = NULL")
    synced(desk)
    assert [found(desk, text, "rita") for text in texts] == before


def test_with_several_roles_each_cell_counts_only_where_it_shows(directory):
    directory.add(300, "Filler").db.run("UPDATE person SET alias = 'Osprey' WHERE id >= 100")
    directory.define(search="exact: email", fields="name, alias")
    desk = directory.grant("hide: [alias, email]", OWN).office.open()
    assert found(desk, "Heron", "rita")[0]["label"] == "Maria Garcia Heron"
    assert exact_keys(desk, "mg@example.com", "rita") == [4]
    texts = ["Osprey", "Puffin", "maria@example.com", "Maria Garcia Osprey"]
    before = [found(desk, text, "rita") for text in texts]
    directory.db.run("UPDATE person SET alias = NULL, email = NULL WHERE rep = 'sam'")
    synced(desk)
    assert [found(desk, text, "rita") for text in texts] == before


def test_two_roles_together_show_a_whole_name(sqlite_directory):
    sqlite_directory.define(fields="name, alias").grant("hide: alias", f"{OWN}, hide: name")
    desk = sqlite_directory.office.open()
    assert exact_keys(desk, "Robert Jones Falcon", "rita") == [1]
    assert exact_keys(desk, "Maria Garcia Osprey", "rita") == []


def test_a_field_that_becomes_hidden_stops_matching_at_once(sqlite_directory):
    sqlite_directory.add(100, "Filler").define(fields="name, alias").grant("")
    desk = sqlite_directory.office.open()
    assert found(desk, "Falcon", "rita")[0]["label"] == "Robert Jones Falcon"
    sqlite_directory.grant("hide: alias")
    after = found(desk, "Falcon", "rita")
    sqlite_directory.db.run("UPDATE person SET alias = NULL")
    synced(desk)
    assert after == found(desk, "Falcon")


def test_an_old_index_does_not_serve_rows_that_hide_one_of_its_fields(
    sqlite_directory, word_models
):
    synced(desk := sqlite_directory.define(fields="name, alias").office.open())
    sqlite_directory.define().grant("hide: alias", OWN)
    word_models.before_each = lambda *asked: len(asked[1]) == 6 and word_models.fail(*asked)
    assert failure_of(desk.call("Find", {"text": "Quentin"}, user="rita"))[0] == "model_unavailable"
    word_models.before_each = lambda *asked: None
    assert keys(desk, "Quentin", "rita")[0] == 5


def test_the_embeddings_filter_holds_though_its_field_is_hidden(directory):
    desk = directory.define("where: active = 1").grant("hide: [active, name]").office.open()
    assert found(desk, "1", "rita") == [{"key": 1, "label": "1", "score": 1, "exact": True}]
    assert found(desk, "5", "rita") == found(desk, "Robert Jones", "rita") == []


def test_a_filter_that_fails_on_a_hidden_row_does_not_tell(postgres_db, office, word_models):
    directory = Directory(office, postgres_db).define(search="where: '100 / (badge - 71) <> 0'")
    rule = "rows: \"id IN (SELECT id FROM person WHERE rep = 'rita')\""
    assert sorted(keys(directory.grant(rule).office.open(), "Maria", "rita")) == [1, 2, 4]


@pytest.mark.parametrize("grant", ["hide: id", "hide: city", None])
def test_a_search_that_cannot_serve_a_user_is_not_offered(sqlite_directory, word_models, grant):
    office = sqlite_directory.define(search="where: city <> ''").grant(grant or "").office
    if grant is None:
        rights = "{kind: role, name: r, actions: '*'}\n---\n{kind: user, name: rita, roles: r}"
        office.write(rights, "rights.yaml")
    desk = office.open()
    assert "Find" not in [action["name"] for action in desk.actions(user="rita")]
    assert failure_of(desk.call("Find", {"text": "1"}, user="rita")) == (
        "forbidden",
        "Find uses data that the roles of rita do not cover.",
    )
    assert word_models.asked == []


def test_a_users_first_search_tells_nothing_of_other_rows(sqlite_directory, word_models):
    desk = sqlite_directory.define().grant(OWN).office.open()
    word_models.before_each, events = word_models.fail, []
    failed = desk.call("Find", {"text": "Robert"}, user="rita", on_event=events.append)
    assert failure_of(failed)[0] == "model_unavailable"
    assert "deskhand sync Names" in failed.error["message"]
    assert "quentin" in failure_of(desk.call("Names.sync"))[1].casefold()
    word_models.before_each = lambda model_id, texts: None
    done = desk.call("Find", {"text": "Robert"}, user="rita", on_event=events.append)
    assert {event.type for event in events} == {"started", "finished"}
    traces = [desk.trace(each.run, user="rita") for each in (failed, done)]
    assert "quentin" not in to_text([events, traces]).casefold()
    assert failure_of(desk.call("Names.sync", user="rita"))[0] == "forbidden"
