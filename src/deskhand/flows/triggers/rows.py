"""Looks at a table: the change feed tells of Deskhand's writes, and a poll of everyone else's."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from deskhand.core.context import Caller
from deskhand.core.errors import shortened
from deskhand.core.origin import Origin
from deskhand.core.values import Json, plain, to_text
from deskhand.data.change_feed import latest
from deskhand.data.past_rows import key_text
from deskhand.data.scan import Key, Scan
from deskhand.flows.triggers import balances, causes
from deskhand.flows.triggers.balances import INSIDE, OUTSIDE, Balance
from deskhand.flows.triggers.crossings import Crossing, Stretch, stretch_after
from deskhand.flows.triggers.firings import Occurrence, record
from deskhand.flows.triggers.watch import Watch
from deskhand.runs.runner import Runner
from deskhand.runs.state import State

if TYPE_CHECKING:
    from deskhand.flows.triggers.trigger import Trigger

_KEYS_A_PAGE = 20_000
_ROWS_A_READ = 200
_IN_A_MOMENT = 0.001
_READS_MORE_THAN_THE_ROW = re.compile(
    r"\b(select|now|today|age|current_\w+|localtime\w*)\b|\(\s*\)", re.IGNORECASE
)


class TableWatch:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._known: dict[str, Balance] = {}
        self._known_version: str | None = None

    def look(self, trigger: "Trigger", admin: Caller) -> float | None:
        """The poll comes before the feed, so that it shows no write of which the feed is silent."""
        state, watch = admin.services[State], self._watch
        watch.read()
        if self._known_version != watch.version:
            self._known = balances.load(state, watch.id) if watch.cursor else {}
            self._known_version = watch.version
        look = _Look(trigger, admin.services[Runner].caller(trigger.as_), watch, self._known)
        cursor = int(watch.cursor or latest(state))
        meeting = look.poll()
        is_published = causes.commits_are_published(state, look.scan.gate.database.source.name)
        stretch = stretch_after(state, cursor, look.scan, trigger.condition)
        is_whole = is_published and stretch.is_the_last
        if watch.cursor is None and not is_whole:
            return _IN_A_MOMENT
        if watch.cursor is None and trigger.existing == "skip":
            look.take_as_given(meeting, stretch)
        else:
            look.follow(stretch, meeting if is_whole else None)
        if look.changed or str(stretch.end) != watch.cursor:
            self._save(trigger, admin, look, stretch.end)
        if not stretch.is_the_last:
            return 0
        return _IN_A_MOMENT if stretch.crossings or not is_published else None

    def _save(self, trigger: "Trigger", admin: Caller, look: "_Look", cursor: int) -> None:
        with admin.services[State].transaction() as connection:
            if (version := self._watch.advance(connection, str(cursor))) is None:
                return
            if self._watch.cursor is None:
                balances.clear(connection, self._watch.id)
            balances.save(connection, self._watch.id, look.changed)
            record(connection, admin, trigger.name, look.found)
        self._known_version = version
        self._known.update(look.changed)
        for key in [key for key, each in look.changed.items() if not each.count]:
            del self._known[key]


class _Look:
    def __init__(
        self, trigger: "Trigger", user: Caller, watch: Watch, known: dict[str, Balance]
    ) -> None:
        self.scan = Scan(user, str(trigger.table), [trigger.condition])
        self.changed: dict[str, Balance] = {}
        self.found: list[Occurrence] = []
        self._version, self._known = watch.version, known
        self._cause = cache(partial(causes.of_a_write, user.services[State]))
        view = self.scan.view
        is_file = {name: view.shape.columns[name].type == "binary" for name in view.fields}
        self._fields = [name for name in view.fields if name in self.scan.key or not is_file[name]]
        self._knows_the_past = not _READS_MORE_THAN_THE_ROW.search(trigger.condition)

    def poll(self) -> dict[str, Key]:
        pages = self.scan.pages(self.scan.key, _KEYS_A_PAGE)
        return {to_text(tuple(key)): key for page in pages for key in page}

    def take_as_given(self, meeting: dict[str, Key], stretch: Stretch) -> None:
        self.changed = dict.fromkeys(meeting, INSIDE)
        for key, crossings in stretch.crossings.items():
            self.changed[key] = INSIDE if crossings[-1].is_inward else OUTSIDE

    def follow(self, stretch: Stretch, meeting: dict[str, Key] | None) -> None:
        if self._knows_the_past:
            for key, crossings in stretch.crossings.items():
                self._count(key, crossings)
        else:
            self._confirm(stretch.crossings)
        self.found.sort(key=lambda each: each.identity[-1])
        if meeting is not None:
            self._reconcile(meeting, stretch)

    def _count(self, key: str, crossings: Sequence[Crossing]) -> None:
        inward = [each for each in crossings if each.is_inward]
        self.found += [self._traced(each, each.row) for each in inward]
        count = self._known.get(key, OUTSIDE).count + 2 * len(inward) - len(crossings)
        self.changed[key] = Balance(count, crossings[-1].row if count < 0 else None)

    def _confirm(self, by_key: dict[str, list[Crossing]]) -> None:
        """An old row was judged by today's clock and tables, so only the present row counts."""
        keys = [[each[0].row[name] for name in self.scan.key] for each in by_key.values()]
        present = dict(self._rows(keys))
        for key, crossings in by_key.items():
            inward = [each for each in crossings if each.is_inward and key in present]
            was_outside = key not in self._known or len(inward) < len(crossings)
            if inward and was_outside:
                self.found.append(self._traced(inward[-1], present[key]))
            self.changed[key] = INSIDE if inward else OUTSIDE

    def _reconcile(self, meeting: dict[str, Key], stretch: Stretch) -> None:
        """A row in the feed may have changed since the poll, and is left for the next look."""
        odd = {key for key, each in self._known.items() if each.count != (key in meeting)}
        odd = (odd | (meeting.keys() - self._known.keys())) - stretch.crossings.keys()
        entered = [key for key in reversed(meeting) if key in odd]
        present = dict(self._rows([meeting[key] for key in entered]))
        for key in (*entered, *(odd - meeting.keys())):
            known = self._known.get(key, OUTSIDE)
            rows = [known.row] * -known.count + [present.get(key)] * (known.count < 1)
            for number, row in enumerate(filter(None, rows)):
                self.found.append(self._occurrence([self._version, key, number], row, Origin()))
            self.changed[key] = INSIDE if key in present else OUTSIDE

    def _rows(self, keys: Sequence[Key]) -> Iterator[tuple[str, Json]]:
        for start in range(0, len(keys), _ROWS_A_READ):
            some = keys[start : start + _ROWS_A_READ]
            with self.scan.gate.session() as session:
                found = self.scan.with_keys(session, self._fields, some)
            for values in found:
                row = dict(zip(self._fields, plain(list(values)), strict=True))
                yield key_text(self.scan, row), row

    def _traced(self, crossing: Crossing, row: Json) -> Occurrence:
        """A restored state gives numbers again, whose runs the ledger would take for repeats."""
        identity = ["change", crossing.run, crossing.change]
        return self._occurrence(identity, row, self._cause(crossing.run))

    def _occurrence(self, identity: list[Any], row: Json, cause: Origin) -> Occurrence:
        key = ", ".join(shortened(row[name]) for name in self.scan.key)
        shown = {name: row.get(name) for name in self._fields}
        return Occurrence(identity, f"{self.scan.view.name} {key}", {"row": shown}, cause)
