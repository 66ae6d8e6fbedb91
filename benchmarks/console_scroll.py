"""How a table of 10,000 rows scrolls in the console, against one of 100 in the same run.

    python -m benchmarks.console_scroll

It needs the built console and Chromium. Each table is an answer's rows, in the chat. The
wheel moves it 100 pixels a frame, and a drag of the scroll bar shows other rows in every frame.
A frame never takes less than the screen's 16.7 ms, so the page's processor time is given too.
"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from deskhand.testing import ScriptedModel, call, say
from tests.console.chatting import script_bytes
from tests.console.visiting import Console
from tests.support.browser import FLAGS, chromium
from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import Office

SIZES, FRAMES, ROUNDS = (100, 10_000), 240, 3
WAYS = {"wheel": "100", "drag": "0.37 * room"}
TABLE = f"""
CREATE TABLE sale (
    id INTEGER PRIMARY KEY, customer text, city text, day date, total real, status text, note text
);
INSERT INTO sale
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {max(SIZES)})
SELECT i, 'Customer ' || (i % 311), 'City ' || (i % 17), date('2020-01-01', i || ' days'),
       (i * 7919 % 100000) / 100.0, iif(i % 3, 'paid', 'open'), substr(hex(i * i), 1, i % 20)
FROM n
"""
SALES = """
{kind: retrieve, name: Sales, table: sale, inputs: {n: {type: integer}}, where: id <= :n}
---
{kind: agent, name: Clerk, description: Lists sales., tools: [Sales]}
"""
SCROLL = """async (scroller) => {
  const room = scroller.scrollHeight - scroller.clientHeight, times = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 1; frame <= FRAMES; frame++) {
    scroller.scrollTop = room - Math.abs(room - (frame * STEP) % (2 * room));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}"""


def scrolled(page: Page, step: str) -> tuple[float, float, float]:
    """In milliseconds: the mean frame, the 95th percentile, and the work for each."""
    page.bring_to_front()
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    scroller = page.get_by_role("region", name="Sales")
    scroller.wait_for()
    before = busy()
    times = scroller.evaluate(SCROLL.replace("FRAMES", str(FRAMES)).replace("STEP", step))
    work = (busy() - before) * 1000 / FRAMES
    return statistics.mean(times), statistics.quantiles(times, n=20)[-1], work


def report(console: Console) -> None:
    answers = [console.desk.ask(f"List {size} sales", agent="Clerk") for size in SIZES]
    pages = [console.open(f"/chat/{each.conversation}") for each in answers]
    for way, step in WAYS.items():
        rounds = [[scrolled(page, step) for page in pages] for _ in range(ROUNDS)]
        for at, what in enumerate(("mean frame", "95th percentile", "work a frame")):
            small, large = (statistics.median(each[n][at] for each in rounds) for n in (0, 1))
            print(f"{way:6} {what:16} {large / small:5.2f}  ({large:.1f} ms, and {small:.1f} ms)")
    print(f"The chat loaded {script_bytes(pages[0]) / 1000:.0f} KB of script, compressed.")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        Office(Path(folder, "workspace")) as office,
    ):
        (db := SQLiteDatabase(Path(folder, "sales.db"))).run(TABLE)
        office.connect(db, "sale").write(SALES)
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        with Console(browser, office) as console:
            turns = (turn for n in SIZES for turn in (call("Sales", {"n": n}), say("Here.")))
            report(console.serve(ScriptedModel(*turns)))


if __name__ == "__main__":
    main()
