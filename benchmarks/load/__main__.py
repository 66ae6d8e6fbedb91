"""Serves many conversations beside many waiting runs, and then far too many. It needs Linux.

    python -m benchmarks.load [--on postgres|sqlite] [--scale 0.05]

It fails if a message fails, a write is lost or doubled, or a copied run does not go on.
"""

import argparse
import asyncio
import resource
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.crashes.databases import on_postgres, on_sqlite
from benchmarks.load import bulk, measures
from benchmarks.load.client import Client
from benchmarks.load.company import LOG, Company, founded
from benchmarks.load.copies import Copier
from benchmarks.load.gauges import Gauges
from benchmarks.load.talking import Talk
from deskhand.server.settings import QUEUED_CHATS

PRODUCTS = {"postgres": on_postgres, "sqlite": on_sqlite}
PEOPLE, WAITING_RUNS, JOURNAL_ROWS, FLOOD_A_SECOND = 200, 100_000, 1_000_000, 50
SIZES = {"empty": 0, "a tenth": 0.1, "full": 1}
MEAN_PAUSE_SECONDS = 30


class Trial:
    def __init__(self, company: Company, scale: float) -> None:
        self._company, self._scale = company, scale
        self._figures: dict[str, dict[str, float]] = defaultdict(dict)

    async def play(self) -> None:
        """Each size has new processes, so that its memory is its own."""
        with self._company.served() as (client, gauges):
            await self._at_rest("empty", client, gauges)
            self._copier = Copier(self._company.databases.state, len(self._company.clerks))
            sample = await self._fill("a tenth", client)
        with self._company.served() as (client, gauges):
            await self._measure("a tenth", client, gauges, sample)
            sample = await self._fill("full", client)
        with self._company.served() as (client, gauges):
            await self._measure("full", client, gauges, sample)
            await self._crowd(client, gauges)

    def report(self) -> None:
        print(f"\n{'':72}", *(f"{size:>12}" for size in SIZES), " full/smallest")
        for name, by_size in self._figures.items():
            cells = [f"{by_size[size]:12,.2f}" if size in by_size else " " * 12 for size in SIZES]
            smallest, *larger = by_size.values()
            ratio = f"{larger[-1] / smallest:14.2f}" if larger and smallest else ""
            print(f"{name:72}", *cells, ratio)

    async def _fill(self, size: str, client: Client) -> bulk.Sample:
        share = SIZES[size] * self._scale
        wanted = round(WAITING_RUNS * share), round(JOURNAL_ROWS * share)
        return await bulk.fill(client, self._copier, *wanted)

    async def _at_rest(self, size: str, client: Client, gauges: Gauges) -> None:
        """After one message, which makes the server load what it needs."""
        await Talk(client, self._company, 0).held_by(1, 0.1)
        self._note(size, "At rest", await measures.at_rest(gauges, self._seconds(15)))

    async def _measure(
        self, size: str, client: Client, gauges: Gauges, sample: bulk.Sample
    ) -> None:
        rows = {"waiting runs": bulk.WAITING_RUNS, "journal rows": bulk.JOURNAL_ROWS}
        counts = {name: self._copier.count(each) for name, each in rows.items()}
        self._note(size, "State", counts | {"MB": self._copier.megabytes()})
        answer = {"an answer, ms": 1000 * await bulk.resume(client, self._company, sample)}
        await self._at_rest(size, client, gauges)
        self._note(size, "Pages", await measures.pages(client) | answer)
        await self._talk(size, client, gauges, len(self._company.clerks) // 10 or 1, 20)

    async def _crowd(self, client: Client, gauges: Gauges) -> None:
        everyone, flood = len(self._company.clerks), FLOOD_A_SECOND * self._scale
        await self._talk("full", client, gauges, everyone, 30, MEAN_PAUSE_SECONDS)
        await self._talk("full", client, gauges, everyone, 30)
        figures = await measures.overload(client, self._company, self._copier, flood, 20)
        [figures["a message afterwards, s"]] = await Talk(client, self._company, 0).held_by(1, 0.1)
        self._note("full", "Overload", figures | gauges.memory())

    async def _talk(
        self, size: str, client: Client, gauges: Gauges, people: int, seconds: int, pause: int = 0
    ) -> None:
        talk = Talk(client, self._company, pause)
        figures = await measures.conversations(talk, gauges, people, self._seconds(seconds))
        self._note(size, f"{people} people, {'with' if pause else 'no'} pauses", figures)

    def _seconds(self, at_full_scale: float) -> float:
        return at_full_scale * min(max(self._scale, 0.2), 1)

    def _note(self, size: str, heading: str, figures: measures.Figures) -> None:
        print(f"{size}: {heading}:", *(f"{each:,.2f}" for each in figures.values()), flush=True)
        for name, figure in figures.items():
            self._figures[f"{heading}: {name}"][size] = figure


def _is_routine(line: str) -> bool:
    return " info " in line or line.startswith(("Working", "Stopping"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", choices=PRODUCTS, default="postgres", help="the books and state")
    parser.add_argument("--scale", type=float, default=1, help="of people, rows and limits")
    arguments = parser.parse_args()
    if not 0.02 <= (scale := arguments.scale) <= 1:
        parser.error("--scale is from 0.02 to 1.")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with (
        tempfile.TemporaryDirectory() as folder,
        PRODUCTS[arguments.on]() as databases,
        founded(Path(folder), databases, round(PEOPLE * scale), round(QUEUED_CHATS * scale)) as it,
    ):
        trial = Trial(it, scale)
        try:
            asyncio.run(trial.play())
        finally:
            trial.report()
            log = (it.folder / LOG).read_text().splitlines()
            print(*[each for each in log if not _is_routine(each)][-20:], sep="\n")


if __name__ == "__main__":
    main()
