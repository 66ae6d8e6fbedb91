"""The states that earlier versions have left. kept/make.py says what is in them."""

from deskhand import Deskhand
from tests.housekeeping.kept.make import HERE, furnish
from tests.support.directory import keys, synced


def test_a_kept_state_is_answered_predicts_and_searches(office, state_url):
    kept = sorted(HERE.glob("*.jsonl"))
    assert kept
    for file in kept:
        (office.folder / "company.db").unlink(missing_ok=True)
        db = furnish(office.folder)
        Deskhand.restore(office.folder, file, replace=True)
        with Deskhand.open(office.folder) as desk:
            assert synced(desk)["embedded"] == 0
            assert keys(desk, "coper ketle")[0] == 1

            predicted = [desk.call("Late", {"amount": n}).output["prediction"] for n in (20, 480)]
            assert predicted == ["on time", "late"]

            [waiting] = desk.waiting()
            assert desk.answer(waiting["run"], approve=True).status == "done"
            desk.catch_up()
        assert db.rows("SELECT name FROM customer WHERE id = 2") == [("Juniper Kitchen",)]
        # The waiting run had billed 1001 in the database of its day, and must not do so again.
        assert db.rows("SELECT amount FROM invoice WHERE amount > 1000") == [(1002,)]
