import json

from deskhand.testing import ScriptedModel, call, say
from tests.connectors.images.studio import AS_TEXT, KEY, MADE, bytes_of, failing
from tests.llm.hosted.bedrock import SECRET
from tests.support.network import HANG_UP
from tests.support.workspaces import failure_of

MILL = {"prompt": "A mill"}
BLOCKED = "This request has been blocked by our content filters."


def spent(desk):
    total = desk.usage()["total"]
    return total["model_calls"], total["cost"]


def test_images_are_priced_and_count_against_budgets(studio):
    budget = "{kind: budget, name: Art, per: day, cost: 0.25, models: [gpt, nova, sd]}"
    desk = studio.office.write(budget, "budget.yaml").open()
    desk.call("Gpt.text_to_image", MILL)
    assert desk.call("Nova.text_to_image", MILL | {"count": 2}).usage["output_tokens"] > 2_000
    assert spent(desk) == (2, 0.121)
    short = desk.call("Stable.text_to_image", MILL | {"count": 4}).output
    assert len(short["artifacts"]) == 2
    assert short["note"].startswith("Only 2 of 4 images were made. The budget Art is used up")
    assert failure_of(desk.call("Nova.text_to_image", MILL))[0] == "budget_exceeded"
    assert len(studio.service.seen) == 4
    studio.office.write("{kind: budget, name: All, per: day, cost: 1}", "budget.yaml")
    assert "stable-image-inpaint-v1:0 has no price" in studio.office.problems()[0]


def test_a_failure_says_whether_to_try_again_and_only_a_refused_request_is_repeated(studio):
    desk, service = studio.office.open(), studio.service
    busy, filtered = failing(429, "Slow.", "ThrottlingException"), "content_filtered"
    for name, reply, code, told, tries in [
        ("Gpt", failing(400, "No.", "moderation_blocked"), filtered, "will not help", 1),
        ("Nova", failing(400, BLOCKED, "ValidationException"), filtered, "content filter", 1),
        ("Nova", {"images": [], "error": "Blocked."}, filtered, "content filter", 1),
        ("Stable", {"finish_reasons": ["Filter reason: prompt"]}, filtered, "content filter", 1),
        ("Gpt", busy, "tool_unavailable", "Try again", 3),
        ("Nova", busy, "tool_unavailable", "Try again", 3),
        ("Gpt", failing(401, f"Not {KEY}.", "invalid_api_key"), "action_failed", "STUDIO_KEY", 1),
        ("Nova", failing(400, f"Odd {SECRET}.", "ValidationException"), "action_failed", "Odd", 1),
    ]:
        service.answers(reply)
        found, message = failure_of(desk.call(f"{name}.text_to_image", MILL))
        assert (found, len(service.seen), told in message) == (code, tries, True), message
        assert KEY not in message and SECRET not in message
    assert spent(desk) == (0, 0)

    for reply, told in [
        (HANG_UP, "may have been charged"),
        ({"images": ["bm90aGluZw=="]}, "is no image"),
        (b"<html>", "could not be read"),
    ]:
        service.answers(reply)
        assert told in failure_of(desk.call("Nova.text_to_image", MILL))[1]
        assert len(service.seen) == 1
    assert spent(desk) == (3, 0.12)
    service.answers({"images": [AS_TEXT], "error": "One was blocked."})
    assert "content filter" in desk.call("Nova.text_to_image", MILL | {"count": 2}).output["note"]


def test_an_agent_is_told_of_a_failure_and_goes_on(studio):
    studio.service.answers(failing(503, "Away.", "ServiceUnavailableException"))
    script = [call("Nova.text_to_image", MILL), say("Later.").expecting("Try again later.")]
    with ScriptedModel(*script) as model:
        answer = studio.office.open(model).ask("Draw a mill", agent="Designer")
    assert (answer.output["text"], answer.output["artifacts"]) == ("Later.", [])


def test_a_crash_after_the_reply_does_not_pay_twice(studio):
    given = ("call", "Nova.text_to_image", "--input", json.dumps(MILL))
    assert studio.office.command(*given, DESKHAND_CRASH_AT="after_images").returncode == 137
    desk = studio.office.open()
    (result,) = desk.recover(silent_for=0)
    assert bytes_of(desk, result.output["artifacts"][0]) == MADE
    assert (len(studio.service.seen), spent(desk)) == (1, (1, 0.04))


def test_a_workflows_retry_finds_the_images_that_it_has_paid_for(studio):
    studio.office.write(
        """
        from deskhand import Handle

        def both(desk: Handle, prompt: str) -> dict:
            drawn = desk.call("Nova.text_to_image", {"prompt": prompt})
            return desk.call("Nova.variation", {"artifact": drawn["artifacts"][0]["id"]})
        """,
        "posters.py",
    ).write(
        """
        {kind: python, name: Both, function: "posters:both"}
        ---
        {kind: workflow, name: Poster, steps: [{id: both, call: Both, with: {prompt: A mill}}]}
        """,
        "posters.yaml",
    )
    studio.service.answers(made := {"images": [AS_TEXT]}, failing(403, "No.", "Denied"), made)
    desk = studio.office.open()
    failure_of(failed := desk.call("Poster"))
    assert desk.retry(failed.run).status == "done"
    tasks = [each.json["taskType"] for each in studio.service.seen]
    assert tasks == ["TEXT_IMAGE", "IMAGE_VARIATION", "IMAGE_VARIATION"]
