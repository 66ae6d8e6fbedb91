"""Writes random queries that are valid for a user's own tables, with one answer each."""

import random
from dataclasses import dataclass

_TEXT_FIELDS = ("name", "country", "email", "memo")
_RULED = ("customer", "invoice")
_JOINS = ("JOIN", "INNER JOIN", "LEFT JOIN", "LEFT OUTER JOIN", "RIGHT JOIN", "FULL JOIN")
_TEXTS = ("'Norway'", "'Peru'", "'Firm 3'", "'7'", "'it''s 100% :name ?'", "'SECRET 2'")
_TYPE_NAMES = {
    "mariadb": {"numeric": "decimal", "text": "char"},
    "trino": {"numeric": "decimal", "text": "varchar"},
}
_COMMENTS = (" /* FROM payroll; ' */ ", ' -- " WHERE 1 = 0\n', "\n\t")


@dataclass(frozen=True)
class Field:
    owner: str
    name: str

    @property
    def is_text(self):
        return self.name in _TEXT_FIELDS


class QueryGenerator:
    def __init__(self, seed, product, tables):
        self._chance = random.Random(seed)
        self._product = product
        self._tables = {table: list(rows[0]) for table, rows in tables.items()}
        self._aliases = 0
        self._is_mariadb, self._is_trino = product == "mariadb", product == "trino"

    def query(self):
        tables = dict(self._tables)
        # Trino unrolls a recursion into more stages than it allows.
        recursive = None if self._is_trino else self._recursive
        ctes = self._pick(None, None, None, self._shadowing, self._shadowing, recursive)
        opening = ctes(tables) if ctes else ""
        body = self._pick(self._plain, self._plain, self._grouped, self._windowed, self._compound)
        return opening + body(tables)

    def _shadowing(self, tables):
        name = self._pick("customer", "customer", "invoice", "payroll", "deskhand_cte_1")
        others = {table: fields for table, fields in tables.items() if table != name}
        fields = ["id", "rep_id", "country"]
        body = self._pick(
            "SELECT id, 1, 'Norway' FROM item UNION SELECT id + 6, 1, 'Norway' FROM item",
            self._select(others, "nnt", [], 1),
        )
        tables[name] = fields
        return f"WITH {self._name(name)}({', '.join(fields)}) AS ({body}) "

    def _recursive(self, tables):
        name = self._pick("customer", "chain")
        step = f"SELECT p.id + 1, 1 FROM {name} p JOIN invoice i ON i.id <= 40 WHERE p.id < 9"
        tables[name] = ["id", "rep_id"]
        start = "SELECT min(parts), 1 FROM invoice"
        return f"WITH RECURSIVE {name}(id, rep_id) AS ({start} UNION {step}) "

    def _plain(self, tables):
        if self._maybe(0.15):
            source, fields = self._from(tables, 2)
            return f"SELECT * FROM {source}{self._where(tables, fields, 2)}"
        ending = f" ORDER BY {self._pick('1', 'C0')} {self._direction()}, 2 LIMIT 4"
        return self._select(tables, "nt", [], 2) + self._pick("", ending)

    def _compound(self, tables):
        operator = self._pick("UNION", "UNION ALL", "UNION ALL", "EXCEPT", "INTERSECT")
        first, second = (self._select(tables, "n", [], 1) for _ in range(2))
        page = "OFFSET 1 LIMIT 5" if self._is_trino else "LIMIT 5 OFFSET 1"
        return f"{first} {operator} {second}{self._pick('', f' ORDER BY 1 {page}')}"

    def _grouped(self, tables):
        source, fields = self._from(tables, 2)
        key = self._column(self._pick(*fields))
        total = f"{self._pick('sum', 'MIN', 'max', 'Count')}({self._number(tables, fields, 0)})"
        return (
            f"SELECT {key}, {total}, count(DISTINCT {self._column(self._pick(*fields))}) "
            f"FROM {source}{self._where(tables, fields, 1)} GROUP BY {self._pick(key, '1')}"
            + self._pick("", "", " HAVING count(*) > 1", f" HAVING {total} > 0")
        )

    def _windowed(self, tables):
        source, fields = self._from(tables, 1)
        number, key = self._number(tables, fields, 0), self._column(self._pick(*fields))
        call = self._pick("rank()", "dense_rank()", f"sum({number})", "count(*)")
        window = f"{self._pick('', f'PARTITION BY {key}')} ORDER BY {number} {self._direction()}"
        return f"SELECT {key}, {call} OVER ({window}) FROM {source}{self._where(tables, fields, 1)}"

    def _direction(self):
        if self._is_mariadb:
            return self._pick("", "DESC")
        return self._pick("", "DESC", "NULLS FIRST", "DESC NULLS LAST")

    def _select(self, tables, kinds, outer, depth, names=("c0", "c1", "c2")):
        source, fields = self._from(tables, depth)
        values = [
            self._number(tables, fields, depth) if kind == "n" else self._text(fields)
            for kind in kinds
        ]
        results = [f"{value} AS {name}" for value, name in zip(values, names, strict=False)]
        return (
            f"{self._pick('SELECT', 'select', 'SELECT DISTINCT')} {', '.join(results)}"
            f"{self._gap()}FROM {source}{self._where(tables, fields + outer, depth)}"
        )

    def _from(self, tables, depth):
        text, fields = self._relation(tables, depth)
        for _ in range(self._pick(0, 0, 1, 1, 2) if depth else 0):
            other, more = self._relation(tables, depth - 1)
            join = self._pick(*_JOINS[: -1 if self._is_mariadb else None], "CROSS JOIN")
            text += f"{self._gap()}{join} {other}"
            if join != "CROSS JOIN":
                test = "=" if join == "FULL JOIN" else self._pick("=", "=", "<=")
                text += f" ON {self._key(fields)} {test} {self._key(more)}"
                if self._maybe(0.2):
                    text += f" AND {self._condition(tables, more, 0)}"
            fields += more
        return text, fields

    def _relation(self, tables, depth):
        self._aliases += 1
        alias = f"t{self._aliases}"
        if depth > 0 and self._maybe(0.2):
            names = ("id", "total", "name")
            text = f"({self._select(tables, 'nnt', [], depth - 1, names)})"
        else:
            table = self._pick(*tables, *(each for each in tables if each in _RULED))
            text, names = self._name(table), tables[table]
        return f"{text}{self._pick(' ', ' AS ')}{alias}", [Field(alias, name) for name in names]

    def _where(self, tables, fields, depth):
        if self._maybe(0.25):
            return ""
        condition = self._condition(tables, fields, depth)
        if self._maybe(0.4):
            condition += f" OR {self._key(fields)} % 3 = 0"
        return f"{self._gap()}WHERE {condition}"

    def _condition(self, tables, fields, depth):
        def number():
            return self._number(tables, fields, 0)

        def inner():
            return self._condition(tables, fields, depth - 1)

        def rows():
            return self._select(
                tables, "n", self._pick([], [] if self._is_trino else fields), depth - 1
            )

        comparison = self._pick("<", ">", ">=", ">=", "<>", "<>", "<=", "=")
        negation = self._pick("", "NOT ")
        forms = [
            lambda: f"{number()} {comparison} {self._pick(1, 3, 6)}",
            lambda: f"{number()} {comparison} {number()}",
            lambda: f"{number()} {negation}BETWEEN 2 AND 30",
            lambda: f"{number()} {negation}IN (1, 2, 3, 6, 10, 12)",
            lambda: f"{self._column(self._pick(*fields))} IS {self._pick('', 'NOT', 'NOT')} NULL",
            lambda: f"{self._text(fields)} {comparison} {self._pick(*_TEXTS)}",
            lambda: f"{self._text(fields)} {negation}LIKE '%r%'",
        ]
        if depth > 0:
            forms += [
                lambda: f"{inner()} AND {inner()}",
                lambda: f"({inner()} OR {inner()})",
                lambda: f"NOT ({inner()})",
                lambda: f"{number()} {negation}IN ({rows()})",
                lambda: f"{negation}EXISTS ({rows()})",
            ]
        return self._pick(*forms)()

    def _number(self, tables, fields, depth):
        def plain():
            return self._plain_number(fields)

        forms = [
            plain,
            plain,
            lambda: f"{plain()} {self._pick('+', '-', '*')} {plain()} % 7",
            lambda: f"coalesce({plain()}, 0) / 2",
            lambda: f"CAST({plain()} AS {self._spelled('numeric')}) * 2",
            lambda: f"CASE WHEN {plain()} > 5 THEN {plain()} ELSE -1 END",
        ]
        forms += [lambda each=each: each for each in self._failing_on_hidden_rows(fields)]
        if depth > 0:
            forms.append(
                lambda: (
                    f"(SELECT max(c0) FROM ({self._select(tables, 'n', [], 0)}) AS s "
                    f"WHERE c0 <= {plain()})"
                )
            )
        return self._pick(*forms)()

    def _failing_on_hidden_rows(self, fields):
        for field in fields:
            column = self._column(field)
            if field.name == "memo" and self._product == "sqlite":
                yield f"json_extract({column}, '$')"
            elif field.name == "memo" and self._is_mariadb:
                yield f"exp(if({column} LIKE 'S%', 1000, 0))"
            elif field.name == "memo" and self._is_trino:
                yield f"CAST({column} AS int)"
            elif field.name == "memo":
                yield self._pick(f"CAST({column} AS int)", f"{column}::int")
            elif field.name == "parts" and self._product == "sqlite":
                yield f"abs({column} - 9223372036854775807 - 1) % 10"
            elif field.name == "parts" and self._product in ("mariadb", "duckdb"):
                yield f"(({column} - 9223372036854775807 - 2) % 10)"
            elif field.name == "parts":
                yield f"60 / {column}"

    def _key(self, fields):
        return self._column(self._pick(*(each for each in fields if each.name.endswith("id"))))

    def _plain_number(self, fields):
        return self._column(self._pick(*(field for field in fields if not field.is_text)))

    def _text(self, fields):
        texts = [self._column(field) for field in fields if field.is_text]
        as_text = self._spelled("text")
        text = self._pick(*texts) if texts else f"CAST({self._plain_number(fields)} AS {as_text})"
        joined = f"concat({text}, '%')" if self._is_mariadb else f"{text} || '%'"
        return self._pick(text, text, f"upper({text})", joined, f"coalesce({text}, '?')")

    def _spelled(self, type_name):
        return _TYPE_NAMES.get(self._product, {}).get(type_name, type_name)

    def _column(self, field):
        return f"{self._name(field.owner)}.{self._name(field.name, is_table=False)}"

    def _name(self, name, *, is_table=True):
        spellings = [name, name, name.upper(), name.title(), f'"{name}"']
        if self._product == "sqlite":
            spellings += [f"[{name.upper()}]", f"`{name}`", f'"{name.title()}"']
        if self._is_mariadb and is_table:
            # On Linux it tells the names of tables apart by their case.
            spellings = [name, f'"{name}"', f"`{name}`"]
        return self._pick(*spellings)

    def _gap(self):
        return self._pick(*_COMMENTS) if self._maybe(0.2) else " "

    def _pick(self, *choices):
        return self._chance.choice(choices)

    def _maybe(self, probability):
        return self._chance.random() < probability
