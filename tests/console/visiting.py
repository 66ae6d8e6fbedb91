"""A real server with a worker, and people who visit its console in a real browser."""

import os
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect

from deskhand.accounts.credentials import Credentials, new_session
from deskhand.server.signin.cookies import SESSION
from tests.support.serving import Served

AXE = Path(__file__).parents[2] / "console/node_modules/axe-core/axe.min.js"
WIDE, NARROW = {"width": 1360, "height": 850}, {"width": 390, "height": 800}
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Console(ExitStack):
    def __init__(self, browser, office):
        super().__init__()
        self.browser, self.office = browser, office
        self.complaints = []
        """Uncaught errors, and what the content security policy has blocked."""

    def serve(self, model=None):
        self.served = Served(self.office, model, worker=True)
        self.desk, self.url = self.served.desk, self.served.url
        return self

    def open(self, path, user="admin"):
        """A page in a browser of its own, signed in as a user, or with None as nobody."""
        settings = {"reduced_motion": "reduce", "locale": "en-GB", "timezone_id": "UTC"}
        context = self.browser.new_context(base_url=self.url, viewport=WIDE, **settings)
        self.enter_context(context).set_default_timeout(PATIENCE_MS)
        if user:
            secret = self.served.site.services[Credentials].issue(new_session(user, "password"))
            context.add_cookies([{"name": SESSION, "value": secret, "url": self.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.complaints.append(error.stack or error.message))
        page.on("console", self._hear)
        page.goto(path)
        return page

    def _hear(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.complaints.append(message.text)


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.evaluate(_AT_REST)


def audit(page, name):
    """The page as it stands is accessible: wide and light, and narrow and dark.

    With DESKHAND_TEST_SHOTS naming a folder, a picture of each goes there.
    """
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    for size, scheme, label in ((NARROW, "dark", "narrow"), (WIDE, "light", "wide")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
        settle(page)
        if folder := os.environ.get("DESKHAND_TEST_SHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{label}.png"))
        assert page.evaluate(_SERIOUS_VIOLATIONS) == [], f"{name}, {label}"
        assert page.evaluate(_FITS_ITS_WIDTH), f"{name} scrolls sideways when {label}"


_AT_REST = """async () => {
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  const ending = document.getAnimations().filter((it) => it instanceof CSSTransition);
  await Promise.allSettled(ending.map((it) => it.finished));
}"""
_SERIOUS_VIOLATIONS = """async () =>
  (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .flatMap(({id, nodes}) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`))"""
_FITS_ITS_WIDTH = """[...document.querySelectorAll("html, main")]
  .every((it) => it.scrollWidth <= it.clientWidth)"""
