"""Tells what a model wrote from what the runtime wrote, by the run's journal."""

import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from deskhand.agents.tools import AGENT, AGENT_TOOL
from deskhand.core.context import MODEL, NOTE
from deskhand.core.values import Json
from deskhand.runs.state import State
from deskhand.runs.tables import steps

_LAST_REPLIES_READ = 200


class Authorship:
    """Whoever makes one has checked that the user may read the run."""

    def __init__(self, state: State, run: str) -> None:
        self._state, self._own = state, steps.c.run == run
        query = sa.select(steps.c.path, steps.c.kind, steps.c.name, steps.c.status)
        with state.transaction() as connection:
            rows = connection.execute(
                query.where(self._own, steps.c.kind != NOTE).order_by(steps.c.begun.desc())
            ).all()
        self._steps = {row.path: row for row in rows}
        self._replies = [row.path for row in rows if (row.kind, row.status) == (MODEL, "done")]

    def steps_that_asked(self) -> list[str]:
        """The names of those with a model's reply anywhere beneath them."""
        return sorted({step.name for path in self._replies for step in self._above(path)})

    def passages(self, text: str) -> list[Json]:
        """The text in order. Each passage names the action whose model wrote it, or none."""
        parts: list[Json] = [{"text": text, "by_model_of": None}]
        for words, action in sorted(self._written(), key=lambda each: -len(each[0])):
            parts = [piece for part in parts for piece in _split(part, words, action)]
        return [each | {"text": each["text"].strip()} for each in parts if each["text"].strip()]

    def _written(self) -> Iterator[tuple[str, str]]:
        """An agent passes a reply on as it is. Another action may take its text out of one."""
        authors: dict[str, str] = {}
        for path in self._replies[:_LAST_REPLIES_READ]:
            if asker := next(self._above(path), None):
                authors[path if asker.kind in (AGENT, AGENT_TOOL) else asker.path] = asker.name
        query = sa.select(steps.c.path, steps.c.output).where(self._own, steps.c.path.in_(authors))
        with self._state.transaction() as connection:
            rows = connection.execute(query.order_by(steps.c.begun.desc())).all()
        for row in rows:
            words = (row.output or {}).get("text")
            if isinstance(words, str) and words.strip() and not _is_quoted(row.output):
                yield words.strip(), authors[row.path]

    def _above(self, path: str) -> Iterator[Any]:
        while path := path.rpartition(".")[0]:
            if path in self._steps:
                yield self._steps[path]


def _is_quoted(output: Json) -> bool:
    """An answer from documents gives their passages where they do not bear a model's words out."""
    match output:
        case {"text": str(text), "citations": [{"passage": str()}, *_] as cited}:
            return text == "\n\n".join(str(each.get("passage")) for each in cited)
    return False


def _split(part: Json, words: str, action: str) -> Iterator[Json]:
    """The runtime joins passages by line breaks, so a word within its own line is no reply."""
    if part["by_model_of"] or words not in part["text"]:
        yield part
        return
    whole_lines = rf"^[^\S\n]*({re.escape(words)})[^\S\n]*$"
    for position, text in enumerate(re.split(whole_lines, part["text"], flags=re.MULTILINE)):
        yield {"text": text, "by_model_of": action if position % 2 else None}
