"""Shares the main tables out among agents, keeping together those that foreign keys link."""

from collections import Counter
from itertools import combinations

from deskhand.starter.subject import Subject

MOST_TABLES_AN_AGENT = 8

Link = tuple[Subject, Subject]


def by_importance(tables: list[Subject]) -> list[Subject]:
    """The main tables: those with rows first, and then those with the most links."""
    degree = _degrees(_links(tables))
    main = [table for table in tables if table.is_main]
    return sorted(main, key=lambda table: (not table.rows, -degree[table]))


def grouped(tables: list[Subject]) -> list[list[Subject]]:
    """Each group starts with its most important table."""
    main, links = by_importance(tables), _links(tables)
    degree, group_of = _degrees(links), {table: [table] for table in main}

    def size(link: Link) -> int:
        return sum(len(group_of[table]) for table in link)

    # Small groups, and tables with few links, join first, so that no hub swallows all the rest.
    links.sort(key=lambda link: sum(degree[table] for table in link))
    while links := [
        (one, other)
        for one, other in links
        if group_of[one] is not group_of[other] and size((one, other)) <= MOST_TABLES_AN_AGENT
    ]:
        joined = [member for table in min(links, key=size) for member in group_of[table]]
        group_of |= dict.fromkeys(joined, joined)
    linked = [group_of[table] for table in main if group_of[table][0] is table]
    return [sorted(group, key=main.index) for group in _packed(linked)]


def _packed(groups: list[list[Subject]]) -> list[list[Subject]]:
    packed: list[list[Subject]] = []
    for group in sorted(groups, key=len, reverse=True):
        roomy = [each for each in packed if len(each) + len(group) <= MOST_TABLES_AN_AGENT]
        if roomy:
            min(roomy, key=len).extend(group)
        else:
            packed.append(list(group))
    return packed


def _links(tables: list[Subject]) -> list[Link]:
    """Pairs of main tables, linked directly or through a link table."""
    main = {table.shape.physical.lower(): table for table in tables if table.is_main}
    links: list[Link] = []
    for table in tables:
        names = dict.fromkeys(key.table.lower() for key in table.shape.foreign_keys)
        targets = [main[name] for name in names if name in main and main[name] is not table]
        links += [(table, each) for each in targets] if table.is_main else combinations(targets, 2)
    return links


def _degrees(links: list[Link]) -> Counter[Subject]:
    return Counter(table for link in links for table in link)
