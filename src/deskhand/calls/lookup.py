"""Turns a name into a record's key. Where it is not certain, the person who asked chooses."""

from typing import Any

from deskhand.core.context import LOOKUP, Context
from deskhand.core.errors import InputError, Rejected, shortened
from deskhand.core.pause import Waiting
from deskhand.core.values import Json

NEAR_MATCHES_OFFERED = 5
MOST_EXACT_MATCHES_OFFERED = 20


async def look_up(context: Context, search: str, text: str, name: str) -> Any:
    lookup = _Lookup(search, " ".join(text.split()), name.replace("_", " "))
    return (await context.step(LOOKUP, search, {name: text}, lookup.settle))["key"]


class _Lookup:
    def __init__(self, search: str, text: str, what: str) -> None:
        self._search, self._text, self._what = search, text, what

    async def settle(self, step: Context) -> Json:
        record = await self._record(step)
        return {"text": self._text, "key": record["key"], "label": record["label"]}

    async def _record(self, step: Context) -> Json:
        rows = await self._rows(step, self._text, only_exact=True)
        if keyed := _with_key(rows, self._text):
            return keyed
        # A number that is nearly right is another record, so none is offered for it.
        if not rows and not self._text.isdigit():
            rows = await self._rows(step, self._text, only_exact=False)
        exact = [row for row in rows if row["exact"]]
        if not rows:
            raise InputError(f"No {self._what} matches {shortened(self._text)}.", code="no_match")
        return exact[0] if len(exact) == 1 else await self._chosen(step, rows, exact)

    async def _chosen(self, step: Context, rows: list[Json], exact: list[Json]) -> Json:
        offered = exact[:MOST_EXACT_MATCHES_OFFERED] or rows[:NEAR_MATCHES_OFFERED]
        question = f"Which {self._what} do you mean by {shortened(self._text)}?"
        if len(exact) > len(offered):
            question += " There are more of that name. If yours is not here, ask again by its key."
        labels = [(row["key"], row["label"]) for row in offered]
        subject = f"{self._search} {self._text.casefold()}"
        key = (await step.pause(Waiting.choice(question, labels, subject)))["choose"]
        if key is None:
            raise Rejected(f"No {self._what} was chosen for {shortened(self._text)}.")
        # Days may have passed, and the record or the right to see it may have gone.
        if chosen := _with_key(await self._rows(step, str(key), only_exact=True), str(key)):
            return chosen
        raise InputError(f"The {self._what} that was chosen is no longer there.", code="no_match")

    async def _rows(self, step: Context, text: str, *, only_exact: bool) -> list[Json]:
        given = {"text": text, "only_exact": only_exact, "limit": MOST_EXACT_MATCHES_OFFERED + 1}
        return list((await step.use(self._search, given))["rows"])


def _with_key(rows: list[Json], text: str) -> Json | None:
    return next((row for row in rows if str(row["key"]) == text), None)
