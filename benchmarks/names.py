"""How often a search puts the right record first, and among five, against MiniLM alone.

    python -m benchmarks.names DATA

DATA holds two public sets:

- `org_names_autofj/*/left.csv` and `gt.csv`: organisations, and other names for them, from
  Auto-FuzzyJoin (Li et al. 2021, from DBpedia). The ranking was tuned on one seeded half of each
  set's queries, and the other half is held out.
- `nicknames/names.csv`: from Carlton Northern and contributors. Nothing was tuned on it. Each
  nickname is typed with a surname that people with other given names share. The pairs that
  Deskhand's own list holds are reported apart.

Deskhand's figures come from calling a `search` on a SQLite table.
"""

import argparse
import csv
import random
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from deskhand import Deskhand
from deskhand.llm.embedded.embedder import local_embedder
from deskhand.search.ranking.nicknames import fellow_forms, other_forms

SEED = 0
SURNAMES = """Abbott Barlow Castillo Dunne Eriksen Fontaine Gallagher Hoffmann Ibarra Jovanovic
    Kowalski Lindqvist Moreau Nakamura Okafor Pereira Quigley Rahman Sandoval Thackeray Underhill
    Vasquez Whitlock Yilmaz Zimmerman Ashworth Brennan Chaudhry Delgado Ellington""".split()
PEOPLE_A_SURNAME = 100
DEFINITIONS = """
{kind: source, name: db, url: 'sqlite:///names.db'}
---
{kind: table, name: records, source: db}
---
{kind: embedding, name: Names, table: records, fields: name}
---
{kind: search, name: Find, embedding: Names}
"""


@dataclass(frozen=True)
class Query:
    text: str
    right: set[int]
    """The places of the records that count as right."""
    part: str


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def organisations(folder: Path) -> tuple[list[str], list[Query]]:
    records, truth = read(folder / "left.csv"), read(folder / "gt.csv")
    places = {row["id"]: place for place, row in enumerate(records)}
    random.Random(SEED).shuffle(truth)
    queries = [
        Query(row["title_r"], {places[row["id_l"]]}, "tuned" if n < len(truth) // 2 else "held out")
        for n, row in enumerate(truth)
    ]
    return [row["title"] for row in records], queries


def people(file: Path) -> tuple[list[str], list[Query]]:
    """Nobody is called by the typed nickname itself, and any name that it is short for is right."""
    names_for = defaultdict(set)
    for row in read(file):
        names_for[row["name2"]].add(row["name1"])
    given, chance = sorted(set().union(*names_for.values())), random.Random(SEED)
    everyone = [
        (name, surname) for surname in SURNAMES for name in chance.sample(given, PEOPLE_A_SURNAME)
    ]
    places = {person: place for place, person in enumerate(everyone)}
    queries = []
    for nickname, names in sorted(names_for.items()):
        surnames = [s for s in SURNAMES if (nickname, s) not in places]
        for name in sorted(names):
            if not (possible := [s for s in surnames if (name, s) in places]):
                continue
            surname = chance.choice(possible)
            meant = {each for each in names if (each, surname) in places}
            is_listed = bool(meant & (other_forms(nickname) | fellow_forms(nickname)))
            right = {places[each, surname] for each in meant}
            part = "in the list" if is_listed else "not in the list"
            queries.append(Query(f"{nickname.title()} {surname}", right, part))
    return [f"{name.title()} {surname}" for name, surname in everyone], queries


def by_minilm(records: list[str], queries: list[Query]) -> list[list[int]]:
    minilm = local_embedder(None, Path())
    similarities = minilm.embed([query.text for query in queries]) @ minilm.embed(records).T
    return np.argsort(-similarities)[:, :5].tolist()


def by_deskhand(records: list[str], queries: list[Query]) -> list[list[int]]:
    with tempfile.TemporaryDirectory() as folder:
        with closing(sqlite3.connect(Path(folder, "names.db"))) as database, database:
            database.execute("CREATE TABLE records (id INTEGER PRIMARY KEY, name TEXT)")
            database.executemany("INSERT INTO records VALUES (?, ?)", enumerate(records))
        Path(folder, "names.yaml").write_text(DEFINITIONS)
        with Deskhand.open(folder) as desk:
            results = [desk.call("Find", {"text": query.text, "limit": 5}) for query in queries]
    if failed := [result.error for result in results if result.status != "done"]:
        raise SystemExit(f"{len(failed)} searches failed. The first: {failed[0]}")
    return [[row["key"] for row in result.output["rows"]] for result in results]


def measure(records: list[str], queries: list[Query]) -> dict[str, np.ndarray]:
    """For each part and for all: the queries, then Deskhand's two shares, then MiniLM's."""
    found = by_deskhand(records, queries), by_minilm(records, queries)
    hits = np.array(
        [
            [not query.right.isdisjoint(keys[:most]) for keys in both for most in (1, 5)]
            for query, *both in zip(queries, *found, strict=True)
        ]
    )
    parts = np.array([query.part for query in queries])
    chosen = {part: hits[parts == part] for part in sorted(set(parts))} | {"all": hits}
    return {part: np.array([len(some), *some.mean(axis=0)]) for part, some in chosen.items()}


def show(title: str, figures: dict[str, np.ndarray]) -> None:
    for part, (count, *shares) in figures.items():
        print(f"{title:18}{part:17}{count:8.0f}", *(f"{each:8.1%}" for each in shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the ranking of names.")
    parser.add_argument("data", type=Path, help="holds org_names_autofj and nicknames")
    data = parser.parse_args().data
    folders = sorted(path.parent for path in data.glob("org_names_autofj/*/gt.csv"))
    if not folders or not (data / "nicknames/names.csv").is_file():
        parser.error(f"{data} needs org_names_autofj/*/gt.csv and nicknames/names.csv.")
    print(f"{'Deskhand':>61}{'MiniLM alone':>18}")
    print(f"{'queries':>43}", *(f"{each:>8}" for each in ["first", "in five"] * 2))
    measured = []
    for folder in folders:
        measured.append(measure(*organisations(folder)))
        show(folder.name, measured[-1])
    totals = {part: np.sum([each[part] for each in measured], axis=0) for part in measured[0]}
    show("Mean of the sets", {p: sums / [1, *[len(measured)] * 4] for p, sums in totals.items()})
    show("Nicknames", measure(*people(data / "nicknames/names.csv")))


if __name__ == "__main__":
    main()
