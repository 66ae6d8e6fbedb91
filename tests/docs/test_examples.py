"""The examples in the README and the guides do what they show."""

import re
from contextlib import contextmanager

import pytest

from deskhand import Deskhand
from deskhand.core.kinds import kinds
from deskhand.starter.demo import demo_draft
from deskhand.testing import ScriptedModel, say
from tests.docs.reader import (
    PAGES,
    README,
    ROOT,
    TUTORIAL,
    blocks_of,
    commands_in,
    expect,
    follow,
    needs_a_model,
    printed_by,
    text_of,
)
from tests.support.missing import do_without

# The benchmarks' commands take minutes.
NO_GUIDES = (README, TUTORIAL, ROOT / "docs" / "benchmarks.md")
GUIDES = [page for page in PAGES if blocks_of(page) and page not in NO_GUIDES]
FIRST_ANSWER = [
    command
    for language, block in blocks_of(README)
    if language == "console"
    for command in commands_in(block)
]


@pytest.fixture(scope="module")
def demo():
    return demo_draft()


@pytest.fixture
def in_the_demo(demo, tmp_path, monkeypatch):
    demo.write(tmp_path / "demo")
    monkeypatch.chdir(tmp_path / "demo")
    monkeypatch.syspath_prepend(tmp_path / "demo")
    yield
    kinds.cache_clear()


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_a_guide_can_be_followed_and_leaves_a_valid_workspace(page, in_the_demo):
    follow(page)
    assert Deskhand.check(".") == []


@contextmanager
def deciding(decision, monkeypatch):
    """Commands get a small model that is asked once, and gives this reply."""
    open_desk = Deskhand.open
    with ScriptedModel(say(decision), decoding="constrained") as model:
        monkeypatch.setattr(Deskhand, "open", lambda folder: open_desk(folder, model=model))
        yield


def test_the_tutorial_can_be_followed_from_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with deciding('{"action": "ListRepairs", "input": {"status": "open"}}', monkeypatch):
        follow(TUTORIAL)
    assert Deskhand.check(".") == []


def test_the_readme_shows_what_the_right_decision_prints(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with deciding('{"action": "ListCustomers", "input": {"city": "Leeds"}}', monkeypatch):
        for words, shown in FIRST_ANSWER:
            expect(shown, printed_by(words))


@pytest.mark.embedded
def test_the_embedded_model_gives_the_readmes_first_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words, shown in FIRST_ANSWER:
        printed = printed_by(words)
        if needs_a_model(words) and "No embedded model" in printed:
            do_without(printed)
        expect(shown, printed)


def test_the_make_targets_that_the_docs_name_exist():
    lists = re.findall(r"(?m)^(?:SERVICES :=|\.PHONY:)(.*)", text_of(ROOT / "Makefile"))
    targets = set(" ".join(lists).split())
    named = {it for page in PAGES for it in re.findall(r"(?m)(?:^|`)make ([\w-]+)", text_of(page))}
    assert {"demo", "test"} <= named <= targets
