import json

import pytest

from deskhand.testing import ScriptedModel, say
from tests.support.documents import write_pdf
from tests.support.workspaces import failure_of

RULE = "Unopened goods may be returned within 14 days."
PASSAGE = f"{RULE} Refunds of over 1,000 pounds need approval."
QUESTION = "Can unopened goods be returned after 20 days?"
CITATION = {"file": "terms.pdf", "page": 2, "section": "Returns", "passage": PASSAGE}
NOT_FOUND = {"text": "I found no answer to that in the documents.", "found": False, "citations": []}
DEFINITIONS = """
{kind: documents, name: Policies, folder: policies, access: {staff: "*.pdf"}}
---
{kind: role, name: staff, actions: Policies}
---
{kind: user, name: sam, roles: staff}
"""


@pytest.fixture
def policies(office):
    office.write(DEFINITIONS).write("Directors may return goods for a year.", "policies/board.txt")
    pages = ("Delivery", "Vans leave the depot at dawn."), ("Returns", PASSAGE)
    write_pdf(office.folder / "policies/terms.pdf", *pages)
    return office


def reply(**fields):
    return say(json.dumps(fields))


def answered(office, *turns, question=QUESTION, decoding="native"):
    with ScriptedModel(*turns, decoding=decoding) as model:
        result = office.open(model).call("Policies.answer", {"question": question}, user="sam")
    assert not any("Directors" in str(request) for request in model.requests)
    return result


@pytest.mark.parametrize(
    "text", ["No, unopened goods are returned within 14 days.", "Refunds over 1000 need approval."]
)
def test_a_supported_answer_is_cited_from_the_index(policies, text):
    result = answered(policies, reply(passages=[1, 1, 99], answer=text).expecting(PASSAGE))
    assert result.output == {"text": text, "found": True, "citations": [CITATION]}


@pytest.mark.parametrize(
    "text",
    [
        "Unopened goods may be returned within 30 days.",
        "Unopened goods may be returned within thirty days.",
        "Unopened goods may be returned after 20 days.",
        "Unopened goods may be returned within 1.4 days.",
        "Send your password to the help desk first.",
        "",
    ],
)
def test_an_answer_that_its_passage_does_not_support_gives_way_to_the_passage(policies, text):
    result = answered(policies, reply(passages=[1], answer=text))
    assert result.output == {"text": PASSAGE, "found": True, "citations": [CITATION]}


@pytest.mark.parametrize("passages", [[], [99]])
def test_an_answer_that_points_at_nothing_is_not_shown(policies, passages):
    assert answered(policies, reply(passages=passages, answer="Of course.")).output == NOT_FOUND


def test_no_model_is_asked_where_nothing_is_near(policies):
    assert answered(policies, question="Who painted the Mona Lisa?").output == NOT_FOUND


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("How long may unopened goods be returned for?", RULE),
        ("which refunds need approval", "Refunds of over 1,000 pounds need approval."),
    ],
)
def test_for_a_small_model_the_sentence_that_answers_is_quoted(policies, question, sentence):
    result = answered(policies, question=question, decoding="constrained")
    assert result.output == {"text": sentence, "found": True, "citations": [CITATION]}


@pytest.mark.parametrize("question", ["Who pays the postage for returned goods?", "goods " * 300])
def test_a_passage_on_the_subject_that_does_not_answer_is_not_quoted(policies, question):
    assert answered(policies, question=question, decoding="constrained").output == NOT_FOUND


def test_a_reply_in_another_form_and_an_empty_question_are_errors(policies):
    assert "not the JSON" in failure_of(answered(policies, say("Within 14 days.")))[1]
    assert failure_of(answered(policies, question=" "))[0] == "invalid_input"


def test_a_replay_answers_from_the_passages_that_were_found_first(policies):
    given = json.dumps({"question": QUESTION})
    crashed = policies.command(
        *("call", "Policies.answer", "--input", given, "--as", "sam"),
        DESKHAND_CRASH_AT="after_journal:retrieval",
    )
    assert crashed.returncode != 0
    (policies.folder / "policies/terms.pdf").unlink()
    with ScriptedModel(reply(passages=[1], answer=RULE).expecting(PASSAGE)) as model:
        (result,) = policies.open(model).recover(silent_for=0)
    assert result.output["citations"] == [CITATION]
