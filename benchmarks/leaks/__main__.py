"""Looks for planted markers in all that a restricted user can get at.

    python -m benchmarks.leaks [--database postgres|sqlite]

The `mongo` kind needs `make mongodb`. The exit status is 1 where a marker is found, a control
does not hold, or a kind is not used.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.leaks.calls import NOT_CALLABLE
from benchmarks.leaks.hunt import Hunt, hunt
from deskhand.core.kinds import kinds
from tests.support import postgres
from tests.support.databases import PostgresDatabase, SQLiteDatabase
from tests.support.mongodb import new_mongodb
from tests.support.servers import known_url


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--database", choices=("postgres", "sqlite"), default="postgres")
    found = _on(parser.parse_args().database)
    _report(found)
    raise SystemExit(bool(found.restricted.finds or found.blind_spots or found.kinds_unused))


def _on(product: str) -> Hunt:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if product == "postgres":
            db = PostgresDatabase(stack.enter_context(postgres.server()))
            stack.callback(db.drop)
        else:
            db = SQLiteDatabase(folder / "company.db")
        return hunt(folder, db, known_url("mongodb") and stack.enter_context(new_mongodb()))


def _report(found: Hunt) -> None:
    evidence, requests = found.restricted, sum(map(len, found.statuses.values()))
    used = len(kinds()) - len(found.kinds_unused)
    print(f"{used} kinds used, {used - len(NOT_CALLABLE)} of them called")
    print(f"not used: {', '.join(sorted(found.kinds_unused)) or 'none'}")
    actions, surfaces = len(found.actions), len(found.calls)
    print(f"{found.calls.total():,} calls of {actions} actions, through {surfaces} surfaces")
    print(f"{requests:,} requests to {len(found.statuses)} routes")
    for channel, size in evidence.sizes.most_common():
        print(f"{channel}: {evidence.texts[channel]:,} searched, {size:,} bytes")
    print(f"{len(evidence.finds):,} markers in {evidence.sizes.total():,} bytes")
    print(f"{len(found.control.finds):,} markers in the controls")
    for find in evidence.finds:
        print(f"LEAK of {find.marker}, in a {find.channel} of {find.origin}: {find.excerpt!r}")
    for why in found.blind_spots:
        print(f"BLIND: {why}")


if __name__ == "__main__":
    main()
