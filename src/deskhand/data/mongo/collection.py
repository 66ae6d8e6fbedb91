"""A collection's shape. MongoDB declares none, so it is read from a validator and a sample."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from deskhand.core.errors import DefinitionError, shortened
from deskhand.data.shape import Column, Shape

ID = "_id"
MOST_FIELDS = 2_000
DEEPEST_FIELD = 8

WHOLE_NUMBERS = frozenset({"int", "long"})
NUMBERS = WHOLE_NUMBERS | {"double", "decimal"}
FieldType = Literal[
    "string", "integer", "decimal", "double", "boolean", "date", "datetime", "objectid", "uuid",
    "binary", "object", "array",
]  # fmt: skip
_STORED_AS = {
    "string": "string", "integer": "int", "decimal": "decimal", "double": "double",
    "boolean": "bool", "date": "date", "datetime": "date", "objectid": "objectId",
    "uuid": "uuid", "binary": "binData", "object": "object", "array": "array",
}  # fmt: skip
_TYPE_OF = {"string": "string", "bool": "boolean", "date": "datetime", "binData": "binary"}


@dataclass(frozen=True)
class Field(Column):
    stored: frozenset[str] = frozenset()
    """The BSON types that it was seen to hold, null aside."""
    inner: Mapping[str, "Field"] = field(default_factory=dict)
    """The fields of the objects that it holds, in an array or not."""
    entries: frozenset[str] = frozenset()
    """The BSON types within its arrays."""

    @property
    def entry(self) -> "Field":
        return field_of(self.name, self.entries, self.inner)


@dataclass
class Seen:
    """What a sample has shown of one field so far."""

    stored: set[str] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)
    inner: dict[str, "Seen"] = field(default_factory=dict)

    def at(self, name: str) -> "Seen":
        """A name that no path can reach, or one too many, is noted nowhere."""
        if name not in self.inner and (not is_a_name(name) or len(self.inner) >= MOST_FIELDS):
            return Seen()
        return self.inner.setdefault(name, Seen())

    def fields(self) -> dict[str, Field]:
        return {
            name: field_of(name, each.stored, each.fields(), each.entries)
            for name, each in self.inner.items()
        }

    def note_validator(self, schema: Mapping[str, Any]) -> None:
        for name, rule in schema.get("properties", {}).items():
            seen, entry = self.at(name), rule.get("items")
            seen.stored |= _types_in(rule)
            seen.note_validator(rule)
            if isinstance(entry, Mapping):
                seen.entries |= _types_in(entry)
                seen.note_validator(entry)


@dataclass(frozen=True)
class Collection(Shape):
    """Its columns are the fields at the top, and the nested ones that its table lists."""

    is_view: bool = False

    def with_declared(self, declared: Mapping[str, str | None]) -> "Collection":
        """`declared` holds paths, each with its type where the table gives one."""
        columns = dict(self.columns)
        for written, type_name in declared.items():
            if not all(map(is_a_name, written.split("."))):
                raise DefinitionError(f"{shortened(written)} cannot be the name of a field.")
            path = self._spelt(written) or written
            known = self.field_at(path) or field_of(path, ())
            if type_name is not None:
                known = field_of(path, [_STORED_AS[type_name]], known.inner, known.entries)
                known = replace(known, type="date") if type_name == "date" else known
            columns[path] = replace(known, name=path)
        return replace(self, columns=columns)

    def field_at(self, path: str) -> Field | None:
        found: Any = self.columns.get(path)
        if found is None and "." in path:
            outer, _, name = path.rpartition(".")
            holder = self.field_at(outer)
            found = holder and (holder.entry if name.isdigit() else holder.inner.get(name))
        return found if isinstance(found, Field) else None

    def paths(self) -> list[str]:
        return list(dict.fromkeys(_paths(self.columns)))

    def hidden_by(
        self, names: Iterable[str], spelt: Callable[[str, Iterable[str]], str]
    ) -> set[str]:
        """In every spelling, since documents that were not sampled may have another."""
        paths, known = set(names), self.paths()
        meant = {spelt(name, known).lower() for name in paths}
        paths |= {each for each in known if each.lower() in meant}
        return paths | {name for name in self.columns if any(lies_in(name, p) for p in paths)}

    def holding(self, hidden: Iterable[str]) -> set[str]:
        return {name for path in hidden for name in self.columns if lies_in(path, name)}

    def _spelt(self, written: str) -> str | None:
        known = self.paths() if "." in written else list(self.columns)
        alike = (each for each in known if each.lower() == written.lower())
        return written if written in known else next(alike, None)


def lies_in(path: str, outer: str) -> bool:
    return path == outer or path.startswith(f"{outer}.")


def is_a_name(name: str) -> bool:
    return bool(name) and not name.startswith("$") and "." not in name and "\0" not in name


def field_of(
    name: str,
    stored: Iterable[str],
    inner: Mapping[str, Field] | None = None,
    entries: Iterable[str] = (),
) -> Field:
    types = frozenset(stored) - {"null"}
    if types and types <= NUMBERS:
        type_name = "integer" if types <= WHOLE_NUMBERS else "decimal"
    elif types & {"object", "array"}:
        type_name = "json"
    else:
        type_name = _TYPE_OF.get(next(iter(types)), "other") if len(types) == 1 else "other"
    return Field(
        name,
        type_name,
        floating=type_name == "decimal" and "decimal" not in types,
        generated=name == ID and types <= {"objectId"},
        has_default=name == ID and types <= {"objectId"},
        nullable=name != ID,
        keeps_types=True,
        stored=types,
        inner=inner or {},
        entries=frozenset(entries) - {"null"},
    )


def _paths(fields: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, each in fields.items():
        yield prefix + name
        yield from _paths(each.inner, f"{prefix}{name}.")


def _types_in(rule: Mapping[str, Any]) -> set[str]:
    written = rule.get("bsonType") or rule.get("type") or []
    names = [written] if isinstance(written, str) else written
    return {{"boolean": "bool", "number": "double"}.get(name, name) for name in names}
