"""An embedding and a search for each way in which a table's records are named."""

import re

from deskhand.core.values import Json
from deskhand.data.shape import Column
from deskhand.starter import columns
from deskhand.starter.naming import Namespace, listed, pascal, spoken
from deskhand.starter.subject import Subject

_FIRST = r"(first|given|fore|f) ?name"
_LAST = r"(last|family|sur|l) ?name"
_COMPANY = r"(company|organi[sz]ation|firm)( ?name)?|(business|trading|legal) ?name"
_KEY_TYPES = ("integer", "string")


def search_definitions(table: Subject, names: Namespace) -> list[Json]:
    """Each naming has its own, since a text matches exactly only where it is a whole label."""
    definitions: list[Json] = []
    for fields in _namings(table) if _has_a_usable_key(table) else ():
        by = listed([spoken(each.name) for each in fields])
        other = f"by {by}" if definitions else ""
        embedding = names.claim(pascal(f"{table.many} {other or 'by name'}", "Names"))
        definitions += [
            {
                "kind": "embedding",
                "name": embedding,
                "table": table.name,
                "fields": [each.name for each in fields],
                # A record has a name of its own, but often no company.
                "where": f"{table.sql(fields[0].name)} <> ''" if other else "",
            },
            {
                "kind": "search",
                "name": names.claim(pascal(f"find {table.one} {other}", "")),
                "description": f"Finds {table.many} by {by}, even when misspelled.",
                "embedding": embedding,
                "show": [each.name for each in columns.groups_of(table) if each not in fields][:1],
            },
        ]
    return definitions


def _has_a_usable_key(table: Subject) -> bool:
    return any((each.name,) == table.shape.key and each.type in _KEY_TYPES for each in table.shown)


def _namings(table: Subject) -> list[list[Column]]:
    """The record's own name first, and then that of its company."""
    texts = {
        spoken(each.name): each
        for each in table.shown
        if each.type == "string" and each.name not in table.references
    }
    # `product_name` is the name of a row of `products`, and of `dim_product`.
    owner = "|".join(map(re.escape, [table.one, table.one.rpartition(" ")[2]]))

    def named(pattern: str) -> list[Column]:
        whole = re.compile(rf"(({owner}) ?)?({pattern})")
        return [column for words, column in texts.items() if whole.fullmatch(words)][:1]

    whole_name, first, last = named(r"((full|display) ?)?name"), named(_FIRST), named(_LAST)
    company = named(_COMPANY)
    own = (first + last if first and last else whole_name) or last or first
    # Beside a name, a title is a job or a form of address.
    if not own and not company:
        own = named("title") or named("user ?name")
    return [fields for fields in (own, company) if fields]
