"""Has a small model pick the sentence that answers a question, which is then quoted.

Such a model can turn a rule into its opposite while it keeps every word and figure, and no check
would notice. Under this grammar it can write nothing that the passages do not say.
"""

from deskhand.core.values import Json, to_text
from deskhand.files.documents.passages import sentences
from deskhand.llm.messages import Message, ModelRequest
from deskhand.llm.models import Asker
from deskhand.search.documents.replies import Finding, fields_in, object_of

_MOST_PASSAGES = 3
_NOT_STATED = "Not stated."
_INSTRUCTIONS = (
    "Copy the sentence of the text that answers the question. "
    f'If the text does not give the answer, write "{_NOT_STATED}"'
)


async def quoted_answer(model: Asker, question: str, rows: list[Json]) -> Finding | None:
    rows = rows[:_MOST_PASSAGES]
    sources = {each: row for row in reversed(rows) for each in sentences(row["passage"])}
    text = "\n".join(row["passage"] for row in rows)
    request = ModelRequest(
        messages=(
            Message(role="system", text=_INSTRUCTIONS),
            Message(role="user", text=f"{text}\n{to_text(question)}"),
        ),
        reply_schema=object_of({"sentence": {"enum": [*sources, _NOT_STATED]}}),
        fixed=1,
    )
    sentence = fields_in((await model.ask(request)).text, sentence=str)["sentence"]
    return Finding(sentence, [sources[sentence]]) if sentence in sources else None
