"""Decides each column's type and convention, or says what would settle it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.errors import InputError, shortened
from deskhand.files.tables.dates import FIRST_SHORT_YEAR
from deskhand.files.tables.evidence import Evidence, Example
from deskhand.files.tables.grid import Grid, as_text
from deskhand.files.tables.options import ReadOptions, Remedies

_OPTION_FOR = {"number": "decimal", "moment": "dates"}
_NAMES_A_DAY = re.compile(r"(?i:(?<![^\W_])(?:date|day|at|on)(?![^\W_])|datum)|Date")
_DAY_NUMBER = re.compile(r"[2-5]\d{4}([.,]\d+)?")
_WITH_A_UNIT = re.compile(r"-?\d[\d.,]* ?(k?g|mg|[kcm]?m|m?l|lbs?|oz|pcs|h|min|°[CF])")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """A built-in type's name, or `json` or `binary`."""
    convention: str = ""
    """The decimal mark, or the order of day and month, that it is written in."""
    has_long_digits: bool = False
    """Whether a 64-bit float would change one of its numbers."""
    has_zones: bool = False


class Verdicts:
    def __init__(
        self, grid: Grid, columns: Sequence[Evidence], options: ReadOptions, remedies: Remedies
    ) -> None:
        self._grid, self._all, self._options, self._remedies = grid, columns, options, remedies
        self.notes: list[str] = []
        self.cautions: list[str] = []

    def on(self, evidence: Evidence) -> Column:
        if evidence.kind not in _OPTION_FOR:
            self._note_why_text(evidence)
            named = {"boolean": "boolean", "json": "json"}.get(evidence.kind, "string")
            return Column(evidence.name, evidence.wanted or named)
        try:
            convention = self._convention(evidence)
        except InputError as doubt:
            if self._remedies.exist:
                raise
            self.cautions.append(f"{doubt.message} It is kept as written.")
            return Column(evidence.name, "string")
        self._note_what_changes(evidence)
        column_type = evidence.wanted or _type_of(evidence, convention)
        return Column(
            evidence.name, column_type, convention, evidence.has_long_digits, evidence.has_zones
        )

    def _convention(self, evidence: Evidence) -> str:
        """Its own values decide first, then what was said, then the file's other columns."""
        if evidence.mixes_units:
            raise self._clash(evidence, *list(evidence.units.values())[-2:])
        fitting = evidence.fitting
        if fitting is None:
            return ""
        if not fitting:
            raise self._clash(evidence, *evidence.telling[-2:])
        option = _OPTION_FOR[evidence.kind]
        said: str | None = getattr(self._options, option)
        if said in fitting:
            return str(said)
        if said and evidence.differing:
            raise self._against(evidence, option, said)
        unclear = [example for pair, example in evidence.differing.items() if pair <= fitting]
        if not unclear:
            return min(fitting)
        return self._as_the_others(evidence, fitting, min(unclear, key=lambda each: each.line))

    def _as_the_others(self, evidence: Evidence, fitting: set[str], unclear: Example) -> str:
        others = [each.fitting for each in self._all if each.kind == evidence.kind and each.fitting]
        if len(agreed := fitting.intersection(*others)) != 1:
            raise self._unclear(evidence, _OPTION_FOR[evidence.kind], unclear)
        convention = agreed.pop()
        self.notes.append(
            f"{evidence.name} is read as the other columns are written, so {_shown(unclear)} is "
            f"{as_text(unclear.reading.values[convention])}."
        )
        return convention

    def _unclear(self, evidence: Evidence, option: str, example: Example) -> InputError:
        values = example.reading.values
        meanings = {
            each: as_text(values[each]) for each in values if each in (evidence.fitting or ())
        }
        choices = " or ".join(f"{{}} for {meaning}" for meaning in meanings.values())
        return self._grid.fault(
            example.line,
            f"{_shown(example)} in the column {evidence.name} could be "
            f"{' or '.join(dict.fromkeys(meanings.values()))}, and nothing in the file says which."
            + self._remedies.offer(f"Use {choices}.", *((option, each) for each in meanings))
            + self._or_as_text(evidence),
        )

    def _clash(self, evidence: Evidence, one: Example, other: Example) -> InputError:
        return self._grid.fault(
            other.line,
            f"{_shown(other)} in the column {evidence.name} is not written the same way as "
            f"{_shown(one)} in {self._grid.unit} {one.line}. Correct one of them."
            + self._or_as_text(evidence),
        )

    def _against(self, evidence: Evidence, option: str, said: str) -> InputError:
        example = next(each for each in evidence.telling if said not in each.reading.values)
        return self._grid.fault(
            example.line,
            f"{_shown(example)} in the column {evidence.name} cannot be read"
            + self._remedies.offer("with {}", (option, said))
            + ". Correct one or the other."
            + self._or_as_text(evidence),
        )

    def _or_as_text(self, evidence: Evidence) -> str:
        keeping = self._remedies.offer("{} keeps the column as written.", ("text", evidence.name))
        return "" if evidence.wanted else keeping

    def _note_why_text(self, evidence: Evidence) -> None:
        if evidence.wanted or evidence.kind != "text" or evidence.has_codes:
            return
        if evidence.code_form and "text" not in evidence.first:
            self.notes.append(
                f"{evidence.name} is text, as its values all have {evidence.code_form}."
            )
            return
        counts, stray = evidence.counts, evidence.first.get("text")
        usual = max(("number", "moment"), key=lambda kind: counts[kind])
        if evidence.mixes_units:
            stray = list(evidence.units.values())[-1]
        elif stray is None:
            unusual = (each for kind, each in evidence.first.items() if kind not in (usual, "gap"))
            stray = next(unusual, None)
        is_mostly_values = 2 * counts[usual] >= counts.total() - counts["gap"]
        if stray and (is_mostly_values or _WITH_A_UNIT.fullmatch(as_text(stray.cell))):
            self.cautions.append(
                f"{evidence.name} is text, because {self._grid.unit} {stray.line} has "
                f"{_shown(stray)}."
            )

    def _note_what_changes(self, evidence: Evidence) -> None:
        name = evidence.name
        if (gap := evidence.first.get("gap")) and gap.cell:
            self.notes.append(f"{name} is empty where it says {_shown(gap)}, or the like.")
        for unit in evidence.units.keys() - {""}:
            dropped = f"{name} is in {unit}, which is not stored."
            self.notes.append(f"{name} holds fractions: 5% is 0.05." if unit == "%" else dropped)
        if not evidence.wanted and _may_be_day_numbers(evidence):
            self.cautions.append(
                f"{name} is read as numbers. If {_shown(evidence.first['number'])} is a "
                "spreadsheet's number for a day, format the column as dates and save it again."
            )
        if evidence.abbreviated:
            self.cautions.append(
                f"{name} has {_shown(evidence.abbreviated)}. If that was a long code, a "
                "spreadsheet has dropped its last digits: export it again, as text."
            )
        if evidence.has_short_years:
            self.notes.append(
                f"{name} has years of two digits, which are read as {FIRST_SHORT_YEAR} to "
                f"{FIRST_SHORT_YEAR + 99}."
            )


def _type_of(evidence: Evidence, convention: str) -> str:
    if evidence.kind == "moment":
        return "datetime" if evidence.has_times else "date"
    has_decimals = any(
        example.reading.values[convention].as_tuple().exponent
        for example in evidence.differing.values()
    )
    is_whole = not (evidence.has_fractions or has_decimals or evidence.units.keys() - {""})
    return "integer" if is_whole else "decimal"


def _may_be_day_numbers(evidence: Evidence) -> bool:
    if evidence.kind != "number" or not _NAMES_A_DAY.search(evidence.name):
        return False
    return bool(_DAY_NUMBER.fullmatch(as_text(evidence.first["number"].cell)))


def _shown(example: Example) -> str:
    return shortened(as_text(example.cell))
