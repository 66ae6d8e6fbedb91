"""The built-in actions with which an agent reads a file that is attached to a message."""

import asyncio
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import InputError
from deskhand.core.files import File
from deskhand.core.types import Input
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.files.documents import reader as documents
from deskhand.files.documents.passages import Passage, as_text
from deskhand.files.tables import reader as tables
from deskhand.llm.embedders import Embedders
from deskhand.search.documents import answering
from deskhand.search.documents.terms import stored_terms, with_meaning, word_scores

MAX_ROWS = 100_000
PART_CHARACTERS = 20_000
_PASSAGES_EMBEDDED = 200

_READ = {
    "file": Input(type="file", description="The file's name."),
    "part": Input(type="integer", description="Which part of a long file.", default=1, min=1),
}
_ANSWER = {"question": Input(), "files": Input(type="file[]"), "model": Input(default="standard")}


class AttachedFile(ActionDefinition):
    """Only agents use these. They are in no list, and `*` does not grant them."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        unlisted = partial(
            self.build_action, workspace, administrative=True, tailor=lambda caller, action: None
        )
        yield unlisted(
            _read,
            name=f"{self.name}.read",
            description="Reads a file that the user has attached.",
            inputs=_READ,
            informs_only=True,
        )
        yield unlisted(_answer, name=f"{self.name}.answer", inputs=_ANSWER, answers_in_words=True)


async def _read(context: Context, given: Json) -> Json:
    file, part = given["file"], given["part"]
    passages, warning = await asyncio.to_thread(_passages_of, file)
    text = as_text(passages)
    parts = max(1, -(-len(text) // PART_CHARACTERS))
    if part > parts:
        raise InputError(f"There is no part {part}: the last is {parts}.")
    shown = text[(part - 1) * PART_CHARACTERS : part * PART_CHARACTERS]
    return {"file": file.name, "part": part, "parts": parts, "warning": warning, "text": shown}


async def _answer(context: Context, given: Json) -> Json:
    question, files = given["question"], given["files"]
    read = [await asyncio.to_thread(_passages_of, file) for file in files]
    placed = [(f.name, each) for f, (found, _) in zip(files, read, strict=True) for each in found]
    rows = await asyncio.to_thread(_best, context, question, placed) if placed else []
    answer = await answering.answer(context, given["model"], question, rows)
    if not answer["found"]:
        answer["text"] = f"I found no answer to that in {', '.join(each.name for each in files)}."
    warnings = [warning for _, warning in read if warning]
    return answer | {"text": "\n".join([answer["text"], *warnings])}


def _best(context: Context, question: str, placed: list[tuple[str, Passage]]) -> list[Json]:
    """No index is kept of such a file, so only the passages that words favour are embedded."""
    texts = [" ".join([*each.trail, each.text]) for _, each in placed]
    by_words = word_scores(question, list(map(stored_terms, texts)))
    kept = np.argsort(-by_words, kind="stable")[:_PASSAGES_EMBEDDED]
    embedder = context.services[Embedders].of(context.workspace)
    vectors = embedder.embed([question, *(texts[each] for each in kept)])
    scores = with_meaning(by_words[kept], vectors[1:] @ vectors[0])
    rows = []
    for place in np.argsort(-scores, kind="stable")[: answering.MOST_PASSAGES]:
        name, passage = placed[kept[place]]
        where = {"file": name, "page": passage.page, "section": passage.section}
        rows.append(where | {"passage": passage.text, "score": float(scores[place])})
    return rows


def _passages_of(file: File) -> tuple[Sequence[Passage], str | None]:
    """With a sentence on what could not be read."""
    suffix = Path(file.name).suffix.lower()
    if suffix not in (readable := (*documents.SUFFIXES, *tables.SUFFIXES)):
        cause = f"{file.name} cannot be read. These formats can: {', '.join(readable)}."
        raise InputError(cause, code="unknown_file")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(file.name).name[-60:])
        path.write_bytes(file.content)
        try:
            if suffix in tables.SUFFIXES:
                return _rows_of(path)
            document = documents.read_document(path, file.name)
        except InputError as error:
            raise InputError(error.message, code="unknown_file") from None
    return document.passages, document.warning


def _rows_of(path: Path) -> tuple[list[Passage], str | None]:
    table = tables.read_table(path, set_with="nothing")
    passages = [
        Passage(
            "; ".join(f"{name}: {cell}" for name, cell in plain(row).items() if cell is not None)
        )
        for row in islice(table.rows(), MAX_ROWS)
    ]
    cut = f"Only the first {MAX_ROWS:,} of {table.row_count:,} rows of {path.name} were read."
    return passages, cut if table.row_count > MAX_ROWS else None
