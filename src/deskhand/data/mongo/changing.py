"""Carries out the gate's own INSERT, UPDATE and DELETE, which name rows by key and bind values."""

from typing import Any

from sqlglot import exp

from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.values import Json
from deskhand.data.mongo.collection import Collection
from deskhand.data.mongo.connection import Connection
from deskhand.data.mongo.translation.expressions import term_of
from deskhand.data.mongo.translation.frame import Frame, Outside, Statement
from deskhand.data.mongo.translation.logic import as_filter
from deskhand.data.mongo.translation.select import stored_columns
from deskhand.data.sql.binding import bound_to


def change(node: exp.Expr, statement: Statement, connection: Connection) -> list[list[Any]]:
    """The rows of its RETURNING."""
    shape = statement.shape_of(node.this.this if isinstance(node.this, exp.Schema) else node.this)
    if shape.is_view:
        raise Refused(f"{shape.physical} is a view, which cannot be written to.", code="constraint")
    written: Json | None = None
    if isinstance(node, exp.Insert):
        written = connection.insert(shape, _nested(_inserted(node)))
    elif isinstance(node, exp.Update):
        values = {each.this.name: bound_to(each.expression).value for each in node.expressions}
        written = connection.update(shape, _which(node, shape, statement), values)
    else:
        connection.delete(shape, _which(node, shape, statement))
    returning = node.args.get("returning")
    if written is None or returning is None:
        return []
    return [[_at(written, column.name) for column in returning.expressions]]


def _which(node: exp.Expr, shape: Collection, statement: Statement) -> Json:
    frame = Frame(Outside(statement), relations=[("", stored_columns(shape))])
    return as_filter(term_of(node.args["where"].this, frame))


def _inserted(insert: exp.Insert) -> Json:
    if not isinstance(insert.this, exp.Schema):
        return {}
    pairs = zip(insert.this.expressions, insert.expression.expressions[0].expressions, strict=True)
    return {name.name: bound_to(value).value for name, value in pairs}


def _nested(values: Json) -> Json:
    document: Json = {}
    for path, value in values.items():
        if any(path.startswith(f"{other}.") for other in values):
            raise DefinitionError(f"{path} is given twice: by itself, and with what holds it.")
        *outer, name = path.split(".")
        holder = document
        for step in outer:
            holder = holder.setdefault(step, {})
        holder[name] = value
    return document


def _at(document: Any, path: str) -> Any:
    for name in path.split("."):
        document = document.get(name) if isinstance(document, dict) else None
    return document
