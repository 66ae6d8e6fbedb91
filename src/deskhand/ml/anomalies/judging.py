"""Verdicts on records, as one caller may have them."""

from collections.abc import Iterator, Sequence

from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.data.scan import Scan
from deskhand.ml.anomalies import labelled
from deskhand.ml.anomalies.anomaly import Anomaly, sees_every_row
from deskhand.ml.anomalies.in_use import InUse, Part
from deskhand.ml.anomalies.measures import rows_of
from deskhand.ml.anomalies.reasons import Wording
from deskhand.ml.anomalies.scores import THRESHOLDS
from deskhand.ml.frames import frame_of_records
from deskhand.ml.learner import NOT_ALL_SEEN, STALE

_USUAL = "Nothing stands out."
_UNCHECKED = "No field could be checked."
_POOLED = "so it was compared with the records of all groups."


def verdicts(anomaly: Anomaly, caller: Caller, scan: Scan, records: Sequence[Json]) -> list[Json]:
    return _Verdicts(anomaly, caller, scan, records).all() if records else []


class _Verdicts:
    def __init__(
        self, anomaly: Anomaly, caller: Caller, scan: Scan, records: Sequence[Json]
    ) -> None:
        used, by = anomaly.fields_used(scan), anomaly.group_field(scan)
        self._shown = [each.name for each in used if each.name in scan.view.fields]
        known = [{name: record.get(name) for name in self._shown} for record in records]
        frame = frame_of_records(used, known)
        self._in_use = InUse(anomaly, caller, scan, frame)
        self._is_empty = {each.name: each.is_null().to_list() for each in frame}
        self._by, self._threshold = by.name if by else None, THRESHOLDS[anomaly.sensitivity]
        self._with_figures = sees_every_row(scan, self._shown)
        self._sees_all = len(self._shown) == len(used) and (
            not anomaly.label or self._in_use.sees_labels
        )
        self._scores = self._in_use.scores().tolist()

    def all(self) -> list[Json]:
        found = {
            row: self._verdict(part, place, row)
            for part in self._in_use.parts
            for place, row in enumerate(part.rows.tolist())
        }
        return [found[row] for row in sorted(found)]

    def _verdict(self, part: Part, place: int, row: int) -> Json:
        return {
            "anomaly": self._scores[row] >= self._threshold,
            "score": self._scores[row],
            "reason": self._reason(part, place, row),
            "pooled": bool(self._by) and not part.is_own,
            "notes": [*self._on_the_model(part, row), *self._on_the_fields(part, place, row)],
        }

    def _reason(self, part: Part, place: int, row: int) -> str:
        if self._scores[row] < self._threshold:
            given = (name for name in self._shown if not self._is_empty[name][row])
            read = (name for name in given if not part.lacks(name, place))
            return _UNCHECKED if self._in_use.checked_by(part).isdisjoint(read) else _USUAL
        if self._in_use.unsupervised[row] < self._threshold:
            return labelled.reason(self._in_use.predictions([row], explain=True)[0], self._shown)
        wording = Wording(self._with_figures, self._by if part.is_own else None)
        values = rows_of(part.values, slice(place, place + 1))
        return wording.reason(part.model, values, self._threshold)

    def _on_the_model(self, part: Part, row: int) -> Iterator[str]:
        if part.training.recipe != self._in_use.recipe:
            yield STALE
        if not self._sees_all:
            yield NOT_ALL_SEEN
        if part.is_own or self._by not in self._shown:
            return
        if self._is_empty[self._by][row]:
            yield f"The record has no {self._by}, {_POOLED}"
        elif part.is_untrained:
            yield f"Training ran out of time before this record's {self._by}, {_POOLED}"
        else:
            yield f"This record's {self._by} has no model of its own, {_POOLED}"

    def _on_the_fields(self, part: Part, place: int, row: int) -> Iterator[str]:
        checked = self._in_use.checked_by(part)
        for name in (name for name in self._shown if name != self._by):
            if self._is_empty[name][row]:
                yield f"{name} is empty, and was not checked."
            elif name not in checked:
                yield f"The model has not learnt what is usual for {name}, which was not checked."
            elif part.lacks(name, place):
                yield f"{name} is no usable number or date, and was not checked."
