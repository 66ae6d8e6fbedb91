"""The stages that leave of a collection what one principal may see."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from sqlglot import exp

from deskhand.core.values import Json
from deskhand.data.mongo.collection import Collection, lies_in
from deskhand.data.mongo.rewriting import guarded_paths
from deskhand.data.mongo.translation.expressions import term_of
from deskhand.data.mongo.translation.frame import FENCE, Frame, Outside, Statement
from deskhand.data.mongo.translation.logic import truth
from deskhand.data.mongo.translation.select import keep_where, stored_columns
from deskhand.data.mongo.translation.terms import when
from deskhand.data.rewriting import Rewriter
from deskhand.data.sight import View

_CANNOT_FAIL = frozenset({"$eq", "$in", "$gt", "$gte", "$lt", "$lte"})


class Visible:
    def __init__(self, view: View, rewriter: Rewriter, statement: Statement) -> None:
        self.view, self.shape = view, cast(Collection, view.shape)
        self._rewriter, self._statement = rewriter, statement
        self._guarded = guarded_paths(view)
        self._rule = rewriter.rule(view, view.grants)

    @property
    def is_whole(self) -> bool:
        return self._rule is None and not self._guarded

    def guards(self, path: str) -> bool:
        """Whether a path leads into, or holds, a hidden field. `lines.0.cost` is `lines.cost`."""
        own = _without_positions(path)
        others = map(_without_positions, self._guarded)
        return any(lies_in(own, each) or lies_in(each, own) for each in others)

    def before(self, stages: list[Json]) -> list[Json]:
        """The author's stages, behind a fence. Tests that cannot fail are copied in front of it,
        to keep their indexes."""
        if self.is_whole:
            return stages
        tests = list(self._harmless(stages[0].get("$match", {}) if stages else {}))
        early = [{"$match": {"$and": tests}}] if tests else []
        return [*early, *self._ruled(), FENCE, *stages]

    def _ruled(self) -> list[Json]:
        used = len(self._statement.temporary)
        frame = Frame(Outside(self._statement), [], [(self.view.name, stored_columns(self.shape))])
        if self._rule is not None:
            keep_where(self._rule, frame)
        # Every rule is asked before any field goes, since one may rest on a hidden field.
        shown_if = {path: self._asked(path, frame) for path, by in self._guarded.items() if by}
        for path, flag in shown_if.items():
            top, _, rest = path.partition(".")
            without = "$$REMOVE"
            if rest:
                without = f"${(copy := frame.keep(f'${top}'))}"
                frame.stages.append({"$unset": f"{copy}.{rest}"})
            frame.stages.append({"$set": {top: when(f"${flag}", f"${top}", without)}})
        hidden = [path for path in self._guarded if path not in shown_if]
        outermost = [
            p for p in hidden if not any(p != each and lies_in(p, each) for each in hidden)
        ]
        gone = [*outermost, *self._statement.temporary[used:]]
        return [*frame.stages, {"$unset": gone}] if gone else frame.stages

    def _asked(self, path: str, frame: Frame) -> str:
        rule = self._rewriter.rule(self.view, self._guarded[path]) or exp.true()
        return frame.keep(truth(term_of(rule, frame)))

    def _harmless(self, tests: Json) -> Iterator[Json]:
        for key, test in tests.items():
            if key == "$and":
                yield from (each for part in test for each in self._harmless(part))
            elif key == "$expr":
                yield from ({"$expr": each} for each in self._joins_in(test))
            elif not key.startswith("$") and not self.guards(key) and test.keys() <= _CANNOT_FAIL:
                yield {key: test}

    def _joins_in(self, test: Any) -> Iterator[Json]:
        """Those like `{$eq: [$customer, $$id]}`."""
        if not isinstance(test, Mapping):
            return
        for part in test["$and"] if isinstance(test.get("$and"), list) else ():
            yield from self._joins_in(part)
        sides = test.get("$eq")
        if isinstance(sides, list) and all(map(self._is_plain, sides)):
            yield {"$eq": sides}

    def _is_plain(self, side: Any) -> bool:
        if not isinstance(side, str) or not side.startswith("$"):
            return False
        return side[2:3].islower() if side.startswith("$$") else not self.guards(side[1:])


def _without_positions(path: str) -> str:
    top, *rest = path.split(".")
    return ".".join([top, *(part for part in rest if not part.isdigit())])
