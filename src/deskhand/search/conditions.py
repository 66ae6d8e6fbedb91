"""Tests of a column against what someone typed. None of them can fail, whatever was typed."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from sqlglot import exp

from deskhand.core.scalars import SCALARS
from deskhand.data.shape import Column
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.function_calls import call_of
from deskhand.data.sql.language import Language
from deskhand.data.sql.names import cell

_TYPED = ("integer", "decimal", "boolean", "date", "datetime")


def is_one_of(field: str, stored_keys: Iterable[str], language: Language) -> exp.Expr:
    """On SQLite and PostgreSQL the keys travel as one value, so that many cost the gate as much
    as one."""
    listed = f"[{','.join(stored_keys)}]"
    if language.loosely_typed:
        entries = exp.Table(this=call_of("json_each", parameter(listed)))
        return exp.In(this=cell(field), query=exp.select("value").from_(entries).subquery())
    if language.title != "PostgreSQL":
        keys = list(map(parameter, json.loads(listed)))
        return exp.In(this=cell(field), expressions=keys) if keys else exp.false()
    escaped = (str(key).replace("\\", "\\\\").replace('"', '\\"') for key in json.loads(listed))
    array = parameter("{" + ",".join(f'"{key}"' for key in escaped) + "}")
    return exp.EQ(this=cell(field), expression=exp.Any(this=exp.Paren(this=array)))


def is_key(column: Column, text: str, language: Language) -> exp.Expr | None:
    """A test that the key's own index can answer. None where no row could pass."""
    if column.type in _TYPED or column.uuid or column.untyped:
        return _is_value(column, text, language)
    return exp.In(this=_as_text(column), expressions=list(map(parameter, _spellings(text))))


def is_equal(column: Column, text: str, language: Language) -> exp.Expr | None:
    """As a value of the column's type, or as text in any case. None where no row could pass."""
    if column.type in _TYPED or column.uuid:
        return _is_value(column, text, language)
    if language.loosely_typed:
        return _equal_in_sqlite(_as_text(column), text)
    stored: exp.Expr = exp.cast(cell(column.name), "TEXT")
    # Under the C locale, lower() knows only the letters of English.
    lowered = "".join(_cases(letter)[0] for letter in text)
    pairs = {other: each for each in lowered if not each.isascii() for other in _cases(each)[1:]}
    if pairs and "translate" in language.functions:
        capitals, small = parameter("".join(pairs)), parameter("".join(pairs.values()))
        stored = call_of("translate", stored, capitals, small)
    wanted = call_of("lower", exp.cast(parameter(lowered), "TEXT"))
    return exp.EQ(this=call_of("lower", stored), expression=wanted)


def _equal_in_sqlite(stored: exp.Expr, text: str) -> exp.Expr:
    if text.isascii():
        wanted = exp.Collate(this=parameter(text), expression=exp.var("NOCASE"))
        return exp.EQ(this=stored, expression=wanted)
    # NOCASE knows only the letters of English.
    pattern = "".join(each if each in "^]" else f"[{_cases(each)}]" for each in text)
    return call_of("glob", parameter(pattern), stored)


def _cases(letter: str) -> str:
    """The forms of one character, the small one first."""
    forms = (letter.upper().lower(), letter.lower(), letter, letter.upper())
    return "".join(dict.fromkeys(form for form in forms if len(form) == 1))


def _is_value(column: Column, text: str, language: Language) -> exp.Expr | None:
    # SQLite lets a decimal's field hold text, and keeps dates as text.
    may_hold_text = language.loosely_typed and column.type != "integer"
    values: list[Any] = [*_spellings(text)] if may_hold_text else []
    type_name = "decimal" if column.untyped else column.type
    with suppress(ValueError):
        values.append(str(UUID(text)) if column.uuid else SCALARS[type_name].read(text))
    if not values:
        return None
    return exp.In(this=cell(column.name), expressions=list(map(parameter, values)))


def _spellings(text: str) -> list[str]:
    return list(dict.fromkeys([text, text.upper(), text.lower()]))


def _as_text(column: Column) -> exp.Expr:
    return cell(column.name) if column.type == "string" else exp.cast(cell(column.name), "TEXT")
