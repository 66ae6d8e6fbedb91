"""Reads SQL text into a tree that holds only allowed syntax."""

import logging
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError, SqlglotError

from deskhand.core.errors import QueryError, shortened
from deskhand.data.sql.dialects import MARK
from deskhand.data.sql.syntax import NODES, check_syntax, read_only

MAX_SQL_LENGTH = 100_000

# sqlglot warns before it falls back on statements that the gate goes on to refuse.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Language:
    """The SQL of one database product."""

    title: str
    dialect: Dialect
    functions: frozenset[str]
    functions_that_cannot_fail: frozenset[str]
    loosely_typed: bool
    """As in SQLite: names ignore case, and a cast or a sum of mixed types never fails."""
    names_results_by_text: bool = False
    """Whether a result without an alias is named by its SQL."""
    converts_to_compare: bool = False
    """Whether comparing two types converts one row by row, so that any comparison can fail."""
    nested_fields: bool = False
    """Whether `address.city` may be a part of the field `address`."""
    nodes: frozenset[type[exp.Expr]] = NODES
    type_words: frozenset[str] = frozenset()
    """What the name of a type may consist of, where the dialect keeps it as written."""

    def query(self, text: str) -> exp.Query:
        tree = _parse(self, text, as_query=True).copy()
        assert isinstance(tree, exp.Query)
        return tree

    def expression(self, text: str) -> exp.Expr:
        return _parse(self, text, as_query=False).copy()

    def ordering(self, text: str) -> list[exp.Ordered]:
        select = self.query(f"SELECT 1 ORDER BY {text}\n")
        if any(
            value for part, value in select.args.items() if part not in ("expressions", "order")
        ):
            raise QueryError(f"{shortened(text)} is more than a list of things to sort by.")
        return list(select.args["order"].expressions)


def bound_names(tree: exp.Expr) -> list[str]:
    """The dotted paths that a tree binds."""
    return [placeholder.name for placeholder in tree.find_all(exp.Placeholder)]


@lru_cache(maxsize=512)
def _parse(language: Language, text: str, *, as_query: bool) -> exp.Expr:
    statements = _statements(language, text)
    if not statements:
        raise QueryError("The SQL is empty.")
    if len(statements) > 1 or (as_query and not isinstance(statements[0], exp.Query)):
        raise read_only()
    tree = statements[0]
    if not as_query:
        tree = exp.Subquery(this=tree) if isinstance(tree, exp.Query) else exp.Paren(this=tree)
        if isinstance(tree.this, exp.Alias):
            raise QueryError(
                f"{shortened(text)} is not one SQL expression. Is an operator missing?"
            )
    _simplify(tree)
    check_syntax(tree, language)
    return tree


def _statements(language: Language, text: str) -> list[exp.Expr]:
    if len(text) > MAX_SQL_LENGTH or MARK in text:
        raise QueryError(f"SQL may have at most {MAX_SQL_LENGTH:,} characters, and no NUL.")
    try:
        parsed = language.dialect.parse(text)
    except ParseError as error:
        if isinstance(error.__cause__, RecursionError):
            raise QueryError("The SQL is nested too deeply.") from None
        near = error.errors[0].get("highlight") if error.errors else None
        place = f" near {shortened(near)}" if near else ""
        raise QueryError(f"The SQL has a syntax error{place}.") from None
    except SqlglotError:
        raise QueryError("The SQL has a syntax error. Is a quote left open?") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        # sqlglot's parser trips over some malformed text, such as `{:}`.
        raise QueryError("The SQL has a syntax error.") from None
    return [each for each in parsed if each and not isinstance(each, exp.Semicolon)]


def _simplify(tree: exp.Expr) -> None:
    """Give bindings and collations one form each, so that later passes need know only that."""
    for placeholder in list(tree.find_all(exp.Placeholder)):
        if not isinstance(placeholder.this, str):
            raise QueryError("Bind a value by its name, as in :name.")
        while isinstance(dot := placeholder.parent, exp.Dot) and dot.this is placeholder:
            placeholder = dot.replace(exp.Placeholder(this=f"{placeholder.name}.{dot.name}"))
        if isinstance(placeholder.parent, exp.In) and placeholder.arg_key == "field":
            placeholder.parent.set("expressions", [placeholder.copy()])
            placeholder.pop()
    for collate in tree.find_all(exp.Collate):
        if isinstance(name := collate.expression, exp.Column):
            name.replace(exp.var(f'"{name.name}"' if name.this.quoted else name.name))
