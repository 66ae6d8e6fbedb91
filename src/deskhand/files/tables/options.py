"""What a person can say about a file, where the file does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.settings import Many, Settings

SetWith = Literal["flags", "keys", "nothing"]
"""How whoever reads a message can set an option: on the command line, in YAML, or not at all."""


class ReadOptions(Settings):
    encoding: str = "utf-8"
    """The encoding of a text file, such as `cp1252` or `utf-16`."""
    separator: str | None = None
    """The character between fields, or `tab`. Found from the file by default."""
    sheet: str | None = None
    """The sheet of a workbook, where several hold a table."""
    header_row: int | None = Field(None, ge=0)
    """The line that holds the column names, or 0 if none does. Found from the file by default."""
    dates: Literal["day-first", "month-first", "year-first"] | None = None
    """How to read a date such as 01/02/2024."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, for a number such as 1.234 or 1,234."""
    extra_rows: Literal["skip", "keep"] | None = None
    """What to do with rows that look like totals, units, notes or a repeated header."""
    text: Many[str] = ()
    """Columns to keep as they are written."""
    ignore: Many[str] = ()
    """Columns to leave out."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise ValueError(
                f"There is no encoding {shortened(name)}. Common ones are utf-8, cp1252 and utf-16."
            ) from None
        return name

    @field_validator("separator")
    @classmethod
    def _one_character(cls, written: str) -> str:
        separator = "\t" if written in ("tab", "\\t") else written
        if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
            raise ValueError(f"A separator is one character, or tab, not {shortened(written)}.")
        return separator

    @field_validator("decimal", mode="before")
    @classmethod
    def _mark_by_name(cls, written: object) -> object:
        return {".": "point", ",": "comma"}.get(str(written), written)


def options_from(given: Mapping[str, Any]) -> ReadOptions:
    """What a caller said, where None is nothing."""
    try:
        return ReadOptions.model_validate(dict(given))
    except ValidationError as error:
        fault = error.errors()[0]
    name = str(fault["loc"][0])
    if fault["type"] == "value_error":
        raise InputError(str(fault["ctx"]["error"]))
    if name not in ReadOptions.model_fields:
        raise InputError(
            f"There is no option '{name}'.{suggestion(name, ReadOptions.model_fields)}"
        )
    expected = fault["msg"].removeprefix("Input should be ")
    raise InputError(f"'{name}' must be {expected}, not {shortened(fault['input'])}.")


@dataclass(frozen=True)
class Remedies:
    """Words an option for whoever will read the message."""

    set_with: SetWith

    @property
    def exist(self) -> bool:
        return self.set_with != "nothing"

    def offer(self, sentence: str, *options: tuple[str, object]) -> str:
        """A sentence to append to a message, with each `{}` filled by an option and its value."""
        return " " + sentence.format(*(self._word(*each) for each in options)) if self.exist else ""

    def _word(self, option: str, value: object) -> str:
        written = str(value) if str(value).replace("-", "_").isidentifier() else repr(value)
        if self.set_with == "keys":
            return f"`{option}: {written}`"
        return f"--{option.replace('_', '-')} {written}"
