"""What was selected, as an action's output: rows for a list, and else a value."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from deskhand.core.scalars import UNSTORABLE
from deskhand.core.settings import Settings
from deskhand.core.values import Json, plain, to_text

MOST_ROWS = 100_000
MAX_ROWS_CHARACTERS = 20_000_000


class Selecting(Settings):
    select: str | None = None
    """A JMESPath expression, in which `$name` binds an input. A list gives `rows`, and anything
    else a `value`. Without it, the whole is taken."""
    limit: int = Field(10_000, ge=1, le=MOST_ROWS)
    """The most rows to give. Where there are more, the result says `truncated`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"select"}

    def output_of(self, selected: Any, *, is_cut: bool = False) -> Json:
        if not isinstance(selected, list):
            return {"value": _storable(plain(selected))} | ({"truncated": True} if is_cut else {})
        rows = list(_as_a_table(_storable(plain(selected[: self.limit]))))
        return {"rows": rows, "truncated": is_cut or len(rows) < len(selected)}


def _as_a_table(entries: list[Any]) -> Iterator[Json]:
    """Each row gets every column, so rows with keys of their own could grow without bound."""
    rows = [each if isinstance(each, dict) else {"value": each} for each in entries]
    columns, size = dict.fromkeys(key for row in rows for key in row), 0
    gaps = {name: len(to_text({name: None})) for name in columns}
    all_gaps = sum(gaps.values())
    for row in rows:
        size += len(to_text(row)) + all_gaps - sum(gaps[name] for name in row)
        if size > MAX_ROWS_CHARACTERS:
            break
        yield columns | row


def _storable(value: Any) -> Any:
    """JSON can spell a NUL or half of a character, and a database cannot keep them."""
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_storable(each) for each in value]
    return UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value
