"""Turns a database's rows into the rows of a result, within limits."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlglot import exp

from deskhand.core.values import Json, plain, to_text
from deskhand.data.sql.language import Language
from deskhand.data.sql.names import exact, first_select

MAX_CELL_CHARACTERS = 100_000
MAX_RESULT_CHARACTERS = 8_000_000
_LONGEST_LABEL = 60


def capped(columns: Sequence[str], rows: Iterable[Sequence[Any]], most: int) -> Json:
    names = distinct_names(columns)
    kept: list[Json] = []
    characters, cell_was_cut = 0, False
    for row in rows:
        if len(kept) == most or characters > MAX_RESULT_CHARACTERS:
            return {"rows": kept, "truncated": True}
        cells = [plain(value) for value in row]
        for position, cell in enumerate(cells):
            text = to_text(cell) if isinstance(cell, dict | list) else str(cell)
            characters += min(len(text), MAX_CELL_CHARACTERS)
            if len(text) > MAX_CELL_CHARACTERS:
                cells[position], cell_was_cut = text[:MAX_CELL_CHARACTERS] + "…", True
        kept.append(dict(zip(names, cells, strict=True)))
    return {"rows": kept, "truncated": cell_was_cut}


def distinct_names(columns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for position, column in enumerate(columns, 1):
        base = name = f"column{position}" if column in ("", "?column?") else column
        repeat = 1
        while name in names or (name != column and name in columns):
            repeat += 1
            name = f"{base}_{repeat}"
        names.append(name)
    return names


def label_unnamed_columns(query: exp.Query, language: Language) -> None:
    """Where an expression is named by its text, that must be the caller's and not the gate's."""
    if not language.names_results_by_text:
        return
    tables = [each.this for each in query.find_all(exp.From, exp.Join, exp.CTE)]
    for select in filter(None, map(first_select, [query, *tables])):
        for position, result in enumerate(list(select.expressions), 1):
            _label(result, position)


def _label(result: exp.Expr, position: int) -> None:
    bare = result.unnest() if isinstance(result, exp.Paren) else result
    if isinstance(bare, exp.Column):
        result.replace(bare)
    elif isinstance(bare, exp.Collate) and isinstance(bare.this, exp.Column):
        return
    elif not isinstance(result, exp.Alias | exp.Star):
        is_call = isinstance(result, exp.Anonymous) and not result.find(exp.Query)
        text = result.sql(comments=False, normalize_functions=False) if is_call else ""
        alias = exp.Alias(alias=exact(text[:_LONGEST_LABEL].strip() or f"column{position}"))
        result.replace(alias)
        alias.set("this", result)
