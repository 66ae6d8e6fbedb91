"""What someone does on the chat page, and a model that writes as slowly as a test needs."""

import asyncio
import gzip
import sqlite3
import threading
from contextlib import closing
from urllib.parse import urlsplit

from deskhand.server.console.pages import BUILT
from deskhand.testing import ScriptedModel

PUT_FILE = """(target, [how, name]) => {
  const files = new DataTransfer();
  files.items.add(new File(["Three bags arrived split."], name));
  const event = how === "drop"
    ? new DragEvent(how, {dataTransfer: files, bubbles: true})
    : new ClipboardEvent(how, {clipboardData: files, bubbles: true});
  target.dispatchEvent(event);
}"""


class Halting(ScriptedModel):
    """It halts at each | in a reply, until it is let go on."""

    def __init__(self, *turns):
        super().__init__(*turns)
        self.go_on = threading.Semaphore(0)

    async def complete(self, request, on_text):
        reply = await super().complete(request, lambda _: None)
        for position, piece in enumerate(reply.text.split("|")):
            while position and not self.go_on.acquire(blocking=False):
                await asyncio.sleep(0.01)
            if piece:
                on_text(piece)
        return reply.model_copy(update={"text": reply.text.replace("|", "")})


def sql(demo, statement, *values):
    with closing(sqlite3.connect(demo.folder / "wholesale.db")) as db, db:
        return db.execute(statement, values).fetchall()


def box(page):
    return page.get_by_role("textbox", name="Message")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def ask(page, message):
    """The part of the page that holds the message and its answer."""
    box(page).fill(message)
    button(page, "Send").dblclick()
    return page.get_by_role("article").filter(has_text=message)


def script_bytes(page):
    names = page.evaluate("performance.getEntriesByType('resource').map((it) => it.name)")
    paths = {urlsplit(name).path for name in names if name.endswith(".js")}
    return sum(len(gzip.compress((BUILT / path[1:]).read_bytes(), 6)) for path in paths)
