"""Takes the README's pictures from the demo company, on the embedded model.

    python -m docs.make_pictures

It needs the built console, Chromium, and a font with emoji.
"""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from deskhand.starter.demo import demo_draft
from tests.console.chatting import ask, button
from tests.console.visiting import Console, settle
from tests.support.browser import FLAGS, chromium
from tests.support.workspaces import Office

PICTURES = Path(__file__).with_name("pictures")
ANSWER_MS = 600_000


def picture(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page)
    page.screenshot(path=PICTURES / f"{name}.png")


def chat(console: Console) -> None:
    page = console.open("/chat", "maya")
    listing = ask(page, "Which customers are in Leeds?")
    expect(listing.get_by_role("table")).to_be_visible(timeout=ANSWER_MS)
    order = ask(page, "Order 36 Paper Cups for Junipr Caffe")
    order.get_by_role("button", name="Juniper Cafe").click(timeout=ANSWER_MS)
    expect(order.get_by_role("group", name="Approval")).to_be_visible(timeout=ANSWER_MS)
    picture(page, "chat")


def canvas(console: Console) -> None:
    page = console.open("/build/definitions/workflow/Restock")
    page.emulate_media(color_scheme="dark")
    expect(button(page, "Save")).to_be_visible()
    picture(page, "canvas")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        Office(Path(folder, "demo")) as office,
    ):
        demo_draft().write(office.folder)
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        with Console(browser, office) as console:
            console.serve()
            chat(console)
            canvas(console)


if __name__ == "__main__":
    main()
