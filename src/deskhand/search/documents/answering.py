"""Answers a question from the passages that a search found, or says that they do not."""

import asyncio

from deskhand.core.context import Context
from deskhand.core.values import Json
from deskhand.llm.models import Asker, Models
from deskhand.search.documents.quoting import quoted_answer
from deskhand.search.documents.replies import Finding
from deskhand.search.documents.wording import worded_answer

MOST_PASSAGES = 8
LEAST_SCORE = 0.15
"""A passage below this shares neither the question's meaning nor its words."""


async def answer(context: Context, model: str, question: str, rows: list[Json]) -> Json:
    rows = [row for row in rows if row["score"] >= LEAST_SCORE]

    async def attempt(asker: Asker) -> Finding | None:
        if asker.decoding == "constrained":
            return await asyncio.to_thread(quoted_answer, question, rows)
        return await worded_answer(asker, question, rows)

    finding = await context.services[Models].first_answer(context, model, attempt) if rows else None
    if finding is None:
        text = "I found no answer to that in the documents."
        return {"text": text, "found": False, "citations": []}
    citations = [
        {name: row[name] for name in ("file", "page", "section", "passage")}
        for row in finding.cited
    ]
    return {"text": finding.text, "found": True, "citations": citations}
