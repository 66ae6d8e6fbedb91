"""A turn as one text, for a request that is not the model's own next step.

A provider may refuse calls that its model did not make, since they lack its signature.
"""

from collections.abc import Sequence

from deskhand.llm.messages import Message


def retold(messages: Sequence[Message]) -> str:
    return "\n\n".join(filter(None, map(_retold, messages)))


def _retold(message: Message) -> str:
    if call := message.answers:
        return f"<result of {call.name} {call.arguments}>\n{message.text}\n</result>"
    if message.role == "assistant":
        return message.text and f"<your answer>\n{message.text}\n</your answer>"
    return message.text
