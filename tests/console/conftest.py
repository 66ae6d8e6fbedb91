import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from deskhand import Deskhand
from deskhand.starter.demo import demo_draft
from tests.console.visiting import Console
from tests.support.browser import FLAGS, chromium


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.console)


def _while_no_other_test_runs(fixture_name, config):
    """Playwright keeps an event loop running in this thread, which other tests need for theirs."""
    return "session" if all("tests/console" in path for path in config.args) else "module"


@pytest.fixture(scope=_while_no_other_test_runs)
def browser(_demo_folder):
    """The demo is made first, since its worker cannot start inside that loop."""
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.*"
        yield playwright.chromium.launch(executable_path=chromium(), args=[*FLAGS, only_loopback])


@pytest.fixture(scope="session")
def _demo_folder(tmp_path_factory) -> Path:
    """With its vectors, which every test's worker would else make again."""
    demo_draft().write(folder := tmp_path_factory.mktemp("demo"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DESKHAND_STATE_URL", raising=False)
        with Deskhand.open(folder) as desk:
            desk.catch_up()
    return folder


@pytest.fixture
def demo(office, _demo_folder):
    """The office, with the demo company in it."""
    shutil.copytree(_demo_folder, office.folder, dirs_exist_ok=True)
    return office


@pytest.fixture
def console(browser, office):
    """Serves the office with `console.serve(model)`, and opens pages with `console.open(…)`."""
    with Console(browser, office) as made:
        yield made
    assert made.complaints == []
