"""Quotes the sentence that answers a question, in a small chat model's place.

Such a model can turn a rule into its opposite while it keeps every word and figure. Asked only to
pick a sentence, it often takes the first, and hardly ever says that none will do.
"""

from deskhand.core.values import Json
from deskhand.files.documents.passages import sentences
from deskhand.search.documents.replies import Finding

_MOST_PASSAGES = 5
_LEAST_LOGIT = -2.4


def quoted_answer(question: str, rows: list[Json]) -> Finding | None:
    from deskhand.llm.embedded.judge import judged

    best, finding = _LEAST_LOGIT, None
    for row in rows[:_MOST_PASSAGES]:
        heading, choices = (row["section"] or "").rpartition(" > ")[2], sentences(row["passage"])
        for sentence, logit in zip(choices, judged(question, heading, choices), strict=True):
            if logit > best:
                best, finding = logit, Finding(sentence, [row])
    return finding
