"""Ids for tool calls: never missing, never repeated, and in a form that the provider accepts."""

import hashlib
import re
import secrets


def new_call_id() -> str:
    return f"call_{secrets.token_hex(12)}"


class CallIds:
    """The ids of one conversation, which other models may have had a part in."""

    def __init__(self, accepted: re.Pattern[str]) -> None:
        self._accepted = accepted
        self._taken: set[str] = set()
        self._unanswered: dict[str, list[str]] = {}

    def for_call(self, stored: str) -> str:
        sent = stored
        while sent in self._taken or not self._accepted.fullmatch(sent):
            # Derived and not random, so that the next request starts the same and caches hit.
            # Mistral's models take nine letters or digits and nothing else.
            sent = hashlib.sha256(sent.encode()).hexdigest()[:9]
        self._taken |= {sent, stored}
        self._unanswered.setdefault(stored, []).append(sent)
        return sent

    def for_result(self, stored: str) -> str:
        waiting = self._unanswered.get(stored)
        return waiting.pop(0) if waiting else stored

    def for_reply(self, given: str) -> str:
        chosen = given if given and given not in self._taken else new_call_id()
        self._taken.add(chosen)
        return chosen
