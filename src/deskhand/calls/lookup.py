"""Turns a name into a record's key. Where it is not certain, the person who asked chooses."""

from dataclasses import dataclass

from deskhand.core.context import LOOKUP, Context
from deskhand.core.errors import InputError, Refused, Rejected, shortened
from deskhand.core.pause import Waiting
from deskhand.core.values import Json

NEAR_MATCHES_OFFERED = 5
MOST_EXACT_MATCHES_OFFERED = 20


@dataclass(frozen=True)
class Lookup:
    search: str
    text: str
    input: str
    may_ask: bool

    async def settle(self, context: Context) -> Json:
        """The record's `key` and `label`, and whether it was `chosen`."""
        return await context.step(LOOKUP, self.search, {self.input: self.text}, self._record)

    async def confirm(self, step: Context, record: Json) -> None:
        """In the days of a pause a record may go, be hidden, or pass its key on to another."""
        now = await self._by_key(step, record["key"])
        if _name_in(now["label"]) != _name_in(record["label"]):
            raise self._gone()

    @property
    def _what(self) -> str:
        return self.input.replace("_", " ")

    async def _record(self, step: Context) -> Json:
        rows = await self._rows(step, self.text, only_exact=True)
        if keyed := _with_key(rows, self.text):
            return _settled(keyed)
        # A number that is nearly right is another record, so none is offered for it.
        if not rows and not self.text.strip().isdigit():
            rows = await self._rows(step, self.text, only_exact=False)
        exact = [row for row in rows if row["exact"]]
        if len(exact) == 1:
            return _settled(exact[0])
        if not self.may_ask:
            cause = (
                f"'{self.input}' is filled in by Deskhand, and its value names no single record."
            )
            raise Refused(cause, code="missing_value")
        if not rows:
            raise InputError(f"No {self._what} matches {shortened(self.text)}.", code="no_match")
        return _settled(await self._chosen(step, rows, exact)) | {"chosen": True}

    async def _chosen(self, step: Context, rows: list[Json], exact: list[Json]) -> Json:
        said = " ".join(self.text.split())
        offered = exact[:MOST_EXACT_MATCHES_OFFERED] or rows[:NEAR_MATCHES_OFFERED]
        question = f"Which {self._what} do you mean by {shortened(said)}?"
        if len(exact) > len(offered):
            question += " There are more of that name. If yours is not here, ask again by its key."
        labels = [(row["key"], row["label"]) for row in offered]
        table, subject = step.workspace.actions[self.search].table, said.casefold()
        waiting = Waiting.choice(question, labels, f"{self.search} {subject}", table)
        if (key := (await step.pause(waiting))["choose"]) is None:
            raise Rejected(f"No {self._what} was chosen for {shortened(said)}.")
        # A choice from earlier in the run holds, even where that record is not offered now.
        return _with_key(offered, str(key)) or await self._by_key(step, key)

    async def _by_key(self, step: Context, key: object) -> Json:
        if record := _with_key(await self._rows(step, str(key), only_exact=True), str(key)):
            return record
        raise self._gone()

    async def _rows(self, step: Context, text: str, *, only_exact: bool) -> list[Json]:
        given = {"text": text, "only_exact": only_exact, "limit": MOST_EXACT_MATCHES_OFFERED + 1}
        return list((await step.use(self.search, given))["rows"])

    def _gone(self) -> InputError:
        return InputError(
            f"The {self._what} that {shortened(self.text)} meant is no longer there, or has "
            "another name now. Ask again.",
            code="no_match",
        )


def _settled(row: Json) -> Json:
    return {"key": row["key"], "label": row["label"]}


def _with_key(rows: list[Json], text: str) -> Json | None:
    """The key as it was typed, or else apart from spaces around it, as a padded one has."""
    alike = [row for row in rows if str(row["key"]).strip() == text.strip()]
    same = [row for row in alike if str(row["key"]) == text] or alike
    return same[0] if len(same) == 1 else None


def _name_in(label: str) -> str:
    """A label's details follow in brackets, and may change."""
    return label.partition(" (")[0]
