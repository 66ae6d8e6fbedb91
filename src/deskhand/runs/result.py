"""What a run gives: the same on the command line and in Python."""

import logging
from dataclasses import asdict, dataclass, field
from typing import Literal

from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json

Status = Literal["done", "waiting", "failed", "rejected", "cancelled", "running"]


def _no_usage() -> Json:
    return {"model_calls": 0, "input_tokens": 0, "output_tokens": 0}


@dataclass(frozen=True)
class Result:
    run: str | None
    """None where the call was turned away before a run began."""
    status: Status
    conversation: str | None = None
    output: Json = field(default_factory=dict)
    waiting: Json | None = None
    error: Json | None = None
    usage: Json = field(default_factory=_no_usage)
    receipts: list[Json] = field(default_factory=list)
    """What the run committed, also where it failed afterwards."""

    def to_json(self) -> Json:
        return asdict(self)


def turned_away(error: DeskhandError) -> Result:
    return Result(run=None, status="failed", error=public_error(error.to_json()))


def expected(error: Exception) -> DeskhandError:
    """Any error as one that can be shown and stored."""
    if isinstance(error, DeskhandError):
        return error
    logging.getLogger("deskhand").debug("An unexpected error.", exc_info=error)
    return DeskhandError(
        f"Deskhand met an unexpected {type(error).__name__}: {error}. "
        "Set DESKHAND_DEBUG=1 to see where.",
        code="internal_error",
    )


def public_error(stored: Json | None) -> Json | None:
    return stored and {"code": stored["code"], "message": stored["message"]}


def receipt_in_words(receipt: Json) -> str:
    keys = [", ".join(f"{name} {value}" for name, value in key.items()) for key in receipt["keys"]]
    which = f" ({'; '.join(keys[:5])}{'; …' if len(keys) > 5 else ''})" if keys else ""
    rows = f"{receipt['count']:,} {'row' if receipt['count'] == 1 else 'rows'}"
    return f"Saved: {receipt['operation']}d {rows} of {receipt['table']}{which}."
