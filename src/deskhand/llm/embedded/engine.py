"""Completes requests on one GGUF model, one at a time."""

import atexit
import json
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path

from deskhand.core.errors import ModelError
from deskhand.core.values import Json
from deskhand.llm.embedded.cache import cache_folder
from deskhand.llm.embedded.own_build import PROGRAM_VARIABLE
from deskhand.llm.embedded.prefixes import Prefixes
from deskhand.llm.embedded.server import LlamaServer
from deskhand.llm.embedded.turns import Turns
from deskhand.llm.messages import ModelReply, ModelRequest, WastedReply

LONGEST_REPLY = 300
_SHORTEST_ROOM_FOR_A_REPLY = 64
_SECONDS_TO_STOP = 10
_SLOT = re.compile(r"@@(\d+)@@")


class Engine:
    def __init__(self, file: Path, window: int) -> None:
        self._turns = Turns()
        saved_states = cache_folder("prefixes")
        self._server = LlamaServer(file, window, saved_states, os.environ.get(PROGRAM_VARIABLE, ""))
        self._prefixes = Prefixes(self._server, saved_states, file)

    @property
    def has_ended(self) -> bool:
        return self._server.has_ended

    def complete(
        self,
        request: ModelRequest,
        on_text: Callable[[str], None] = lambda _: None,
        most_tokens: int = LONGEST_REPLY,
    ) -> ModelReply:
        with self._turns.taken(for_a_chat=request.is_for_a_chat):
            prompt, tokens, fixed = self._prompt(request)
            room = self._room_after(tokens)
            read_for_prefix = self._prefixes.load(tokens[:fixed])
            settings = _settings(request) | {"n_predict": min(room, most_tokens)}
            text, last = self._generate(tokens, settings, on_text, request)
        # A stream that breaks off has no totals.
        timings = last.get("timings", {})
        reply = ModelReply(
            text=text.strip(),
            input_tokens=len(tokens),
            cached_tokens=max(0, timings.get("cache_n", 0) - read_for_prefix),
            output_tokens=last.get("tokens_predicted", 0),
            wire={
                "request": {"prompt": prompt, **settings},
                "response": {"content": text, "timings": timings},
            },
        )
        if last.get("stop_type") not in ("eos", "word"):
            raise WastedReply(
                f"The embedded model's reply was cut off after {settings['n_predict']} tokens. "
                "Ask for less at once, or raise `max_tokens`.",
                code="reply_cut_off",
                reply=reply,
            )
        return reply

    def close(self) -> None:
        """An abandoned request stops at its next batch, and is given a moment to."""
        if self._turns.end(_SECONDS_TO_STOP):
            self._server.close()

    def _prompt(self, request: ModelRequest) -> tuple[str, list[int], int]:
        """The prompt, its tokens, and how many of those the fixed messages take.

        The template and the messages are tokenized apart, so that a user's `<|im_end|>` is text.
        """
        messages = request.messages
        slots = [{"role": each.role, "content": f"@@{n}@@"} for n, each in enumerate(messages)]
        body = {"messages": slots, "chat_template_kwargs": {"enable_thinking": False}}
        pieces = _SLOT.split(self._server.post("/apply-template", body)["prompt"])
        prompt, fixed = "", 0
        tokens: list[int] = []
        for position, piece in enumerate(pieces):
            is_message = position % 2 == 1
            text = messages[int(piece)].text if is_message else piece
            options = {"parse_special": not is_message, "add_special": position == 0}
            tokens += self._server.post("/tokenize", {"content": text, **options})["tokens"]
            prompt += text
            if is_message and int(piece) < request.fixed:
                fixed = len(tokens)
        return prompt, tokens, fixed

    def _room_after(self, tokens: list[int]) -> int:
        room = self._server.window - len(tokens)
        if room < _SHORTEST_ROOM_FOR_A_REPLY:
            raise ModelError(
                f"The prompt has {len(tokens):,} tokens, and the embedded model's window holds "
                f"{self._server.window:,} with the reply. Shorten the text, give an agent "
                "fewer tools, or use a model with a larger window.",
                code="prompt_too_long",
            )
        return room

    def _generate(
        self,
        tokens: list[int],
        settings: Json,
        on_text: Callable[[str], None],
        request: ModelRequest,
    ) -> tuple[str, Json]:
        text, last = "", {}
        body = {"prompt": tokens, "return_progress": True, **settings}
        for last in self._server.stream("/completion", body):
            text += last["content"]
            on_text(last["content"])
            if request.cut_short and (whole := request.cut_short(text)):
                return whole, last | {"stop_type": "word"}
        return text, last


def _settings(request: ModelRequest) -> Json:
    settings: Json = {"temperature": request.temperature or 0}
    if request.reply_schema is not None:
        settings["json_schema"] = request.reply_schema
    elif request.opening:
        settings["grammar"] = f'root ::= {json.dumps(request.opening)} [^;`]+ ";"?'
    return settings


_engines: dict[tuple[Path, int], Engine] = {}
_engines_lock = threading.Lock()


def engine_for(file: Path, window: int) -> Engine:
    """A model is loaded once in a process, however many workspaces use it."""
    with _engines_lock:
        if (file, window) not in _engines or _engines[file, window].has_ended:
            _engines[file, window] = Engine(file, window)
            atexit.register(_engines[file, window].close)
        return _engines[file, window]
